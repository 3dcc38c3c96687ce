//! What the tracker holds for each log, and the key that the caches know the log by.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use logs::{Fold, Found, Log, Stamp, Summary};

use super::kept::KeptSummary;

/// Each try reads the log from its start, and a live one changes all the time.
const INDEX_RETRY: Duration = Duration::from_secs(60);
/// A log that is being copied grows too, though its session is not live.
const STAYS_IN_USE: Duration = Duration::from_secs(120);
/// Restoring a backup makes all logs look recent.
const MAX_RECENT: usize = 32;

pub(super) struct Slot {
    pub(super) key: u64,
    pub(super) found: Found,
    /// As of the last try to read, whether or not that worked. A failure is not tried again until this changes.
    pub(super) stamp: Option<Stamp>,
    pub(super) summary: Option<KeptSummary>,
    /// Of its agent's settings, as the summary has it.
    pub(super) settings_digest: u64,
    /// Why the log could not be read.
    pub(super) failure: Option<Box<str>>,
    pub(super) index_failure: Option<Box<IndexFailure>>,
    /// Kept only while the log is being written to.
    pub(super) fold: Option<Box<Fold>>,
    /// When a log that had been read before was last found to be longer.
    grew_at: Option<Instant>,
    pub(super) is_saved: bool,
    /// Whether some thread is reading the log.
    pub(super) is_claimed: bool,
    /// Whether that thread has to read it once more, because it has changed meanwhile.
    pub(super) is_stale: bool,
}

/// The log has a verdict, but the index had to leave it out.
pub(super) struct IndexFailure {
    pub(super) cause: String,
    pub(super) at: Instant,
    /// It is not tried again for as long as it has this stamp.
    pub(super) stamp: Option<Stamp>,
}

impl Slot {
    fn new(key: u64, found: Found) -> Self {
        Self {
            key,
            found,
            stamp: None,
            summary: None,
            settings_digest: 0,
            failure: None,
            index_failure: None,
            fold: None,
            grew_at: None,
            is_saved: true,
            is_claimed: false,
            is_stale: false,
        }
    }

    pub(super) fn summary(&self) -> Option<Arc<Summary>> {
        self.summary.as_ref()?.get(&self.found.log)
    }

    /// That of every live session is open.
    pub(super) fn open_summary(&self) -> Option<&Arc<Summary>> {
        self.summary.as_ref()?.if_open()
    }

    pub(super) fn set_summary(&mut self, summary: Arc<Summary>) {
        if self.stamp.is_some_and(|before| summary.stamp.size > before.size) {
            self.grew_at = Some(Instant::now());
        }
        (self.stamp, self.settings_digest) = (Some(summary.stamp), summary.settings_digest);
        self.summary = Some(KeptSummary::Open(summary));
    }

    pub(super) fn is_live(&self, now: Timestamp) -> bool {
        self.open_summary().is_some_and(|summary| summary.is_live(now))
    }

    /// Whether more is likely to be written to the log soon.
    pub(super) fn is_in_use(&self, now: Timestamp) -> bool {
        self.is_live(now) || self.grew_at.is_some_and(|at| at.elapsed() < STAYS_IN_USE)
    }

    /// Gives back the memory that only a log in use is worth.
    pub(super) fn pack(&mut self) {
        self.fold = None;
        self.summary.iter_mut().for_each(KeptSummary::pack);
    }

    fn is_active(&self) -> bool {
        !self.is_saved || self.fold.is_some() || self.open_summary().is_some()
    }

    pub(super) fn is_worth_indexing(&self) -> bool {
        let is_due = |failure: &IndexFailure| failure.stamp != self.stamp && failure.at.elapsed() >= INDEX_RETRY;
        self.failure.is_none() && self.index_failure.as_deref().is_none_or(is_due)
    }

    pub(super) fn problem(&self) -> Option<&str> {
        self.failure.as_deref().or(self.index_failure.as_ref().map(|failure| failure.cause.as_str()))
    }

    fn is_recent(&self, now: Timestamp) -> bool {
        self.stamp.is_some_and(|stamp| stamp.is_recent(now))
    }
}

/// Names a log to a tracker without giving its path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LogHandle {
    pub identity: u64,
    pub path_hash: u64,
}

impl LogHandle {
    pub fn of(log: &Log) -> Self {
        Self { identity: log.identity(), path_hash: log.path_hash() }
    }
}

/// A log's key is its identity, so the index keeps what it has of a log that is moved. A copy whose identity is
/// taken goes by its path instead, and so does a subagent's log, whose name is unique only within its session.
#[derive(Default)]
pub(super) struct Slots {
    all: HashMap<u64, Box<Slot>>,
    /// The keys of those that are unsaved or not packed, so that the work of each second does not grow with history.
    active: HashSet<u64>,
    /// The keys of the logs that were written to last, each with that time.
    recent: Vec<(Timestamp, u64)>,
}

impl Slots {
    pub(super) fn find(&self, log: LogHandle) -> Option<&Slot> {
        let mut candidates = [log.identity, log.path_hash].into_iter().filter_map(|key| self.all.get(&key));
        candidates.find(|slot| slot.found.log.path_hash() == log.path_hash).map(Box::as_ref)
    }

    pub(super) fn get(&self, log: &Log) -> Option<&Slot> {
        self.find(LogHandle::of(log))
    }

    pub(super) fn get_mut(&mut self, log: &Log) -> Option<&mut Slot> {
        let key = self.get(log)?.key;
        self.all.get_mut(&key).map(Box::as_mut)
    }

    pub(super) fn get_or_insert(&mut self, found: &Found) -> &mut Slot {
        let log = LogHandle::of(&found.log);
        let key = match self.find(log) {
            Some(slot) => slot.key,
            None if found.is_subagent || self.all.contains_key(&log.identity) => log.path_hash,
            None => log.identity,
        };
        self.all.entry(key).or_insert_with(|| Box::new(Slot::new(key, found.clone())))
    }

    /// The log in another place that has the identity of `log` as its key.
    pub(super) fn namesake(&self, log: &Log) -> Option<Log> {
        self.all.get(&log.identity()).map(|slot| &slot.found.log).filter(|other| *other != log).cloned()
    }

    pub(super) fn remove(&mut self, log: &Log) -> Option<Box<Slot>> {
        let key = self.get(log)?.key;
        self.all.remove(&key)
    }

    pub(super) fn count(&self) -> usize {
        self.all.len()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Slot> {
        self.all.values().map(Box::as_ref)
    }

    /// Takes in a summary from the cache. A removal that the cache has missed can leave a log there under both its keys.
    pub(super) fn insert_saved(&mut self, key: u64, summary: Summary, now: Timestamp) {
        if self.get(&summary.log).is_none() {
            let mut slot = Slot::new(key, Found { log: summary.log.clone(), is_subagent: false });
            slot.set_summary(Arc::new(summary));
            if !slot.is_live(now) {
                slot.pack();
            }
            self.all.insert(key, Box::new(slot));
            self.note_changed(key, now);
        }
    }

    /// Has to follow each change of a slot's stamp, summary or fold.
    pub(super) fn note_changed(&mut self, key: u64, now: Timestamp) {
        let Some(slot) = self.all.get(&key) else { return };
        if slot.is_active() {
            self.active.insert(key);
        }
        if let Some(stamp) = slot.stamp.filter(|stamp| stamp.is_recent(now)) {
            self.recent.retain(|&(_, known)| known != key);
            self.recent.push((stamp.modified(), key));
            self.recent.sort_by_key(|&entry| Reverse(entry));
            self.recent.truncate(MAX_RECENT);
        }
    }

    pub(super) fn change_all(&mut self, change: impl Fn(&mut Slot)) {
        self.all.values_mut().for_each(|slot| change(slot));
        self.active = self.iter().filter(|slot| slot.is_active()).map(|slot| slot.key).collect();
    }

    /// Every live session is among them.
    pub(super) fn active(&self) -> impl Iterator<Item = &Slot> {
        self.active.iter().filter_map(|key| self.all.get(key)).map(Box::as_ref)
    }

    /// Hands `tend` the active slots, the one that was written to last first.
    pub(super) fn tend_active(&mut self, mut tend: impl FnMut(&mut Slot)) {
        let mut order: Vec<_> =
            self.active().map(|slot| (Reverse(slot.stamp.map(Stamp::modified)), slot.key)).collect();
        order.sort();
        self.active = HashSet::new();
        for (_, key) in order {
            if let Some(slot) = self.all.get_mut(&key) {
                tend(slot);
                self.active.extend(slot.is_active().then_some(key));
            }
        }
    }

    /// The logs that may be being written to: the live ones, and a few more whose files are new.
    pub(super) fn recent(&self, now: Timestamp) -> impl Iterator<Item = &Slot> {
        let others = self.recent.iter().map(|(_, key)| key).filter(|key| !self.active.contains(key));
        let others = others.filter_map(|key| self.all.get(key)).map(Box::as_ref);
        self.active().chain(others).filter(move |slot| slot.is_recent(now))
    }
}
