//! What a file looks like from outside.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::UNIX_EPOCH;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// While its stamp is the same, a file need not be opened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp {
    /// Tells the file from one that takes its place.
    pub file: u64,
    pub size: u64,
    modified_nanos: i64,
    /// Tools that keep a file's times cannot keep this one.
    changed_nanos: i64,
}

impl Stamp {
    pub fn of(found: &Metadata) -> Self {
        let nanos = |seconds: i64, nanos: i64| seconds.saturating_mul(1_000_000_000).saturating_add(nanos);
        // The inode of a replaced file is soon given to the next replacement.
        let born = found.created().ok().and_then(|born| born.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
        Self {
            file: found.ino() ^ (born.as_nanos() as u64).rotate_left(32),
            size: found.len(),
            modified_nanos: nanos(found.mtime(), found.mtime_nsec()),
            changed_nanos: nanos(found.ctime(), found.ctime_nsec()),
        }
    }

    /// For a log that is no file of its own. `version` changes whenever it does.
    pub(crate) fn of_content(version: u64, size: u64, modified: Timestamp) -> Self {
        let modified_nanos = modified.as_nanosecond().try_into().unwrap_or_default();
        Self { file: 0, size, modified_nanos, changed_nanos: version as i64 }
    }

    pub(crate) fn without_change_time(self) -> Self {
        Self { changed_nanos: 0, ..self }
    }

    /// Stands for one or more stamps.
    pub fn digest(stamps: &impl Serialize) -> u64 {
        transcript::hash(postcard::to_stdvec(stamps).unwrap_or_default())
    }

    pub fn at(path: &Path) -> Option<Self> {
        path.metadata().ok().as_ref().map(Self::of)
    }

    /// Whether the file may be a live session's. One whose time is far ahead would be so for ever, and is not.
    pub fn is_recent(self, now: Timestamp) -> bool {
        now.duration_since(self.modified()).abs() < hygiene::LIVE_FOR
    }

    pub fn modified(self) -> Timestamp {
        Timestamp::from_nanosecond(self.modified_nanos.into()).unwrap_or_default()
    }
}
