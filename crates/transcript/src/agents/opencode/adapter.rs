//! Both lines of OpenCode load our plugin from their config folder. It names sessions by their ids alone.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::layout::{config_folder, log_of};
use crate::carry::plugin;
use crate::{
    Activity, Adapter, Carry, CarryEvent, ClientSigns, Extension, GuardPlace, Host, Integration, Readiness, StateReport,
};

pub(super) struct OpencodeAdapter;

#[derive(Deserialize)]
struct Input {
    session: String,
    activity: Option<Activity>,
    /// 2.x runs its plugins in a server that all its terminals share, and gives none.
    pid: Option<u32>,
}

fn extension(folder: PathBuf) -> Extension {
    Extension {
        folder,
        noun: "plugin",
        file: "plugins/agentgem.ts",
        source: include_str!("../../../../../extensions/opencode/agentgem.ts"),
        signature: "// Installed by `agentgem setup opencode",
        reload: None,
        package: None,
    }
}

impl Adapter for OpencodeAdapter {
    fn guard(&self) -> GuardPlace {
        GuardPlace::Run
    }

    fn integration(&self, host: &dyn Host) -> Integration {
        Integration::Extension(extension(config_folder(host)))
    }

    fn carry(&self) -> &'static dyn Carry {
        &OpencodeAdapter
    }

    fn signs(&self) -> &'static dyn ClientSigns {
        &OpencodeAdapter
    }
}

impl Carry for OpencodeAdapter {
    fn command(&self) -> &'static str {
        "/compact"
    }

    fn read(&self, input: &str, host: &dyn Host) -> Option<CarryEvent> {
        let Input { session, .. } = serde_json::from_str(input).ok()?;
        Some(CarryEvent::Working { log: log_of(host, &session), has_rivals: false })
    }

    fn answer(&self, brief: &str, notice: &str) -> String {
        plugin::answer(brief, notice)
    }

    fn account(&self, host: &dyn Host, _: &Path) -> PathBuf {
        config_folder(host)
    }

    fn readiness(&self, host: &dyn Host, account: &Path, _: Option<&str>) -> Readiness {
        plugin::readiness(host, &extension(account.to_owned()))
    }
}

impl ClientSigns for OpencodeAdapter {
    fn read(&self, input: &str, host: &dyn Host) -> Option<StateReport> {
        let Input { session, activity, pid } = serde_json::from_str(input).ok()?;
        Some(StateReport { log: log_of(host, &session), activity, client_pid: pid, shares_terminal: pid.is_some() })
    }
}
