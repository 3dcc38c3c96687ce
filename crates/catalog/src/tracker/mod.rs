//! Keeps a summary of every log up to date.
//!
//! Any thread may refresh any log. It claims the log's slot, reads without holding a lock, and publishes the result.

mod backlog;
mod kept;
mod persistence;
mod refresh;
mod slots;

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use logs::{Forgotten, Found, Listing, Log, Stamp, Summary};
use parking_lot::Mutex;
use settings::{Root, Settings};

use store::verdicts::VerdictCache;
use tokio::sync::broadcast;

use self::backlog::{Backlog, Queued};

pub use self::slots::LogHandle;
use self::slots::{Slot, Slots};
use crate::{Problems, Progress};

const CHANGES_KEPT: usize = 256;

pub struct Tracker {
    settings: Mutex<Arc<Settings>>,
    forgotten: Mutex<Arc<Forgotten>>,
    slots: Mutex<Slots>,
    cache: VerdictCache,
    saves: Mutex<Saves>,
    backlog: Backlog,
    unlisted_folders: Mutex<Vec<String>>,
    changes: broadcast::Sender<Arc<Summary>>,
    /// Counts the looks at logs after which the index may be behind.
    generation: AtomicU64,
    has_scanned: AtomicBool,
    pub problems: Problems,
}

/// What the slots' `is_saved` rest on.
struct Saves {
    /// The cache's count of them.
    restarts: u64,
    all_saved_at: Instant,
}

/// A log as the index has to know it.
pub(crate) struct ReadableLog {
    pub(crate) key: u64,
    pub(crate) log: Log,
    pub(crate) stamp: Stamp,
    /// Of its agent's settings.
    pub(crate) settings_digest: u64,
}

/// What was read, and what could not be.
#[derive(Default)]
pub struct Census {
    pub summaries: Vec<Arc<Summary>>,
    pub unreadable: Vec<String>,
}

impl Tracker {
    /// Starts from the cache, waiting at most `timeout` for another process to let go of it.
    pub fn open(settings: Settings, timeout: Duration, is_daemon: bool) -> Arc<Self> {
        let (cache, saved) = VerdictCache::open(settings.catalog_folder().path(), fingerprint(&settings), timeout);
        let (mut slots, now) = (Slots::default(), Timestamp::now());
        for (key, bytes) in saved {
            match postcard::from_bytes::<Summary>(&bytes) {
                Ok(summary) if summary.log.is_under(&settings.roots) => slots.insert_saved(key, summary, now),
                _ => cache.remove(key),
            }
        }
        Arc::new(Self {
            forgotten: Mutex::new(Arc::new(Forgotten::read(&settings.folders))),
            settings: Mutex::new(Arc::new(settings)),
            slots: Mutex::new(slots),
            saves: Mutex::new(Saves { restarts: cache.health().restarts, all_saved_at: Instant::now() }),
            cache,
            backlog: Backlog::default(),
            unlisted_folders: Mutex::default(),
            changes: broadcast::channel(CHANGES_KEPT).0,
            generation: AtomicU64::new(0),
            has_scanned: AtomicBool::new(false),
            problems: Problems::new(is_daemon),
        })
    }

    pub fn settings(&self) -> Arc<Settings> {
        Arc::clone(&self.settings.lock())
    }

    fn forgotten(&self) -> Arc<Forgotten> {
        Arc::clone(&self.forgotten.lock())
    }

    /// A scan has to follow.
    pub fn reconfigure(&self, settings: Settings) {
        *self.forgotten.lock() = Arc::new(Forgotten::read(&settings.folders));
        let current = fingerprint(&settings);
        let mut slots = self.slots.lock();
        let previous = std::mem::replace(&mut *self.settings.lock(), Arc::new(settings));
        if fingerprint(&previous) != current {
            tracing::info!("the scoring settings have changed, so every log is read again");
            slots.change_all(|slot| {
                (slot.stamp, slot.summary, slot.fold, slot.is_stale) = (None, None, None, slot.is_claimed);
            });
            drop(slots);
            self.cache.start_afresh(current);
        }
    }

    /// Looks at every root, queues the logs that have changed and drops those that are gone.
    pub fn scan_all(self: &Arc<Self>, enter: &mut dyn FnMut(&Root, &Path)) {
        let settings = self.settings();
        let Listing { mut logs, failures, stamps } = logs::list_all(&settings, enter);
        let forgotten = self.forgotten();
        logs.retain(|found| !forgotten.contains(&found.log));
        *self.unlisted_folders.lock() = failures;
        let present: HashSet<&Log> = logs.iter().map(|found| &found.log).collect();
        let missing: Vec<Log> = self
            .slots
            .lock()
            .iter()
            .map(|slot| &slot.found.log)
            .filter(|log| !present.contains(log))
            .cloned()
            .collect();
        // A log that was renamed over while its folder was listed may be missing from the list.
        for log in &missing {
            self.locate_or_drop(log);
        }
        logs::prune_details(&settings, logs.iter().map(|found| &found.log));
        settings.catalog_folder().remove_unused_others();
        let stamp_of = |log: &Log| stamps.get(log).copied().or_else(|| log.stamp());
        self.queue_stamped(logs.into_iter().map(|found| (stamp_of(&found.log), found)));
        self.has_scanned.store(true, Ordering::SeqCst);
        self.note_change();
    }

    /// A log that we follow.
    pub fn find(&self, log: LogHandle) -> Option<Log> {
        self.slots.lock().find(log).map(|slot| slot.found.log.clone())
    }

    /// The summary of a log that we follow, after reading what it has gained if that is little.
    pub fn fresh_summary(self: &Arc<Self>, log: &Log) -> Option<Arc<Summary>> {
        let found = self.slots.lock().get(log)?.found.clone();
        self.refresh_if_changed(&found, &self.settings().machine());
        self.known_summary(log)
    }

    /// The summary as the last read left it.
    pub fn known_summary(&self, log: &Log) -> Option<Arc<Summary>> {
        self.slots.lock().get(log)?.summary()
    }

    pub fn log_count(&self) -> usize {
        self.slots.lock().count()
    }

    pub fn has_scanned(&self) -> bool {
        self.has_scanned.load(Ordering::SeqCst)
    }

    /// Changes whenever a log may have.
    pub fn generation(&self) -> u64 {
        self.generation.load(Ordering::SeqCst)
    }

    fn note_change(&self) {
        self.generation.fetch_add(1, Ordering::SeqCst);
    }

    /// Subagents' logs are among them.
    pub(crate) fn readable_logs(&self) -> Vec<ReadableLog> {
        let readable = |slot: &Slot| ReadableLog {
            key: slot.key,
            log: slot.found.log.clone(),
            stamp: slot.stamp.unwrap_or_default(),
            settings_digest: slot.settings_digest,
        };
        self.slots.lock().iter().filter(|slot| slot.is_worth_indexing()).map(readable).collect()
    }

    /// The logs that their agents still have, each with the stamp that it had when it was last read.
    pub fn stamped_logs(&self, mut is_wanted: impl FnMut(&Log, Stamp) -> bool) -> Vec<(Found, Stamp)> {
        let slots = self.slots.lock();
        let stamped = slots.iter().filter_map(|slot| Some((&slot.found, slot.stamp?)));
        let wanted = stamped.filter(|&(found, stamp)| !found.log.is_archived() && is_wanted(&found.log, stamp));
        wanted.map(|(found, stamp)| (found.clone(), stamp)).collect()
    }

    /// Queues those of `logs` that have changed, first those that may be live.
    pub fn queue_changed(self: &Arc<Self>, logs: Vec<Found>) {
        self.queue_stamped(logs.into_iter().map(|found| (found.log.stamp(), found)));
    }

    fn queue_stamped(self: &Arc<Self>, stamped: impl Iterator<Item = (Option<Stamp>, Found)>) {
        let machine = self.settings().machine();
        let mut changed: Vec<_> = stamped.filter(|(stamp, found)| !self.is_current(found, *stamp, &machine)).collect();
        let now = Timestamp::now();
        // History goes largest first, so that no thread is left alone with a large log at the end.
        changed.sort_by_key(|(stamp, _)| Reverse(stamp.map(|stamp| stamp.size)));
        let queued = |(stamp, found): (Option<Stamp>, Found)| Queued {
            found,
            size: stamp.map_or(0, |stamp| stamp.size),
            is_recent: stamp.is_some_and(|stamp| stamp.is_recent(now)),
        };
        self.backlog.extend(changed.into_iter().map(queued), &|| self.start_worker());
    }

    fn start_worker(self: &Arc<Self>) -> bool {
        let tracker = Arc::clone(self);
        let work = move || tracker.backlog.work(|found| tracker.refresh_fully(found));
        std::thread::Builder::new().name("backlog".into()).spawn(work).is_ok()
    }

    /// Reads the logs that were written to lately, if they have changed. Some systems report no appends to a file that
    /// stays open. Their agents' settings cost more to look at, so that is done only `with_settings`.
    pub fn refresh_recent(self: &Arc<Self>, with_settings: bool) {
        let recent: Vec<_> =
            self.slots.lock().recent(Timestamp::now()).map(|slot| (slot.found.clone(), slot.stamp)).collect();
        let machine = self.settings().machine();
        for (found, stamp) in recent {
            if with_settings || found.log.stamp() != stamp {
                self.refresh_if_changed(&found, &machine);
            }
        }
    }

    pub fn logs_under(&self, folder: &Path) -> Vec<Found> {
        let slots = self.slots.lock();
        slots.iter().map(|slot| &slot.found).filter(|found| found.log.path.starts_with(folder)).cloned().collect()
    }

    /// Waits until the queue is empty, or for `timeout`. Returns how far it is, if it is not done.
    pub fn wait(&self, timeout: Duration) -> Option<Progress> {
        self.backlog.wait(timeout)
    }

    pub fn subscribe(&self) -> broadcast::Receiver<Arc<Summary>> {
        self.changes.subscribe()
    }

    pub fn census(&self) -> Census {
        let mut census = Census { unreadable: self.unlisted_folders.lock().clone(), ..Census::default() };
        for slot in self.slots.lock().iter() {
            let path = &slot.found.log.path;
            census.summaries.extend(slot.summary());
            census.unreadable.extend(slot.problem().map(|failure| format!("{}: {failure}", path.display())));
        }
        census.unreadable.sort();
        census
    }

    /// The sessions that `is_wanted`, newest first. Where several logs hold one session, the newest stands for it,
    /// and an archived one only if no other is as new.
    pub fn sessions(&self, is_wanted: impl Fn(&Summary) -> bool) -> Vec<Arc<Summary>> {
        let wanted = self.slots.lock().iter().filter_map(Slot::summary).filter(|summary| is_wanted(summary)).collect();
        as_sessions(wanted)
    }

    /// As [`Self::sessions`], at a cost that does not grow with history.
    pub fn live_sessions(&self, now: Timestamp) -> Vec<Arc<Summary>> {
        let live = self.slots.lock().active().filter(|slot| slot.is_live(now)).filter_map(Slot::summary).collect();
        as_sessions(live)
    }
}

fn as_sessions(mut summaries: Vec<Arc<Summary>>) -> Vec<Arc<Summary>> {
    summaries.retain(|summary| summary.is_session());
    let rank = |summary: &Summary| (summary.last_active, summary.started, !summary.log.is_archived());
    summaries.sort_by(|a, b| (rank(b), &b.log.path).cmp(&(rank(a), &a.log.path)));
    let mut listed = HashSet::new();
    let is_first: Vec<bool> = summaries
        .iter()
        .map(|summary| listed.insert((summary.log.agent, &summary.id, &summary.start_folder)))
        .collect();
    summaries.into_iter().zip(is_first).filter_map(|(summary, is_first)| is_first.then_some(summary)).collect()
}

fn fingerprint(settings: &Settings) -> u64 {
    transcript::hash(env!("SOURCE_HASH")) ^ settings.rules_hash()
}
