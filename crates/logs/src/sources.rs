//! Which source has which logs.

use std::path::Path;

use anyhow::{Context, Result, bail};
use transcript::Agent;

use crate::jsonl::{self, JsonlFiles};
use crate::{Log, LogSource, Stamp};

/// The one list of sources. Plain files come last, since they take any address.
const SOURCES: &[&dyn LogSource] = &[&JsonlFiles];

/// Enough to hold a call that was just made, after the output of the one before.
const TAIL_BYTES: u64 = 512 << 10;

/// The source of a root or a log.
pub fn source_of(agent: Agent, path: &Path) -> &'static dyn LogSource {
    SOURCES.iter().copied().find(|source| source.holds(agent, path)).unwrap_or(&JsonlFiles)
}

impl Log {
    pub fn source(&self) -> &'static dyn LogSource {
        source_of(self.agent, &self.path)
    }

    pub fn identity(&self) -> u64 {
        self.source().identity(self)
    }

    /// `None` if the log cannot be looked at.
    pub fn stamp(&self) -> Option<Stamp> {
        self.source().stamp(self).ok()
    }

    /// In bytes; 0 if the log cannot be looked at.
    pub fn size(&self) -> u64 {
        self.stamp().map_or(0, |stamp| stamp.size)
    }

    /// This log, or the one that has all of its session where the agent has replaced this one with a summary.
    pub fn whole_history(&self) -> Self {
        let history = self.agent.layout().full_history(&self.path).map(|path| Self { path, ..self.clone() });
        history.filter(|history| history.size() > 0).unwrap_or_else(|| self.clone())
    }

    /// Whether the call with this id is among the log's last records.
    pub fn ends_with_call(&self, id: &str) -> bool {
        let tail = self.source().tail(self, TAIL_BYTES).unwrap_or_default();
        memchr::memmem::find(&tail, format!("\"{id}\"").as_bytes()).is_some()
    }

    /// The log in the file that a user names, with its agent told from its content. A session's folder will do too.
    pub fn recognise(path: &Path) -> Result<Self> {
        let inner = Agent::ALL.iter().filter_map(|agent| agent.layout().log_in(path)).find(|log| log.is_file());
        let path = std::path::absolute(inner.as_deref().unwrap_or(path))?;
        let shown = path.display();
        match jsonl::agent_of(&path).with_context(|| format!("cannot read {shown}"))? {
            Some(agent) => Ok(Self { agent, path }),
            None if path.metadata()?.len() == 0 => {
                bail!("{shown} is empty; try again once the agent has written to it")
            }
            None => {
                let agents: Vec<_> = Agent::ALL.iter().map(|agent| agent.profile().title).collect();
                bail!(
                    "{shown} is no session log of {}; `agentgem sessions` lists the ones found. \
                     A log has to be UTF-8, not UTF-16",
                    agents.join(", ")
                )
            }
        }
    }
}
