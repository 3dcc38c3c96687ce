//! Where Gemini CLI keeps its logs: in `tmp/PROJECT/chats`, and a subagent's in a folder there that is named for its session.

use std::path::{Path, PathBuf};

use crate::layout::file_name;
use crate::{Host, Layout, OldLogs, Role, Syntax};

const CHATS: &str = "chats";
const USUAL_RETENTION_DAYS: u64 = 30;

pub(super) fn usual_folder(host: &dyn Host) -> PathBuf {
    host.path_var("GEMINI_CLI_HOME").unwrap_or_else(|| host.home()).join(".gemini")
}

/// The folder that Gemini CLI keeps for the project of `log`.
pub(super) fn project_store(log: &Path) -> Option<&Path> {
    log.ancestors().skip(1).take(2).find(|folder| folder.ends_with(CHATS))?.parent()
}

/// Each account has its own settings, above its own logs. Under the sandbox of macOS, only the logs move.
pub(super) fn account_folder(host: &dyn Host, log: &Path) -> PathBuf {
    let above = log.ancestors().find(|folder| folder.ends_with(".gemini") && !folder.ends_with(".cache/.gemini"));
    above.map_or_else(|| usual_folder(host), Path::to_owned)
}

pub(super) fn owner(log: &Path) -> Option<&str> {
    log.parent().filter(|folder| folder.parent().is_some_and(|above| above.ends_with(CHATS))).map(file_name)
}

pub(super) struct GeminiLayout;

impl Layout for GeminiLayout {
    fn roots(&self, host: &dyn Host) -> Vec<PathBuf> {
        let sandboxed = Some(host.home().join(".cache/.gemini/tmp")).filter(|root| host.exists(root));
        [usual_folder(host).join("tmp")].into_iter().chain(sandboxed).collect()
    }

    fn may_hold_logs(&self, folder: &Path) -> bool {
        let below_chats = folder.ancestors().position(|above| above.ends_with(CHATS));
        below_chats.map_or(folder.components().count() <= 1, |depth| depth <= 1)
    }

    fn role(&self, path: &Path) -> Option<Role> {
        let name = file_name(path).strip_suffix(".jsonl")?;
        if owner(path).is_some() { Some(Role::SubagentLog) } else { name.starts_with("session-").then_some(Role::Log) }
    }

    fn old_logs(&self, host: &dyn Host, root: &Path) -> Option<OldLogs> {
        let files = host.files_in(root).into_iter().flat_map(|project| host.files_in(&project.join(CHATS)));
        let is_old = |path: &PathBuf| file_name(path).ends_with(".json") && !host.exists(&path.with_extension("jsonl"));
        let sessions = files.filter(is_old).count();
        let fix = Some("Upgrade Gemini CLI. A session that you then resume is written anew, and read.");
        (sessions > 0).then_some(OldLogs { sessions, written_by: "an early Gemini CLI", fix })
    }

    fn retention_days(&self, host: &dyn Host, root: &Path) -> Option<u64> {
        let settings = host.settings(&account_folder(host, root).join("settings.json"), Syntax::Json5);
        let retention = &settings["general"]["sessionRetention"];
        let chosen = retention["maxAge"].as_str().and_then(days_in);
        (retention["enabled"] != false).then_some(chosen.unwrap_or(USUAL_RETENTION_DAYS))
    }
}

/// Of a period such as `24h`, `30d`, `4w` or `6m`.
fn days_in(period: &str) -> Option<u64> {
    let hours = |(unit, hours): (char, u64)| period.strip_suffix(unit)?.parse::<u64>().ok()?.checked_mul(hours);
    [('h', 1), ('d', 24), ('w', 7 * 24), ('m', 30 * 24)].into_iter().find_map(hours).map(|hours| hours.div_ceil(24))
}
