//! When the tracker writes to the verdict cache, and what.

use std::time::{Duration, Instant};

use jiff::Timestamp;
use logs::{Fold, Log};
use store::verdicts::{CacheHealth, SavedLog};

use super::Tracker;
use super::slots::Slot;

/// A smaller log is read again in a millisecond or two, which is cheaper than keeping its state.
const SMALLEST_WITH_STATE: u64 = 1 << 20;
const MAX_FOLDS_IN_MEMORY: usize = 200;
/// What a live session has gained since is only read again after a kill, which is cheaper than keeping the disk busy.
const SAVE_ALL_EVERY: Duration = Duration::from_secs(120);
const LAST_SAVE_TIMEOUT: Duration = Duration::from_secs(2);

impl Tracker {
    pub(super) fn restore(&self, key: u64, log: &Log) -> Option<Box<Fold>> {
        if log.size() < SMALLEST_WITH_STATE {
            return None;
        }
        let fold = Fold::restore(self.cache.load(key)?)?;
        (fold.log() == log).then(|| Box::new(fold))
    }

    fn save(&self, slot: &mut Slot) {
        if slot.is_saved || slot.is_claimed {
            return;
        }
        let Some(summary) = slot.summary() else {
            slot.is_saved = true;
            return;
        };
        let (key, is_large) = (slot.key, summary.stamp.size >= SMALLEST_WITH_STATE);
        let Ok(summary) = postcard::to_stdvec(&*summary) else { return };
        slot.is_saved = match slot.fold.as_mut().filter(|_| is_large) {
            Some(fold) => {
                fold.save(|bytes, columns| self.cache.save(SavedLog { key, summary, state: Some((bytes, columns)) }))
            }
            None => self.cache.save(SavedLog { key, summary, state: None }),
        };
    }

    /// Saves and packs a log that is not in use.
    pub(super) fn retire_if_idle(&self, slot: &mut Slot, now: Timestamp) {
        if !slot.is_in_use(now) {
            self.save(slot);
            slot.pack();
        }
    }

    fn check_cache(&self) -> CacheHealth {
        let health = self.cache.health();
        match &health.failure {
            Some(failure) => {
                let detail =
                    format!("the cache in {} cannot be used: {failure}", self.settings().folders.cache.display());
                let fix = "Only speed suffers meanwhile. Free some space there, or make the folder writable.";
                self.problems.raise("cache", detail, fix);
            }
            None => self.problems.clear("cache"),
        }
        health
    }

    /// Saves what is due. It is meant to be called every second.
    pub fn save_changes(&self) {
        let mut saves = self.saves.lock();
        let saves_all = saves.all_saved_at.elapsed() >= SAVE_ALL_EVERY;
        if saves_all {
            saves.all_saved_at = Instant::now();
        }
        drop(saves);
        self.save_active(saves_all);
    }

    /// Returns whether the cache took all that it was given.
    fn save_active(&self, saves_all: bool) -> bool {
        let restarts = self.check_cache().restarts;
        let was_emptied = std::mem::replace(&mut self.saves.lock().restarts, restarts) != restarts;
        let mut slots = self.slots.lock();
        if was_emptied {
            slots.change_all(|slot| {
                slot.is_saved = false;
                slot.fold.iter_mut().for_each(|fold| fold.forget_saves());
            });
        }
        let (now, mut folds, mut is_cache_busy) = (Timestamp::now(), 0, false);
        slots.tend_active(|slot| {
            folds += usize::from(slot.fold.is_some());
            let (is_in_use, keeps_fold) = (slot.is_in_use(now), folds <= MAX_FOLDS_IN_MEMORY);
            if !is_cache_busy && (saves_all || !is_in_use || !keeps_fold && slot.fold.is_some()) {
                self.save(slot);
                is_cache_busy = !slot.is_saved && !slot.is_claimed;
            }
            if !is_in_use {
                slot.pack();
            } else if !keeps_fold {
                slot.fold = None;
            }
        });
        !is_cache_busy
    }

    /// Saves everything and lets go of the cache.
    pub fn close(&self) {
        let start = Instant::now();
        while self.cache.health().failure.is_none() && !self.save_active(true) && start.elapsed() < LAST_SAVE_TIMEOUT {
            std::thread::sleep(Duration::from_millis(5));
        }
        self.cache.close();
        self.check_cache();
        self.settings().catalog_folder().note_use();
    }
}
