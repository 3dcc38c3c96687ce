//! The logs that the user has had us forget, although their agents may still have them.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read};

use settings::Folders;
use store::forgotten::{ForgottenList, ForgottenLog};
use transcript::{Agent, hash, is_unique_id};

use crate::Log;

const LONGEST_START: u64 = 64 << 10;

/// By the identities of the logs, and the keys of their sessions.
#[derive(Default)]
pub struct Forgotten(HashMap<u64, Vec<ForgottenLog>>);

impl Forgotten {
    pub fn read(folders: &Folders) -> Self {
        let mut forgotten = Self::default();
        match ForgottenList::in_folder(&folders.data).read() {
            Ok(logs) => logs.into_iter().for_each(|log| forgotten.0.entry(log.name).or_default().push(log)),
            Err(error) => tracing::warn!("cannot read which sessions were forgotten: {error}"),
        }
        forgotten
    }

    /// `sessions` are the agents and ids of `logs`.
    pub fn add<'l>(
        folders: &Folders,
        logs: impl Iterator<Item = &'l Log>,
        sessions: impl Iterator<Item = (Agent, &'l str)>,
    ) -> io::Result<()> {
        let logs = logs.map(|log| ForgottenLog::new(log.identity(), file_of(log), log.start()));
        // A folder's name is the user's choice, and can be chosen again.
        let is_for_good =
            |&(agent, id): &(Agent, &str)| is_unique_id(id) && agent.layout().log_in(id.as_ref()).is_none();
        let sessions = sessions.filter(is_for_good).map(|(agent, id)| ForgottenLog::new(key(agent, id), None, None));
        ForgottenList::in_folder(&folders.data).add(&logs.chain(sessions).collect::<Vec<_>>())
    }

    pub fn contains(&self, log: &Log) -> bool {
        !self.0.is_empty() && (self.has_log(log) || self.has_session_of(log))
    }

    /// An agent may replace a log's file or rewrite its first line, but none does both to one session.
    fn has_log(&self, log: &Log) -> bool {
        self.0.get(&log.identity()).into_iter().flatten().any(|known| {
            known.file.is_some() && known.file == file_of(log) || known.start.is_some() && known.start == log.start()
        })
    }

    /// A session that goes on may begin more logs, which have its id in their paths.
    fn has_session_of(&self, log: &Log) -> bool {
        let path = log.path.to_string_lossy();
        let uuids = path.match_indices('-').filter_map(|(dash, _)| path.get(dash.checked_sub(8)?..dash + 28));
        path.split('/').chain(uuids).any(|id| self.0.contains_key(&key(log.agent, id)))
    }
}

fn key(agent: Agent, id: &str) -> u64 {
    hash(format!("session {agent} {id}"))
}

fn file_of(log: &Log) -> Option<u64> {
    log.stamp().filter(|_| !log.is_archived()).map(|stamp| stamp.file)
}

impl Log {
    /// A hash of its first line.
    pub fn start(&self) -> Option<u64> {
        let mut line = Vec::new();
        BufReader::new(self.open(0).ok()?.take(LONGEST_START)).read_until(b'\n', &mut line).ok()?;
        Some(hash(line.trim_ascii_end()))
    }
}
