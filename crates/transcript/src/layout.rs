//! Where an agent keeps its sessions. Nothing here looks inside one.

use std::path::{Path, PathBuf};

use crate::{Database, Host};

pub trait Layout: Sync {
    /// The folders in which the agent keeps its logs on this machine.
    fn roots(&self, host: &dyn Host) -> Vec<PathBuf>;

    /// Whether a log can lie in or under `folder`, which is relative to a root. No other folder is listed or watched.
    fn may_hold_logs(&self, folder: &Path) -> bool;

    /// What the file at `path`, relative to a root, is to us.
    fn role(&self, path: &Path) -> Option<Role>;

    /// How to read them, if the files that have [`Role::Log`] are databases of sessions.
    fn database(&self) -> Option<&'static Database> {
        None
    }

    /// What lies under `root` in a layout that is too old for us.
    fn old_logs(&self, _host: &dyn Host, _root: &Path) -> Option<OldLogs> {
        None
    }

    /// The part of a log's path that stays the same wherever the log is moved.
    fn session_name(&self, log: &Path) -> String {
        log_stem(log)
    }

    /// The name that the agent keeps for the session `id` outside its log.
    fn stored_name(&self, _host: &dyn Host, _log: &Path, _id: &str) -> Option<String> {
        None
    }

    /// The file that has those names for all logs under `root`, if they are kept in one.
    fn name_index(&self, _host: &dyn Host, _root: &Path) -> Option<PathBuf> {
        None
    }

    /// Whether `log` is the one that another log's [`crate::Prefix`] calls `name`.
    fn is_called(&self, _log: &Path, _name: &str) -> bool {
        false
    }

    /// Whether the agent may add to a log by putting a longer copy in its place.
    fn replaces_logs(&self) -> bool {
        false
    }

    /// Where the agent moves all that `log` held, if it ever replaces that with a summary.
    fn full_history(&self, _log: &Path) -> Option<PathBuf> {
        None
    }

    /// The session's other files that we read, relative to the folder of its log.
    fn side_files(&self, _log: &Path) -> Vec<String> {
        Vec::new()
    }

    /// After how many days the agent deletes a log under `root`, if it ever does.
    fn retention_days(&self, _host: &dyn Host, _root: &Path) -> Option<u64> {
        None
    }

    /// The log that `folder` would hold, if the agent gives each session a folder.
    fn log_in(&self, _folder: &Path) -> Option<PathBuf> {
        None
    }

    /// The file in which the agent records the output that it shortened in this log's session.
    fn savings_ledger(&self, _log: &Path) -> Option<PathBuf> {
        None
    }
}

pub struct OldLogs {
    pub sessions: usize,
    /// Which releases wrote them.
    pub written_by: &'static str,
    /// `None` if the agent has copied them to where we read.
    pub fix: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    Log,
    /// A log that is known to be a subagent's by its name alone.
    SubagentLog,
    /// A file that says something about the log of this name in the same folder.
    Sidecar(&'static str),
}

pub(crate) fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// The name of a log without `.jsonl` or `.jsonl.zst`.
pub(crate) fn log_stem(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.trim_end_matches(".zst").trim_end_matches(".jsonl").to_owned()
}
