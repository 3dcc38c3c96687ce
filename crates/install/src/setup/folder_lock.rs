//! The lock that Claude Code takes while it rewrites a settings file: an empty folder, `NAME.lock`.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use anyhow::{Result, ensure};

/// A holder touches its lock every few seconds, so one that is older was left by a crash.
const STALE_AFTER: Duration = Duration::from_secs(10);
const TIMEOUT: Duration = Duration::from_secs(15);
const PAUSE: Duration = Duration::from_millis(20);

pub(super) struct FolderLock(PathBuf);

impl FolderLock {
    /// `None` where no such folder can be made, by the agent either.
    pub(super) fn take(file: &Path) -> Result<Option<Self>> {
        let (path, start) = (file.with_added_extension("lock"), Instant::now());
        loop {
            match fs::create_dir(&path) {
                Ok(()) => return Ok(Some(Self(path))),
                Err(error) if error.kind() != io::ErrorKind::AlreadyExists || path.is_file() => return Ok(None),
                Err(_) if is_stale(&path) && fs::remove_dir(&path).is_ok() => {}
                Err(_) => thread::sleep(PAUSE),
            }
            ensure!(start.elapsed() < TIMEOUT, "another program holds {}; close it and try again", path.display());
        }
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        let _ = fs::remove_dir(&self.0);
    }
}

fn is_stale(lock: &Path) -> bool {
    lock.metadata().and_then(|found| found.modified()).is_ok_and(|at| at.elapsed().is_ok_and(|age| age > STALE_AFTER))
}
