//! Which session a question is about.

use catalog::{LogHandle, Tracker};
use logs::Log;
use serde::{Deserialize, Serialize};

use crate::{Needs, Refusal};

/// Folding a larger log takes long enough to look like a stuck daemon, and would leave the daemon large.
const LARGEST_FOR_DAEMON: u64 = 64 << 20;

/// No route takes a path, so no caller can make the daemon read a file of its choice. Programs name a session by its
/// agent and id. Our own commands mean one log of it, and put that log's handle in the place of the id.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Subject {
    agent: String,
    id: String,
    /// Known only to the process that asks.
    #[serde(skip)]
    log: Option<Log>,
}

impl From<Log> for Subject {
    fn from(log: Log) -> Self {
        let LogHandle { identity, path_hash } = LogHandle::of(&log);
        Self { agent: log.agent.to_string(), id: format!("@{identity}@{path_hash}"), log: Some(log) }
    }
}

impl Subject {
    /// What a question about this session's detail needs.
    pub fn needs_for_detail(&self) -> Needs {
        match &self.log {
            Some(log) if log.size() > LARGEST_FOR_DAEMON => Needs::Files,
            _ if self.handle().is_some() => Needs::Detail,
            _ => Needs::Verdicts,
        }
    }

    /// The same for a question that a command had better answer itself, as one that goes with reading the log's text.
    pub(crate) fn needs_in_process(&self) -> Needs {
        if self.log.is_some() { Needs::Files } else { self.needs_for_detail() }
    }

    pub(crate) fn own_log(&self) -> Option<&Log> {
        self.log.as_ref()
    }

    fn handle(&self) -> Option<LogHandle> {
        let (identity, path_hash) = self.id.strip_prefix('@')?.split_once('@')?;
        Some(LogHandle { identity: identity.parse().ok()?, path_hash: path_hash.parse().ok()? })
    }

    pub(crate) fn find(&self, tracker: &Tracker) -> Result<Log, Refusal> {
        let agent = self.agent.parse().map_err(Refusal::NotFound)?;
        let found = match self.handle() {
            Some(handle) => tracker.find(handle).filter(|log| log.agent == agent),
            None => {
                let sessions = tracker.sessions(|summary| summary.log.agent == agent && summary.id == self.id);
                sessions.first().map(|summary| summary.log.clone())
            }
        };
        found.ok_or_else(|| Refusal::NotFound(format!("there is no {agent} session {}", self.id)))
    }
}
