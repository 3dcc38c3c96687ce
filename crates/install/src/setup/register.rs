//! Lists of agents' files that `setup` keeps.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use settings::Folders;
use store::files;

pub(super) struct Register(PathBuf);

impl Register {
    /// The files that it has changed, so that `uninstall` and `doctor` find those of every account.
    pub(super) fn new(folders: &Folders) -> Self {
        Self(folders.data.join("setup.json"))
    }

    /// The files that it left without the carry hook on request, which look like those of the first release.
    pub(super) fn without_carry(folders: &Folders) -> Self {
        Self(folders.data.join("setup-no-carry.json"))
    }

    pub(super) fn files(&self) -> BTreeSet<PathBuf> {
        serde_json::from_slice(&files::read_if_present(&self.0).unwrap_or_default()).unwrap_or_default()
    }

    pub(super) fn note(&self, file: &Path, is_listed: bool) -> Result<()> {
        let mut listed = self.files();
        let is_changed = if is_listed { listed.insert(file.to_owned()) } else { listed.remove(file) };
        let written = match is_changed {
            false => Ok(()),
            true if listed.is_empty() => std::fs::remove_file(&self.0),
            true => files::replace(&self.0, &serde_json::to_vec_pretty(&listed)?),
        };
        written.with_context(|| format!("cannot write {}", self.0.display()))
    }
}
