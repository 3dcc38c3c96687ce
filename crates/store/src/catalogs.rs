//! The folders of the caches that span all logs: the verdicts and the index.
//!
//! Two environments that share a cache folder may find other logs, or score them differently. So each has its own.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::files::Lock;
use crate::inventory;

/// Those of other environments hold the words of logs that may be gone by now.
const KEEP_UNUSED: Duration = Duration::from_hours(7 * 24);
const MAX_OTHERS: usize = 3;
const LOCK: &str = "verdicts.lock";

pub struct CatalogFolder {
    cache: PathBuf,
    path: PathBuf,
}

impl CatalogFolder {
    pub fn new(cache: &Path, environment: u64) -> Self {
        Self { cache: cache.to_owned(), path: cache.join(inventory::CATALOGS).join(format!("{environment:016x}")) }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A folder that cannot be marked only goes sooner.
    pub fn note_use(&self) {
        let _ = File::open(&self.path).and_then(|folder| folder.set_modified(SystemTime::now()));
    }

    /// Also removes the caches of the first release, which lay in the cache folder itself.
    pub fn remove_unused_others(&self) {
        let age = |folder: &Path| folder.metadata().ok()?.modified().ok()?.elapsed().ok();
        let mut others = inventory::catalog_folders(&self.cache);
        others.retain(|folder| *folder != self.path);
        others.sort_by_cached_key(|folder| age(folder));
        let is_unused = |(rank, folder): &(usize, &PathBuf)| *rank >= MAX_OTHERS || age(folder) > Some(KEEP_UNUSED);
        let unused = others.iter().enumerate().filter(is_unused).map(|(_, folder)| folder);
        let first_release = Some(&self.cache).filter(|cache| cache.join(LOCK).exists());
        for folder in unused.chain(first_release) {
            // A daemon holds this for as long as it runs.
            if let Ok(Some(_lock)) = Lock::take(&folder.join(LOCK), Duration::ZERO) {
                let _ = inventory::delete(folder, inventory::CATALOG);
            }
        }
    }
}

/// Deletes every cache that may quote a session. A daemon's verdicts stay, since only it can empty them.
pub fn erase_all(cache: &Path) -> io::Result<()> {
    for folder in inventory::catalog_folders(cache).into_iter().chain([cache.to_owned()]) {
        let lock = folder.join(LOCK).exists().then(|| Lock::take(&folder.join(LOCK), Duration::ZERO)).transpose()?;
        match lock {
            Some(None) => inventory::delete_index(&folder)?,
            _ => drop(inventory::delete(&folder, inventory::CATALOG)?),
        }
    }
    inventory::delete(cache, inventory::FOLDS).map(drop)
}
