//! When the daemon's indexer makes a pass, and how those who need one wait for it.
//!
//! Passes are known by the tracker's generation at their start: the index then has all that the tracker had.

use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use parking_lot::{Condvar, Mutex};

use crate::Progress;

pub(super) const LOOK_EVERY: Duration = Duration::from_secs(5);
/// A question brings a pass of its own. Without one, passes are this far apart, so that the disk is left alone.
const PASS_EVERY: Duration = Duration::from_secs(120);
const RETRY_EVERY: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(super) struct Schedule {
    passes: Mutex<Passes>,
    changed: Condvar,
}

#[derive(Default)]
struct Passes {
    is_wanted: bool,
    is_running: bool,
    progress: Progress,
    /// The generation of the last pass.
    done: Option<u64>,
    ended_at: Option<Instant>,
    /// Why the last pass failed.
    failure: Option<String>,
}

impl Passes {
    fn has_reached(&self, generation: u64) -> bool {
        self.done >= Some(generation) && self.failure.is_none()
    }

    fn is_due(&self, generation: u64) -> bool {
        let pause = if self.failure.is_some() { RETRY_EVERY } else { PASS_EVERY };
        !self.has_reached(generation) && self.ended_at.is_none_or(|at| at.elapsed() >= pause)
    }
}

impl Schedule {
    /// Asks for a pass that covers `generation`, and waits for it. Returns how far it is after `timeout`.
    pub(super) fn await_pass(&self, generation: u64, timeout: Duration) -> Result<Option<Progress>> {
        let mut passes = self.passes.lock();
        if passes.has_reached(generation) {
            return Ok(None);
        }
        passes.is_wanted = true;
        self.changed.notify_all();
        let is_coming =
            |passes: &mut Passes| !passes.has_reached(generation) && (passes.is_wanted || passes.is_running);
        self.changed.wait_while_for(&mut passes, is_coming, timeout);
        if is_coming(&mut passes) {
            return Ok(Some(passes.progress));
        }
        passes.failure.as_ref().map_or(Ok(None), |failure| Err(anyhow!("{failure}")))
    }

    /// Waits until a pass is asked for, or for [`LOOK_EVERY`]. Returns whether the caller is to make one now.
    /// `generation` is `None` until the tracker has found its logs.
    pub(super) fn begin_pass(&self, generation: impl FnOnce() -> Option<u64>) -> bool {
        let mut passes = self.passes.lock();
        self.changed.wait_while_for(&mut passes, |passes| !passes.is_wanted, LOOK_EVERY);
        passes.is_running = passes.is_wanted || generation().is_some_and(|generation| passes.is_due(generation));
        passes.is_wanted = false;
        passes.is_running
    }

    pub(super) fn note_progress(&self, progress: Progress) {
        self.passes.lock().progress = progress;
    }

    pub(super) fn finish_pass(&self, generation: u64, failure: Option<String>) {
        let mut passes = self.passes.lock();
        passes.is_running = false;
        passes.done = Some(generation);
        passes.ended_at = Some(Instant::now());
        passes.failure = failure;
        self.changed.notify_all();
    }

    /// The index has lost what the passes so far gave it.
    pub(super) fn forget_passes(&self) {
        self.passes.lock().done = None;
    }

    pub(super) fn is_running(&self) -> bool {
        self.passes.lock().is_running
    }
}
