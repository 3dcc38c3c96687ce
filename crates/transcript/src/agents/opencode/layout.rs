//! Where OpenCode keeps its database and its settings.

use std::path::{Path, PathBuf};

use super::tables::DATABASE;
use crate::layout::file_name;
use crate::{Database, Host, Layout, OldLogs, Role};

const USUAL_DATABASE: &str = "opencode.db";

/// macOS has the same folders.
fn folder(host: &dyn Host, variable: &str, usual: &str) -> PathBuf {
    host.path_var(variable)
        .filter(|path| path.is_absolute())
        .unwrap_or_else(|| host.home().join(usual))
        .join("opencode")
}

pub(super) fn config_folder(host: &dyn Host) -> PathBuf {
    folder(host, "XDG_CONFIG_HOME", ".config")
}

fn data_folder(host: &dyn Host) -> PathBuf {
    folder(host, "XDG_DATA_HOME", ".local/share")
}

fn named_database(host: &dyn Host) -> Option<PathBuf> {
    Some(data_folder(host).join(host.var("OPENCODE_DB")?))
}

fn is_database(path: &Path) -> bool {
    path.extension().is_some_and(|end| end == "db" || end == "sqlite")
}

/// The log of the session `id`, unless its client is of another channel than the usual, and so has a database beside this.
pub(super) fn log_of(host: &dyn Host, id: &str) -> PathBuf {
    named_database(host).unwrap_or_else(|| data_folder(host).join(USUAL_DATABASE)).join(id)
}

/// The session that the one of `log` is a subagent of.
pub(super) fn owner(log: &Path) -> Option<&str> {
    log.parent().filter(|above| above.parent().is_some_and(is_database)).map(file_name)
}

pub(super) struct OpencodeLayout;

impl Layout for OpencodeLayout {
    fn roots(&self, host: &dyn Host) -> Vec<PathBuf> {
        let elsewhere = named_database(host).and_then(|path| Some(path.parent()?.to_owned()));
        let mut roots: Vec<_> = [data_folder(host)].into_iter().chain(elsewhere).collect();
        roots.dedup();
        roots
    }

    fn may_hold_logs(&self, folder: &Path) -> bool {
        folder.as_os_str().is_empty()
    }

    fn role(&self, path: &Path) -> Option<Role> {
        is_database(path).then_some(Role::Log)
    }

    fn database(&self) -> Option<&'static Database> {
        Some(&DATABASE)
    }

    fn old_logs(&self, host: &dyn Host, root: &Path) -> Option<OldLogs> {
        let projects = host.files_in(&root.join("storage/session"));
        let sessions = projects.iter().map(|project| host.files_in(project).len()).sum();
        let fix = Some("Upgrade OpenCode and start it once: it copies them into its database.");
        let fix = fix.filter(|_| !host.exists(&root.join(USUAL_DATABASE)));
        (sessions > 0).then_some(OldLogs { sessions, written_by: "OpenCode 1.1 or earlier", fix })
    }
}
