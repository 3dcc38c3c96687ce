//! The record of nudges as the daemon holds it, with the entries that a full disk has kept out of the file.

use std::io;
use std::path::Path;

use store::nudges::{Nudge, NudgeEntry, NudgeLog, Outcome, Shown};

const MAX_REMEMBERED: usize = 4096;

pub(crate) struct Record {
    log: NudgeLog,
    entries: Vec<NudgeEntry>,
    unwritten: usize,
}

impl Record {
    pub(crate) fn open(data_folder: &Path) -> Self {
        let log = NudgeLog::new(data_folder);
        Self { entries: log.read().unwrap_or_default(), log, unwritten: 0 }
    }

    pub(crate) fn path(&self) -> &Path {
        self.log.path()
    }

    pub(crate) fn entries(&self) -> &[NudgeEntry] {
        &self.entries
    }

    /// Whether a send was tried at the turn that has this `key`, which was new then.
    pub(crate) fn has_tried_at(&self, key: u64) -> bool {
        self.entries.iter().any(|entry| entry.turn_key == Some(key))
    }

    /// The notification that last showed a nudge of the same session.
    pub(crate) fn last_shown(&self, nudge: &Nudge) -> Option<Shown> {
        let of_session = self.entries.iter().rev().filter(|entry| entry.nudge.is_about_the_session_of(nudge));
        of_session.filter_map(|entry| entry.shown.clone()).next()
    }

    /// Returns whether `entry` was added: a miss that only repeats the last for its nudge and channel is not.
    pub(crate) fn add(&mut self, entry: &NudgeEntry) -> bool {
        let NudgeEntry { attempt, nudge, .. } = entry;
        let last =
            self.entries.iter().rfind(|last| last.attempt.channel == attempt.channel && last.nudge.is_same_as(nudge));
        let is_alike =
            |last: &NudgeEntry| last.attempt.outcome == attempt.outcome && last.attempt.reason == attempt.reason;
        if attempt.outcome != Outcome::Sent && last.is_some_and(is_alike) {
            return false;
        }
        self.entries.push(entry.clone());
        self.entries.drain(..self.entries.len().saturating_sub(MAX_REMEMBERED));
        self.unwritten = (self.unwritten + 1).min(self.entries.len());
        true
    }

    pub(crate) fn save(&mut self) -> io::Result<()> {
        while self.unwritten > 0 {
            self.log.append(&self.entries[self.entries.len() - self.unwritten])?;
            self.unwritten -= 1;
        }
        Ok(())
    }
}
