//! Pi loads our extension from its folder.

use std::path::{Path, PathBuf};

use super::layout::agent_folder;
use crate::carry::plugin;
use crate::{
    Adapter, Carry, CarryEvent, ClientSigns, Extension, GuardPlace, Host, Integration, Readiness, StateReport, signs,
};

pub(super) struct PiAdapter;

fn extension(folder: PathBuf) -> Extension {
    Extension {
        folder,
        noun: "extension",
        file: "extensions/agentgem.ts",
        source: include_str!("../../../../../extensions/pi/agentgem.ts"),
        signature: "// Installed by `agentgem setup pi",
        reload: Some("/reload"),
        package: None,
    }
}

impl Adapter for PiAdapter {
    fn guard(&self) -> GuardPlace {
        GuardPlace::Context
    }

    fn signs(&self) -> &'static dyn ClientSigns {
        &PiAdapter
    }

    fn integration(&self, host: &dyn Host) -> Integration {
        Integration::Extension(extension(agent_folder(host)))
    }

    fn carry(&self) -> &'static dyn Carry {
        &PiAdapter
    }
}

impl Carry for PiAdapter {
    fn command(&self) -> &'static str {
        "/new"
    }

    fn read(&self, input: &str, _: &dyn Host) -> Option<CarryEvent> {
        plugin::read(input)
    }

    fn answer(&self, brief: &str, notice: &str) -> String {
        plugin::answer(brief, notice)
    }

    /// A log lies in `ACCOUNT/sessions/PROJECT`, unless Pi was told of another folder for them.
    fn account(&self, host: &dyn Host, log: &Path) -> PathBuf {
        let sessions = log.ancestors().nth(2).filter(|folder| folder.ends_with("sessions"));
        sessions.and_then(Path::parent).map_or_else(|| agent_folder(host), Path::to_owned)
    }

    fn readiness(&self, host: &dyn Host, account: &Path, _: Option<&str>) -> Readiness {
        plugin::readiness(host, &extension(account.to_owned()))
    }
}

impl ClientSigns for PiAdapter {
    fn read(&self, input: &str, _: &dyn Host) -> Option<StateReport> {
        signs::plugin::read(input)
    }
}
