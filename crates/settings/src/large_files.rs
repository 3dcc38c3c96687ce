//! Keeps what was made of a large file for a moment, since a first pass would otherwise read it again for each log.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

const SMALLEST: u64 = 16 << 10;
const MAX_FILES: usize = 6;
const LIFETIME: Duration = Duration::from_secs(1);

pub(crate) struct LargeFiles<T>(Mutex<Vec<Kept<T>>>);

struct Kept<T> {
    version: [u64; 5],
    since: Instant,
    content: T,
}

fn version(file: &Metadata) -> [u64; 5] {
    [file.dev(), file.ino(), file.len(), file.ctime() as u64, file.ctime_nsec() as u64]
}

impl<T: Clone + Default> LargeFiles<T> {
    pub(crate) const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// What `read` gives, or has just given for the file at `path` as it is now; and the file's size.
    /// A missing file gives the default.
    pub(crate) fn get(&self, path: &Path, read: impl FnOnce() -> T) -> (T, u64) {
        let file = match path.metadata() {
            Ok(file) if file.len() >= SMALLEST => file,
            Ok(file) => return (read(), file.len()),
            Err(_) => return (T::default(), 0),
        };
        // Holding the lock lets only one thread at a time take the memory that parsing needs.
        let mut files = self.0.lock();
        if let Some(kept) = files.iter().find(|kept| kept.version == version(&file) && kept.since.elapsed() < LIFETIME)
        {
            return (kept.content.clone(), file.len());
        }
        files.truncate(MAX_FILES - 1);
        let content = read();
        files.insert(0, Kept { version: version(&file), since: Instant::now(), content: content.clone() });
        (content, file.len())
    }

    pub(crate) fn drop_old(&self) {
        if let Some(mut files) = self.0.try_lock() {
            files.retain(|kept| kept.since.elapsed() < LIFETIME);
        }
    }
}
