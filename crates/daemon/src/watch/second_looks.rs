//! The files whose changes may show only after their events, such as a database's. They also change in bursts.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// Between two looks that events ask for.
const PAUSE: Duration = Duration::from_millis(40);

#[derive(Default)]
pub(super) struct SecondLooks(HashMap<PathBuf, Look>);

struct Look {
    last: Instant,
    next: Instant,
}

impl SecondLooks {
    /// Puts off an event for a file that was looked at just now. Returns whether it did.
    pub(super) fn put_off(&mut self, path: &Path) -> bool {
        let recent = self.0.get_mut(path).filter(|look| look.last.elapsed() < PAUSE);
        recent.map(|look| look.next = look.next.min(look.last + PAUSE)).is_some()
    }

    pub(super) fn note(&mut self, path: &Path, again_in: Duration) {
        self.0.insert(path.to_owned(), Look { last: Instant::now(), next: Instant::now() + again_in });
    }

    pub(super) fn time_to_next(&self) -> Duration {
        self.0.values().map(|look| look.next.saturating_duration_since(Instant::now())).min().unwrap_or(Duration::MAX)
    }

    /// Those that are due, or `all`.
    pub(super) fn take(&mut self, all: bool) -> Vec<PathBuf> {
        self.0.extract_if(|_, look| all || look.next <= Instant::now()).map(|(path, _)| path).collect()
    }
}
