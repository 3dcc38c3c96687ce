//! Brings one log's summary up to date. A panic on the way costs that log, which then counts as unreadable.

use std::io;
use std::sync::Arc;
use std::time::Instant;

use jiff::Timestamp;
use logs::{Fold, Found, Log, Stamp, Summary};
use settings::{Machine, Settings};
use transcript::Depth;

use super::Tracker;
use super::slots::IndexFailure;
use crate::crash;

/// More than this takes milliseconds to read, which a live session should not have to wait for.
const QUICK_READ: u64 = 4 << 20;

/// The right to read a log, with what there is to go on from.
struct Claim {
    key: u64,
    settings: Arc<Settings>,
    fold: Option<Box<Fold>>,
    was_read_before: bool,
}

enum Read {
    Done(Box<Fold>, Arc<Summary>),
    /// A subagent's log opens. Only the index reads it.
    Opened,
    /// There is more to read than was allowed.
    TooMuch(Option<Box<Fold>>),
}

impl Tracker {
    pub(super) fn is_current(&self, found: &Found, stamp: Option<Stamp>, machine: &Machine) -> bool {
        let summary = match self.slots.lock().get(&found.log) {
            Some(slot) if stamp.is_some() && slot.stamp == stamp => slot.summary(),
            _ => return false,
        };
        summary.is_none_or(|summary| crash::contain(|| summary.agrees_with(machine)).unwrap_or(false))
    }

    pub(super) fn refresh_if_changed(self: &Arc<Self>, found: &Found, machine: &Machine) {
        if !self.is_current(found, found.log.stamp(), machine) {
            self.refresh_soon(found, machine);
        }
    }

    /// Reads a little here and now, and leaves more to the backlog.
    pub fn refresh_soon(self: &Arc<Self>, found: &Found, machine: &Machine) {
        if !self.refresh(found, machine, QUICK_READ) {
            self.backlog.push_front(found.clone(), &|| self.start_worker());
        }
    }

    pub(super) fn refresh_fully(&self, found: &Found) {
        let refreshed = crash::contain(|| {
            crash::if_asked("backlog", &found.log.path);
            self.refresh(found, &self.settings().machine(), u64::MAX);
        });
        if let Err(crashed) = refreshed {
            self.slots.lock().get_or_insert(found);
            self.publish(&found.log, found.log.stamp(), Err(io::Error::other(crashed)), &self.settings());
        }
    }

    /// Returns `false`, having read nothing, if there are over `max_bytes` to read.
    fn refresh(&self, found: &Found, machine: &Machine, max_bytes: u64) -> bool {
        // A log that was moved here has to give up its key first.
        let namesake = self.slots.lock().namesake(&found.log);
        if let Some(namesake) = namesake {
            self.locate_or_drop(&namesake);
        }

        while let Some(log) = self.locate_or_drop(&found.log) {
            let found = &Found { log, is_subagent: found.is_subagent };
            let stamp = found.log.stamp();
            let Some(claim) = self.claim(found) else { break };
            let settings = Arc::clone(&claim.settings);
            let read = crash::contain(|| self.read(found, claim, machine, max_bytes));
            let read = read.unwrap_or_else(|crashed| Err(io::Error::other(crashed)));
            let is_too_much = matches!(read, Ok(Read::TooMuch(_)));
            let must_read_again = self.publish(&found.log, stamp, read, &settings);
            if is_too_much {
                return false;
            }
            if !must_read_again {
                break;
            }
        }
        true
    }

    /// `None` if another thread is reading the log.
    fn claim(&self, found: &Found) -> Option<Claim> {
        let mut slots = self.slots.lock();
        let slot = slots.get_or_insert(found);
        if slot.is_claimed {
            // That thread may be past the end already, so it goes round again for what we came to read.
            slot.is_stale = true;
            return None;
        }
        (slot.is_claimed, slot.is_stale) = (true, false);
        if slot.found.log != found.log {
            // The log has gone into the archive, or has come back.
            (slot.found.log, slot.fold) = (found.log.clone(), None);
        }
        Some(Claim {
            key: slot.key,
            settings: self.settings(),
            fold: slot.fold.take(),
            was_read_before: slot.summary.is_some(),
        })
    }

    fn read(&self, found: &Found, claim: Claim, machine: &Machine, max_bytes: u64) -> io::Result<Read> {
        let (log, rules) = (&found.log, &claim.settings.rules);
        crash::if_asked("verdict", &log.path);
        if found.is_subagent {
            return log.open(0).map(|_| Read::Opened);
        }
        let earlier = match claim.fold {
            None if claim.was_read_before => self.restore(claim.key, log),
            fold => fold,
        };
        let fold = match earlier {
            Some(fold) if fold.can_resume(machine)? => Some(fold),
            _ => None,
        };
        let unread = log.source().stamp(log)?.size.saturating_sub(fold.as_ref().map_or(0, |fold| fold.bytes_read()));
        // The size of a compressed log says little of how long it takes.
        if unread > max_bytes || max_bytes < u64::MAX && !log.source().can_seek(log) {
            return Ok(Read::TooMuch(fold));
        }
        let mut fold = fold.unwrap_or_else(|| Box::new(Fold::new(log.clone(), machine)));
        fold.advance(machine, rules, Depth::Verdicts, &mut |_| true)?;
        let summary = Arc::new(fold.summary(rules));
        if summary.is_live(Timestamp::now()) && summary.admit_project() {
            return self.read(found, Claim { fold: Some(fold), ..claim }, machine, max_bytes);
        }
        Ok(Read::Done(fold, summary))
    }

    /// The log as it can be read now. One that was deleted or forgotten, or lies under no root any more, is dropped.
    pub(super) fn locate_or_drop(&self, log: &Log) -> Option<Log> {
        let locate = || {
            let settings = self.settings();
            let located = Some(log).filter(|log| log.is_under(&settings.roots))?.located(&settings.folders);
            located.filter(|log| !self.forgotten().contains(log))
        };
        if let Some(log) = locate() {
            return Some(log);
        }
        let mut slots = self.slots.lock();
        // Another thread may have read a new file of this name since we looked.
        if let Some(log) = locate() {
            return Some(log);
        }
        match slots.get_mut(log) {
            // Its reader would publish into the slot of the next file of this name, so it has to drop the log itself.
            Some(slot) if slot.is_claimed => slot.is_stale = true,
            _ => {
                self.note_change();
                if let Some(slot) = slots.remove(log).filter(|slot| !slot.found.is_subagent) {
                    self.cache.remove(slot.key);
                }
            }
        }
        None
    }

    /// The log counts as unreadable until it is indexed after all. Its verdict stays.
    pub(crate) fn note_index_failure(&self, log: &Log, error: &io::Error) {
        if let Some(slot) = self.slots.lock().get_mut(log) {
            tracing::warn!("cannot index {}, so usage and search leave it out: {error}", log.path.display());
            let (cause, stamp) = (format!("it cannot be indexed: {error}"), slot.stamp.filter(|_| !is_passing(error)));
            slot.index_failure = Some(Box::new(IndexFailure { cause, at: Instant::now(), stamp }));
        }
    }

    pub(crate) fn note_indexed(&self, log: &Log) {
        if let Some(slot) = self.slots.lock().get_mut(log) {
            slot.index_failure = None;
        }
    }

    /// Releases the log's slot. Returns whether the log has to be read once more.
    fn publish(&self, log: &Log, stamp: Option<Stamp>, read: io::Result<Read>, settings: &Settings) -> bool {
        let mut slots = self.slots.lock();
        let Some(slot) = slots.get_mut(log) else { return false };
        slot.is_claimed = false;
        self.note_change();
        if !settings.has_rules_of(&self.settings()) {
            return true;
        }
        let now = Timestamp::now();
        match read {
            Ok(Read::TooMuch(fold)) => slot.fold = fold,
            Ok(Read::Opened) => (slot.stamp, slot.failure) = (stamp, None),
            Ok(Read::Done(fold, summary)) => {
                (slot.failure, slot.fold) = (None, Some(fold));
                if slot.summary().as_ref() != Some(&summary) {
                    slot.is_saved = false;
                    let _ = self.changes.send(Arc::clone(&summary));
                }
                slot.set_summary(summary);
                self.retire_if_idle(slot, now);
            }
            Err(error) => {
                if slot.failure.is_none() && error.kind() != io::ErrorKind::NotFound {
                    tracing::warn!("cannot read {}: {error}", log.path.display());
                }
                slot.stamp = stamp.filter(|_| !is_passing(&error));
                (slot.summary, slot.failure) = (None, Some(error.to_string().into()));
                self.cache.remove(slot.key);
            }
        }
        let (key, must_read_again) = (slot.key, std::mem::take(&mut slot.is_stale));
        slots.note_changed(key, now);
        must_read_again
    }
}

/// A lock, or running out of descriptors or memory, says nothing about this file, so the next scan tries it again.
fn is_passing(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::ResourceBusy
        || matches!(error.raw_os_error(), Some(libc::EMFILE | libc::ENFILE | libc::ENOMEM | libc::EIO))
}
