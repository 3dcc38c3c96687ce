//! Where Codex keeps its logs, and the names of its threads.

use std::path::{Path, PathBuf};

use crate::json::Json;
use crate::layout::{file_name, log_stem};
use crate::{Host, Layout, Role};

const FOLDERS: [&str; 2] = ["sessions", "archived_sessions"];
/// A line is appended whenever a thread is named, so its last line holds.
const NAMES: &str = "session_index.jsonl";
/// How many lines may name a thread's id without being about that thread.
const MAX_MENTIONS: usize = 16;
const DEEPEST: usize = 4;

pub(super) fn usual_home(host: &dyn Host) -> PathBuf {
    host.path_var("CODEX_HOME").unwrap_or_else(|| host.home().join(".codex"))
}

/// Each account has its own files, next to its own logs. `path` is a log or a root.
pub(super) fn home_of(host: &dyn Host, path: &Path) -> PathBuf {
    let logs = path.ancestors().take(DEEPEST + 2).find(|folder| FOLDERS.contains(&file_name(folder)));
    logs.and_then(Path::parent).map_or_else(|| usual_home(host), Path::to_owned)
}

pub(super) struct CodexLayout;

impl Layout for CodexLayout {
    fn roots(&self, host: &dyn Host) -> Vec<PathBuf> {
        FOLDERS.map(|folder| usual_home(host).join(folder)).into()
    }

    fn may_hold_logs(&self, folder: &Path) -> bool {
        folder.components().count() <= DEEPEST
    }

    fn role(&self, path: &Path) -> Option<Role> {
        let name = file_name(path);
        (name.starts_with("rollout-") && name.trim_end_matches(".zst").ends_with(".jsonl")).then_some(Role::Log)
    }

    fn stored_name(&self, host: &dyn Host, log: &Path, id: &str) -> Option<String> {
        let names = host.text(&home_of(host, log).join(NAMES));
        memchr::memmem::rfind_iter(names.as_bytes(), &format!("\"{id}\"")).take(MAX_MENTIONS).find_map(|at| {
            let line = names[names[..at].rfind('\n').map_or(0, |end| end + 1)..].lines().next()?;
            let entry = Json::leading(line.trim()).filter(|entry| entry.get("id").word() == id)?;
            Some(entry.get("thread_name").word().into_owned())
        })
    }

    /// A log is called by the last id in its name: the thread's, or the one that a revert has added.
    fn is_called(&self, log: &Path, name: &str) -> bool {
        log_stem(log).ends_with(name)
    }

    fn name_index(&self, host: &dyn Host, root: &Path) -> Option<PathBuf> {
        Some(home_of(host, root).join(NAMES))
    }
}
