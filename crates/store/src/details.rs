//! The stored details or overviews of large sessions, one file each.
//!
//! A hook reads these while the daemon runs, which sled would not allow. A file is replaced whole, so none needs a lock.

use std::cmp::Reverse;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::{files, inventory};

/// Those that were saved longest ago go first.
const MAX_FILES: usize = 64;

pub struct DetailFiles {
    folder: PathBuf,
}

impl DetailFiles {
    pub fn in_folder(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// `None` if there is no file, or it is damaged, or was saved under another `fingerprint`.
    pub fn load(&self, session: u64, fingerprint: u64) -> Option<Vec<u8>> {
        let path = self.path(session);
        let mut state = fs::read(&path).ok()?;
        let (checksum, saved_under) = (pop_number(&mut state), pop_number(&mut state));
        if checksum != Some(transcript::hash(&state)) {
            tracing::info!("rebuilding {}: it is damaged", path.display());
            return None;
        }
        (saved_under == Some(fingerprint)).then_some(state)
    }

    pub fn save(&self, session: u64, fingerprint: u64, mut state: Vec<u8>) -> io::Result<()> {
        let checksum = transcript::hash(&state);
        state.extend([fingerprint, checksum].into_iter().flat_map(u64::to_le_bytes));
        files::replace_unsynced(&self.path(session), &state)?;

        let mut saved = self.list();
        saved.sort_by_cached_key(|path| Reverse(path.metadata().and_then(|found| found.modified()).ok()));
        saved.iter().skip(MAX_FILES).for_each(|path| remove(path));
        Ok(())
    }

    /// Those that have a file.
    pub fn sessions(&self) -> Vec<u64> {
        self.list().iter().filter_map(|path| u64::from_str_radix(path.file_name()?.to_str()?, 16).ok()).collect()
    }

    /// Enough of a file's first bytes to hold a path. They may be of any version, and damaged.
    pub fn beginning(&self, session: u64) -> Vec<u8> {
        let mut bytes = Vec::new();
        let _ = files::open_regular(&self.path(session)).and_then(|file| file.take(8 << 10).read_to_end(&mut bytes));
        bytes
    }

    pub fn remove(&self, session: u64) {
        remove(&self.path(session));
    }

    fn path(&self, session: u64) -> PathBuf {
        self.folder.join(format!("{session:016x}"))
    }

    fn list(&self) -> Vec<PathBuf> {
        inventory::files_in(&self.folder, inventory::DETAILS)
    }
}

/// Takes the last eight bytes off `bytes`.
fn pop_number(bytes: &mut Vec<u8>) -> Option<u64> {
    let number = u64::from_le_bytes(*bytes.last_chunk()?);
    bytes.truncate(bytes.len() - size_of::<u64>());
    Some(number)
}

/// Another process may have been quicker.
fn remove(path: &Path) {
    let _ = fs::remove_file(path);
}
