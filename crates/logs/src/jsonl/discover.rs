//! Finds the logs under a root.

use std::collections::HashSet;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::{fs, io};

use settings::Root;
use transcript::Role;

use crate::{Found, Listing, Log};

/// The log that the file at `path` is, or says something about.
pub(super) fn classify(root: &Root, path: &Path) -> Option<Found> {
    let relative = path.strip_prefix(&root.path).ok()?;
    if !root.agent.layout().may_hold_logs(relative.parent()?) {
        return None;
    }
    let (path, is_subagent) = match root.agent.layout().role(relative)? {
        Role::Log => (path.to_owned(), false),
        Role::SubagentLog => (path.to_owned(), true),
        Role::Sidecar(log) => (path.with_file_name(log), false),
    };
    Some(Found { log: Log::new(root.agent, path), is_subagent })
}

pub(super) fn scan(root: &Root, folder: &Path, enter: &mut dyn FnMut(&Path)) -> Listing {
    let (mut logs, mut failures) = (Vec::new(), Vec::new());
    let mut visited = HashSet::new();
    let mut waiting = std::collections::VecDeque::from([folder.to_owned()]);
    while let Some(folder) = waiting.pop_front() {
        let may_hold_logs = folder.strip_prefix(&root.path).is_ok_and(|below| root.agent.layout().may_hold_logs(below));
        let is_new = |found: fs::Metadata| found.is_dir() && visited.insert((found.dev(), found.ino()));
        if !may_hold_logs || !folder.metadata().is_ok_and(is_new) {
            continue;
        }
        enter(&folder);
        let entries = match fs::read_dir(&folder) {
            Ok(entries) => entries,
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            Err(error) => {
                failures.push(format!("{}: {error}", folder.display()));
                continue;
            }
        };
        for entry in entries.flatten() {
            let (path, kind) = (entry.path(), entry.file_type());
            match (classify(root, &path), kind) {
                (_, Ok(kind)) if kind.is_dir() => waiting.push_front(path),
                (Some(found), _) if found.log.path == path => logs.push(found),
                // Links come last, so that a folder is known by its own name if it has one here.
                (None, Ok(kind)) if kind.is_symlink() => waiting.push_back(path),
                _ => {}
            }
        }
    }
    Listing { logs, failures, ..Listing::default() }
}
