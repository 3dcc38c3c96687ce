//! Reads and replaces a settings file that is someone else's.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use similar::TextDiff;
use store::files;

/// `None` if there is no such file.
pub(super) fn read(path: &Path) -> Result<Option<String>> {
    let text = path.exists().then(|| fs::read_to_string(path));
    text.transpose().with_context(|| format!("cannot read {}", path.display()))
}

/// Holds the file as it would be without us.
pub(super) fn backup_of(path: &Path) -> PathBuf {
    path.with_added_extension("agentgem-backup")
}

/// Writes `new` in place of `old`, and keeps `without_ours` as the backup for as long as it differs from `new`.
pub(super) fn write<T: PartialEq>(
    path: &Path,
    old: &T,
    new: &T,
    without_ours: &T,
    text: impl Fn(&T) -> Option<String>,
) -> Result<()> {
    let backup = backup_of(path);
    if new != without_ours {
        put(&backup, text(without_ours))?;
    }
    if new != old {
        put(path, text(new))?;
    }
    if new == without_ours { put(&backup, None) } else { Ok(()) }
}

/// Replaces the file at once, keeping its mode and any link that leads to it. `None` deletes it.
fn put(path: &Path, text: Option<String>) -> Result<()> {
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let mode = target.metadata().map(|found| found.permissions()).ok();
    let written = match text {
        Some(text) => files::replace(&target, text.as_bytes())
            .and_then(|()| mode.map_or(Ok(()), |mode| fs::set_permissions(&target, mode))),
        None if mode.is_some() => fs::remove_file(path),
        None => Ok(()),
    };
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// It has no lines of context, since the lines around ours may hold keys.
pub(super) fn diff(path: &Path, old: &str, new: &str) -> String {
    let name = path.to_string_lossy();
    TextDiff::from_lines(old, new).unified_diff().context_radius(0).header(&name, &name).to_string()
}
