//! The logs that wait for a long read, and the count of the threads that work through them.

use std::collections::{HashSet, VecDeque};
use std::time::Duration;

use logs::Found;
use parking_lot::{Condvar, Mutex};

use crate::Progress;

/// Each may hold a very long line in memory.
const MAX_WORKERS: usize = 8;

/// Starts a thread that calls [`Backlog::work`]. Returns whether that worked.
type StartWorker<'s> = &'s dyn Fn() -> bool;

#[derive(Default)]
pub(super) struct Backlog {
    queue: Mutex<Queue>,
    drained: Condvar,
}

pub(super) struct Queued {
    pub(super) found: Found,
    pub(super) size: u64,
    /// Whether it may be a live session's.
    pub(super) is_recent: bool,
}

#[derive(Default)]
struct Queue {
    /// Each with its size.
    logs: VecDeque<(Found, u64)>,
    queued: HashSet<u64>,
    workers: usize,
    progress: Progress,
}

impl Queue {
    /// There is a worker for each core, and `extra` more.
    fn add_workers(&mut self, extra: usize, start: StartWorker<'_>) {
        if self.logs.is_empty() {
            return;
        }
        let cores = std::thread::available_parallelism().map_or(2, usize::from).clamp(2, MAX_WORKERS);
        for _ in 0..(cores + extra).saturating_sub(self.workers).min(self.logs.len()) {
            self.workers += usize::from(start());
        }
    }
}

impl Backlog {
    /// Recent logs go before all others, and get a worker even if all are busy with history.
    pub(super) fn extend(&self, logs: impl Iterator<Item = Queued>, start: StartWorker<'_>) {
        let mut queue = self.queue.lock();
        let mut recent = Vec::new();
        for Queued { found, size, is_recent } in logs {
            if !queue.queued.insert(found.log.path_hash()) {
                continue;
            }
            queue.progress.total += size;
            if is_recent {
                recent.push((found, size));
            } else {
                queue.logs.push_back((found, size));
            }
        }
        let extra = usize::from(!recent.is_empty() && queue.workers > 0);
        recent.into_iter().rev().for_each(|log| queue.logs.push_front(log));
        queue.add_workers(extra, start);
    }

    /// For a log that is being written to. It gets a worker even if all are busy with history.
    pub(super) fn push_front(&self, found: Found, start: StartWorker<'_>) {
        let mut queue = self.queue.lock();
        if queue.logs.front().is_none_or(|(first, _)| *first != found) {
            let size = found.log.size();
            queue.progress.total += size;
            queue.logs.push_front((found, size));
        }
        queue.add_workers(1, start);
    }

    /// Hands logs to `read` until none is left. `read` must not panic, or the backlog would never count as done.
    pub(super) fn work(&self, read: impl Fn(&Found)) {
        let mut finished = 0;
        while let Some((found, size)) = self.next(finished) {
            read(&found);
            finished = size;
        }
    }

    fn next(&self, finished: u64) -> Option<(Found, u64)> {
        let mut queue = self.queue.lock();
        queue.progress.done += finished;
        if let Some(next) = queue.logs.pop_front() {
            queue.queued.remove(&next.0.log.path_hash());
            return Some(next);
        }
        queue.workers -= 1;
        if queue.workers == 0 {
            *queue = Queue::default();
            self.drained.notify_all();
        }
        None
    }

    pub(super) fn wait(&self, timeout: Duration) -> Option<Progress> {
        let mut queue = self.queue.lock();
        self.drained.wait_while_for(&mut queue, |queue| queue.workers > 0, timeout);
        (queue.workers > 0).then_some(queue.progress)
    }
}
