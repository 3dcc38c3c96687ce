//! Remembers which folders a set-up had to make, so that undoing it leaves none of them behind, and takes no other.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use settings::Folders;
use store::setups::Register;

/// Does `work`, which may write `files`. A folder that cannot be noted only stays for good.
pub(crate) fn noting<T>(folders: &Folders, files: &[PathBuf], work: impl FnOnce() -> T) -> T {
    let above = files.iter().chain([&folders.data, &folders.cache]).flat_map(|file| file.ancestors().skip(1));
    let missing: BTreeSet<&Path> = above.filter(|folder| folder.is_absolute() && !folder.exists()).collect();
    let outcome = work();
    for folder in missing.into_iter().filter(|folder| folder.exists()) {
        let _ = Register::of_new_folders(&folders.data).note(folder, true);
    }
    outcome
}

pub(crate) struct NewFolders(BTreeSet<PathBuf>);

impl NewFolders {
    /// A purge deletes the list, so this comes before it.
    pub(crate) fn read(folders: &Folders) -> Self {
        Self(Register::of_new_folders(&folders.data).files())
    }

    pub(crate) fn remove_empty(self, folders: &Folders) {
        let register = Register::of_new_folders(&folders.data);
        let remove = |folder: &&PathBuf| fs::remove_dir(folder).is_ok() || !folder.exists();
        let (above_ours, others): (Vec<_>, Vec<_>) =
            self.0.iter().rev().partition(|folder| folders.data.starts_with(folder));
        for folder in others.into_iter().filter(remove) {
            let _ = register.note(folder, false);
        }
        // The list itself lies in the rest, and may be all that does.
        let is_alone = || {
            store::files::list(&folders.data).iter().all(|file| file == register.path() || file.ends_with("setup.lock"))
        };
        if is_alone() && register.files().iter().all(|folder| folders.data.starts_with(folder)) {
            let _ = fs::remove_file(register.path());
            Register::remove_lock(&folders.data);
            for folder in [&folders.data].into_iter().chain(above_ours) {
                let _ = fs::remove_dir(folder);
            }
        }
    }
}
