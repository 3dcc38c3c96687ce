//! Lists of agents' files that `setup` keeps.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::files::{self, Lock};
use crate::record::{self, Unreadable};

pub struct Register(PathBuf);

impl Register {
    /// The files that it has changed, so that `uninstall` and `doctor` find those of every account.
    pub fn of_changed(data: &Path) -> Self {
        Self(data.join("setup.json"))
    }

    /// The files that it left without the carry hook on request, which look like those of the first release.
    pub fn without_carry(data: &Path) -> Self {
        Self(data.join("setup-no-carry.json"))
    }

    /// The folders that were made for those files or for our own, which go again once they are empty.
    pub fn of_new_folders(data: &Path) -> Self {
        Self(data.join("setup-folders.json"))
    }

    /// With no list left, nothing needs it.
    pub fn remove_lock(data: &Path) {
        let _ = fs::remove_file(data.join("setup.lock"));
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn read(&self) -> Result<BTreeSet<PathBuf>, Unreadable> {
        record::read(&self.0)
    }

    /// None while the list cannot be read, which `status` reports and [`Self::note`] does not pass over.
    pub fn files(&self) -> BTreeSet<PathBuf> {
        self.read().unwrap_or_default()
    }

    pub fn note(&self, file: &Path, is_listed: bool) -> io::Result<()> {
        if self.read().is_ok_and(|listed| listed.contains(file) == is_listed) {
            return Ok(());
        }
        let _lock = Lock::wait(&self.0.with_file_name("setup.lock")).map_err(|error| self.failure(&error))?;
        let mut listed: BTreeSet<PathBuf> = record::read_to_replace(&self.0)?;
        let is_changed = if is_listed { listed.insert(file.to_owned()) } else { listed.remove(file) };
        let written = match is_changed {
            false => Ok(()),
            true if listed.is_empty() => fs::remove_file(&self.0),
            true => files::replace(&self.0, &serde_json::to_vec_pretty(&listed)?),
        };
        written.map_err(|error| self.failure(&error))
    }

    fn failure(&self, error: &io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("cannot write {}: {error}", self.0.display()))
    }
}
