//! What shows, outside a log, whether its client still runs and what that is waiting for.

pub(crate) mod plugin;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{Activity, Host, Readiness, Trigger};

pub trait ClientSigns: Sync {
    /// Where in the agent's JSON the hook is listed. None where a file of ours runs it.
    fn triggers(&self) -> &'static [Trigger] {
        &[]
    }

    /// What the `input` of the hook tells. `None` for anything that we do not know.
    fn read(&self, input: &str, host: &dyn Host) -> Option<StateReport>;

    /// Whether the agent would run the hook, where that can differ from the carry hook.
    fn readiness(&self, _host: &dyn Host, _account: &Path) -> Readiness {
        Readiness::Ready
    }

    /// What the agent's own files say of the session `id`.
    fn look(&self, _host: &dyn Host, _log: &Path, _id: &str, _client_version: Option<[u32; 3]>) -> Sighting {
        Sighting::default()
    }
}

pub struct StateReport {
    pub log: PathBuf,
    /// `None` if the log tells it again.
    pub activity: Option<Activity>,
    pub client_pid: Option<u32>,
    /// Whether the hook has the variables of the client's terminal.
    pub shares_terminal: bool,
}

#[derive(Default)]
pub struct Sighting {
    /// The process that had the session last, which may have died since.
    pub client: Option<Process>,
    pub activity: Option<Activity>,
    /// Whether the agent keeps a list of its open sessions, which lacks this one.
    pub is_unlisted: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Process {
    pub pid: u32,
    /// In ticks since the machine started. It tells the process from a later one with its id.
    pub started: Option<String>,
    /// Such as `pid:[4026531836]`. A container numbers its processes by itself.
    pub namespace: Option<String>,
}
