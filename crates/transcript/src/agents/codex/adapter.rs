//! Codex gets a hook in its `hooks.json`.

use super::carry::{CodexCarry, HOOKS_FILE};
use super::layout::usual_home;
use crate::{Adapter, Carry, GuardPlace, Host, Integration};

pub(super) struct CodexAdapter;

impl Adapter for CodexAdapter {
    fn guard(&self) -> GuardPlace {
        GuardPlace::Run
    }

    fn run_caveat(&self) -> Option<&'static str> {
        Some("Its sandbox must let agentgem write to its data folder, or output passes through whole.")
    }

    fn integration(&self, host: &dyn Host) -> Integration {
        Integration::HookFile(usual_home(host).join(HOOKS_FILE))
    }

    fn carry(&self) -> &'static dyn Carry {
        &CodexCarry
    }
}
