//! Where Claude Code keeps its logs. Claude Desktop gives each task a folder, with a `.claude` of its own in it.

use std::path::{Path, PathBuf};

use crate::layout::{file_name, log_stem};
use crate::{Host, Layout, Role, Syntax};

/// A workflow's subagents lie in `PROJECT/SESSION/subagents/workflows/RUN`.
const DEEPEST: usize = 5;
const USUAL_RETENTION_DAYS: u64 = 30;

pub(super) fn config_folder(host: &dyn Host) -> PathBuf {
    host.path_var("CLAUDE_CONFIG_DIR").unwrap_or_else(|| host.home().join(".claude"))
}

/// Each account has its own settings, next to its own logs.
pub(super) fn account_folder(host: &dyn Host, log: &Path) -> PathBuf {
    let projects = log.ancestors().skip(2).take(DEEPEST).find(|folder| folder.ends_with("projects"));
    projects.and_then(Path::parent).map_or_else(|| config_folder(host), Path::to_owned)
}

/// How far `path` lies below the folder of projects. A configured root may be that folder, one in it, or any above it.
fn depth_in_projects(path: &Path) -> usize {
    let inside = path.ancestors().position(|above| above.ends_with(".claude/projects") || above == "projects");
    inside.unwrap_or_else(|| path.components().count())
}

fn is_desktop_task(folder: &Path) -> bool {
    file_name(folder).starts_with("local_")
}

fn title_file(log: &Path) -> String {
    format!("{}/custom-title.json", log_stem(log))
}

pub(super) struct ClaudeLayout;

impl Layout for ClaudeLayout {
    fn roots(&self, host: &dyn Host) -> Vec<PathBuf> {
        vec![config_folder(host).join("projects")]
    }

    fn may_hold_logs(&self, folder: &Path) -> bool {
        // The rest of a task's folder is the user's files, which can be any number.
        let in_task =
            folder.ancestors().find(|above| is_desktop_task(above)).and_then(|task| folder.strip_prefix(task).ok());
        let leads_to_projects =
            |inner: &Path| inner.starts_with(".claude/projects") || Path::new(".claude").starts_with(inner);
        in_task.is_none_or(leads_to_projects) && depth_in_projects(folder) <= DEEPEST
    }

    fn role(&self, path: &Path) -> Option<Role> {
        match file_name(path).strip_suffix(".jsonl")? {
            name if name.starts_with("agent-") => Some(Role::SubagentLog),
            "history" | "audit" => None,
            _ => (depth_in_projects(path) <= 2).then_some(Role::Log),
        }
    }

    fn side_files(&self, log: &Path) -> Vec<String> {
        vec![title_file(log)]
    }

    fn retention_days(&self, host: &dyn Host, root: &Path) -> Option<u64> {
        let settings =
            host.settings(&account_folder(host, &root.join("any/any.jsonl")).join("settings.json"), Syntax::Json);
        Some(settings["cleanupPeriodDays"].as_u64().unwrap_or(USUAL_RETENTION_DAYS))
    }

    fn stored_name(&self, host: &dyn Host, log: &Path, _: &str) -> Option<String> {
        let text = |file: PathBuf, key: &str| host.settings(&file, Syntax::Json)[key].as_str().map(str::to_owned);
        let task = log.ancestors().nth(4).filter(|folder| is_desktop_task(folder));
        text(log.with_file_name(title_file(log)), "customTitle")
            .or_else(|| text(task?.with_added_extension("json"), "title"))
    }
}
