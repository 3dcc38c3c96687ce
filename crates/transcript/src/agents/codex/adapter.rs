//! Codex gets hooks in its `hooks.json`.

use super::carry::CodexCarry;
use super::layout::usual_home;
use super::signs::CodexSigns;
use super::trust::HOOKS_FILE;
use crate::{Adapter, Carry, ClientSigns, GuardPlace, HookFile, Host, Integration};

pub(super) struct CodexAdapter;

impl Adapter for CodexAdapter {
    fn guard(&self) -> GuardPlace {
        GuardPlace::Run
    }

    fn guard_caveat(&self) -> Option<&'static str> {
        Some(
            "We advise against the guard in Codex: in replayed sessions it left out 24% of the words that were needed.\n\
             Its sandbox must also let agentgem write to its data folder, or output passes through whole.",
        )
    }

    fn integration(&self, host: &dyn Host) -> Integration {
        Integration::HookFile(HookFile {
            path: usual_home(host).join(HOOKS_FILE),
            ending: None,
            has_servers: false,
            allows_comments: false,
        })
    }

    fn carry(&self) -> &'static dyn Carry {
        &CodexCarry
    }

    fn signs(&self) -> &'static dyn ClientSigns {
        &CodexSigns
    }
}
