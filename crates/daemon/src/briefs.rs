//! Reads a large log ahead once its session is heavy, so that the carry hook will find little that is new.

use std::collections::HashMap;
use std::sync::Arc;

use catalog::{Tracker, crash};
use jiff::Timestamp;
use logs::{Adviser, Details, Summary};
use tokio::sync::broadcast::error::RecvError;

use crate::memory;

/// The hook reads less than this in a few hundredths of a second.
const WORTH_READING_AHEAD: u64 = 4 << 20;

/// Without this thread, the hook is only slower.
pub(crate) fn prepare_in_background(tracker: Arc<Tracker>) {
    let mut changes = tracker.subscribe();
    let _ = std::thread::Builder::new().name("briefs".into()).spawn(move || {
        catalog::lower_thread_priority();
        let mut preparer = Preparer { tracker, sizes: HashMap::new() };
        loop {
            match changes.blocking_recv() {
                Ok(summary) => drop(crash::contain(|| preparer.consider(&summary))),
                Err(RecvError::Lagged(_)) => {}
                Err(RecvError::Closed) => break,
            }
        }
    });
}

struct Preparer {
    tracker: Arc<Tracker>,
    /// How large each log was when it was last considered.
    sizes: HashMap<u64, u64>,
}

impl Preparer {
    fn consider(&mut self, summary: &Summary) {
        let Summary { log, stamp, .. } = summary;
        let is_heavy = summary.standing.nudge.is_some() && summary.is_session() && summary.is_live(Timestamp::now());
        if !is_heavy || stamp.size.abs_diff(self.sizes.get(&log.identity()).copied().unwrap_or(0)) < WORTH_READING_AHEAD
        {
            return;
        }
        self.sizes.insert(log.identity(), stamp.size);
        let settings = self.tracker.settings();
        if Adviser::new(&settings).carries_over(summary) {
            // The hook goes on from what this stores, so nothing of it stays in memory.
            if let Err(error) = Details::default().with(&log.whole_history(), &settings, |_| ()) {
                tracing::debug!("cannot prepare a brief: {error:#}");
            }
            memory::release();
        }
    }
}
