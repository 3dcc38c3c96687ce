//! The files that calls read and change.

use serde::{Deserialize, Serialize};

use crate::limits::as_word;
use crate::paths;

/// A file that a call reads or changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Touch {
    pub path: String,
    /// Which part was read, empty for all of it; `None` for an edit.
    pub read: Option<String>,
}

impl Touch {
    pub(crate) fn read(folder: Option<&str>, path: &str, range: &str) -> Self {
        Self { path: paths::resolve(folder, path), read: Some(as_word(range).to_owned()) }
    }

    pub(crate) fn edit(folder: Option<&str>, path: &str) -> Self {
        Self { path: paths::resolve(folder, path), read: None }
    }
}

/// The files named by a patch in Codex's format or as a unified diff.
pub(crate) fn patched_files(patch: &str) -> impl Iterator<Item = &str> {
    const HEADINGS: [&str; 5] = ["*** Update File: ", "*** Add File: ", "*** Delete File: ", "*** Move to: ", "+++ b/"];
    const MAX_FILES: usize = 1_000;
    let files = patch.lines().filter_map(|line| HEADINGS.iter().find_map(|heading| line.strip_prefix(heading)));
    files.map(str::trim).take(MAX_FILES)
}
