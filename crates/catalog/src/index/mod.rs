//! Keeps the query index in step with the logs, always behind the verdicts.

mod digest;
mod extract;
mod passage;
mod reading;
mod schedule;
mod step;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use logs::Stamp;
use parking_lot::Mutex;
use settings::Settings;
use store::index::{self, Index};
use transcript::hash;

pub use self::digest::Digest;
pub use self::passage::passage;
use self::reading::Job;
use self::schedule::{LOOK_EVERY, Schedule};
use crate::tracker::ReadableLog;
use crate::{Progress, Tracker, crash, threads};

const FIX: &str =
    "Usage, savings and search are slow or missing meanwhile. Free some space there, or make the folder writable.";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IndexMode {
    /// Follows the logs at low priority.
    Daemon,
    /// Works when asked, and falls back on a temporary index.
    Command,
    /// Keeps away from the shared index, which a daemon that does not fit may be using.
    Apart,
}

/// Asking again after the next pass may work, since that rebuilds what is damaged.
#[derive(Debug, thiserror::Error)]
#[error("cannot read the index")]
pub struct IndexUnreadable;

pub struct Indexer {
    tracker: Arc<Tracker>,
    mode: Mutex<IndexMode>,
    open: Mutex<Option<OpenIndex>>,
    schedule: Schedule,
}

struct OpenIndex {
    index: Index,
    fingerprint: u64,
}

impl Indexer {
    pub fn new(tracker: Arc<Tracker>, mode: IndexMode) -> Arc<Self> {
        Arc::new(Self { tracker, mode: Mutex::new(mode), open: Mutex::default(), schedule: Schedule::default() })
    }

    /// Starts the daemon's indexer.
    pub fn follow(tracker: Arc<Tracker>) -> Arc<Self> {
        let indexer = Self::new(tracker, IndexMode::Daemon);
        let worker = Arc::clone(&indexer);
        threads::spawn_vital("index", move || worker.work());
        indexer
    }

    /// Brings the index up to date on this thread.
    pub fn update(&self, on_progress: &mut dyn FnMut(Progress)) -> Result<()> {
        // A pass that meets damage discards the index, so the second starts afresh.
        let outcome = self.pass(on_progress).or_else(|_| self.pass(on_progress));
        match outcome {
            Err(error) if *self.mode.lock() == IndexMode::Command => {
                tracing::warn!("the index cannot be used ({error}), so a temporary one is built");
                *self.open.lock() = None;
                *self.mode.lock() = IndexMode::Apart;
                self.pass(on_progress)
            }
            outcome => outcome,
        }
    }

    /// Waits until the index has all that the tracker has now, or for `timeout`. Returns how far it is, if it is not done.
    pub fn catch_up(&self, timeout: Duration) -> Result<Option<Progress>> {
        if self.open.try_lock().is_some_and(|open| open.as_ref().is_some_and(|open| open.index.is_orphaned())) {
            self.schedule.forget_passes();
        }
        self.schedule.await_pass(self.tracker.generation(), timeout)
    }

    pub fn read<T>(&self, question: impl FnOnce(&Index) -> index::Result<T>) -> Result<T> {
        let answer = self.with_index(|index| Ok(question(index)?));
        if answer.is_err() {
            self.schedule.forget_passes();
        }
        answer.context(IndexUnreadable)
    }

    /// Closes the database, so that its journal is folded in before the process ends.
    pub fn close(&self) {
        if !self.schedule.is_running() {
            *self.open.lock() = None;
        }
    }

    /// Opens the index, unless the one that is open still serves.
    fn open(&self, settings: &Settings) -> Result<()> {
        let (mut open, fingerprint) = (self.open.lock(), fingerprint(settings));
        open.take_if(|open| open.fingerprint != fingerprint || open.index.is_orphaned());
        if open.is_none() {
            let is_apart = *self.mode.lock() == IndexMode::Apart;
            let index =
                if is_apart { Index::temporary() } else { Index::open(settings.catalog_folder().path(), fingerprint) }?;
            *open = Some(OpenIndex { index, fingerprint });
        }
        Ok(())
    }

    /// Discards the index if `work` finds it damaged. A panic leaves it as it was, since only a commit changes it.
    fn with_index<T>(&self, work: impl FnOnce(&mut Index) -> Result<T>) -> Result<T> {
        let mut open = self.open.lock();
        let outcome = work(&mut open.as_mut().context("it is being rebuilt")?.index);
        if let Some(error) = outcome.as_ref().err().and_then(|error| error.downcast_ref())
            && let Some(damaged) = open.take_if(|_| index::is_damage(error))
        {
            tracing::warn!("rebuilding the index: it is damaged ({error})");
            damaged.index.discard();
        }
        outcome
    }

    fn work(&self) {
        threads::lower_thread_priority();
        loop {
            if self.schedule.begin_pass(|| self.tracker.has_scanned().then(|| self.tracker.generation())) {
                self.scheduled_pass();
            } else {
                let _ = self.with_index(|index| Ok(index.rest()?));
            }
        }
    }

    fn scheduled_pass(&self) {
        // Verdicts go first.
        while self.tracker.wait(LOOK_EVERY).is_some() {}
        let generation = self.tracker.generation();
        let outcome = crash::contain(|| self.update(&mut |progress| self.schedule.note_progress(progress)));
        let outcome = outcome.unwrap_or_else(|crashed| Err(crashed.into()));

        let cache = self.tracker.settings().folders.cache.clone();
        let failure =
            outcome.as_ref().err().map(|error| format!("the index in {} cannot be used: {error}", cache.display()));
        match &failure {
            Some(failure) => self.tracker.problems.raise("index", failure.clone(), FIX),
            None => self.tracker.problems.clear("index"),
        }
        self.schedule.finish_pass(generation, failure);
    }

    fn pass(&self, on_progress: &mut dyn FnMut(Progress)) -> Result<()> {
        let settings = self.tracker.settings();
        self.open(&settings)?;
        let mut known = self.with_index(|index| Ok(index.signatures()?))?;
        let rules_hash = settings.rules_hash();
        let logs = self.tracker.readable_logs().into_iter().map(|log| job(log, rules_hash));
        let mut jobs: Vec<_> = logs.filter(|job| known.remove(&job.key) != Some(job.signature)).collect();
        jobs.sort_by(|a, b| b.log.path.cmp(&a.log.path));
        let mut gone: Vec<u64> = known.into_keys().collect();

        let has_lost_logs = !gone.is_empty();
        let size_of = |jobs: &[Job]| jobs.iter().map(|job| job.size).sum();
        let total = size_of(&jobs);
        while !jobs.is_empty() || !gone.is_empty() {
            on_progress(Progress { done: total - size_of(&jobs), total });
            self.with_index(|index| step::write_some(index, &mut gone, &mut jobs, &self.tracker, &settings))?;
        }
        if has_lost_logs {
            self.with_index(|index| Ok(index.shrink()?))?;
        }
        Ok(())
    }
}

/// Its signature changes whenever the log, its place, the ledger beside it or any settings do, and is never 0.
fn job(ReadableLog { key, log, stamp, settings_digest }: ReadableLog, rules_hash: u64) -> Job {
    let ledger = log.agent.layout().savings_ledger(&log.path).and_then(|path| Stamp::at(&path));
    let signature = Stamp::digest(&(stamp, log.path_hash(), settings_digest, rules_hash, ledger)).max(1);
    Job { key, log, signature, size: stamp.size }
}

/// A session that is forgotten or taken out of the search must leave no word behind, which only a new index makes sure of.
fn fingerprint(settings: &Settings) -> u64 {
    hash(format!("{} {:?} {}", env!("SOURCE_HASH"), settings.search, settings.forgotten_version))
}
