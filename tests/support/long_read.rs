//! Keeps a daemon reading for as long as a test needs, on a machine of any speed.

use std::fs::File;
use std::path::Path;

use super::{Home, until};

/// A hole in a file takes no room on the disk, and one of this size takes minutes to read.
const HOLE_BYTES: u64 = 1 << 40;

/// The read ends when this is dropped.
pub(crate) struct LongRead {
    log: File,
    real_size: u64,
}

impl LongRead {
    /// Adds a hole to the end of `log`, and waits until the daemon is at work on it.
    pub(crate) fn start(home: &Home, log: &Path) -> Self {
        let read = Self::prepare(log);
        read.await_start(home);
        read
    }

    pub(crate) fn prepare(log: &Path) -> Self {
        let log = File::options().write(true).open(log).unwrap();
        let read = Self { real_size: log.metadata().unwrap().len(), log };
        read.log.set_len(HOLE_BYTES).unwrap();
        read
    }

    pub(crate) fn await_start(&self, home: &Home) {
        let total = || home.json(&["status"])["daemon"]["progress"]["total"].as_u64();
        until("the long read to begin", || total() >= Some(HOLE_BYTES));
    }
}

impl Drop for LongRead {
    fn drop(&mut self) {
        let _ = self.log.set_len(self.real_size);
    }
}
