//! Which source has which logs.

use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};
use settings::{Folders, Root, Settings};
use transcript::{Agent, hash};

use crate::archived::{self, ArchivedLogs};
use crate::database::{Databases, Place};
use crate::jsonl::{self, JsonlFiles};
use crate::{Listing, Log, LogFinder, LogSource, Stamp};

/// Enough to hold a call that was just made, after the output of the one before.
const TAIL_BYTES: u64 = 512 << 10;

pub fn finder_of(root: &Root) -> &'static dyn LogFinder {
    if root.agent.layout().database().is_some() { &Databases } else { &JsonlFiles }
}

/// The logs under all roots, and those that only the archive still has. `enter` is as for [`LogFinder::list`].
pub fn list_all(settings: &Settings, enter: &mut dyn FnMut(&Root, &Path)) -> Listing {
    let mut all = Listing::default();
    for root in &settings.roots {
        all.add(finder_of(root).list(root, &root.path, &mut |folder| enter(root, folder)));
    }
    all.add(archived::list(settings, &all.logs));
    all
}

impl Listing {
    fn add(&mut self, Self { logs, failures, stamps }: Self) {
        self.logs.extend(logs);
        self.failures.extend(failures);
        self.stamps.extend(stamps);
    }
}

impl Log {
    pub fn source(&self) -> &'static dyn LogSource {
        match self {
            _ if self.is_archived() => &ArchivedLogs,
            _ if Place::of(self).is_some() => &Databases,
            _ => &JsonlFiles,
        }
    }

    /// The same for a session wherever its log is moved, and for every copy of the log. `forgotten.jsonl` keeps it.
    pub fn identity(&self) -> u64 {
        hash(format!("{} {}", self.agent, self.agent.layout().session_name(&self.path)))
    }

    /// The log as its agent wrote it, from `offset` on.
    pub fn open(&self, offset: u64) -> io::Result<Box<dyn Read>> {
        self.source().open(self, offset)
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
        let mut tail = Vec::new();
        let _ = self
            .open(self.size().saturating_sub(TAIL_BYTES))
            .and_then(|log| log.take(TAIL_BYTES).read_to_end(&mut tail));
        memchr::memmem::find(&tail, format!("\"{id}\"").as_bytes()).is_some()
    }

    /// As [`Self::recognise`], also for a log that is in a database, or that only the archive still has.
    pub fn at(path: &Path, folders: &Folders) -> Result<Self> {
        let path = std::path::absolute(path)?;
        let without_file = |&agent: &Agent| {
            let paths = [Some(path.clone()), agent.layout().log_in(&path)].into_iter().flatten();
            paths.filter_map(|path| Self::new(agent, path).located(folders)).find(Self::has_no_file)
        };
        Agent::ALL.iter().find_map(without_file).map_or_else(|| Self::recognise(&path), Ok)
    }

    fn has_no_file(&self) -> bool {
        self.is_archived() || Place::of(self).is_some()
    }

    /// The log in the file that a user names, with its agent told from its content. A session's folder will do too.
    pub fn recognise(path: &Path) -> Result<Self> {
        let inner = Agent::ALL.iter().filter_map(|agent| agent.layout().log_in(path)).find(|log| log.is_file());
        let path = std::path::absolute(inner.as_deref().unwrap_or(path))?;
        let shown = path.display();
        match jsonl::agent_of(&path).with_context(|| format!("cannot read {shown}"))? {
            Some(agent) => Ok(Self::new(agent, path)),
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
