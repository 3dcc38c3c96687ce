//! Where gptme keeps its conversations: each in a folder of its name.

use std::path::{Path, PathBuf};

use crate::layout::{file_name, log_stem};
use crate::{Host, Layout, Role};

const LOG: &str = "conversation.jsonl";
const FULL_HISTORY: &str = "lossless.jsonl";
const LEDGER: &str = "context-savings.jsonl";
const SIDECARS: [&str; 3] = [LEDGER, "config.toml", "subagent-meta.json"];

pub(super) struct GptmeLayout;

impl Layout for GptmeLayout {
    fn roots(&self, host: &dyn Host) -> Vec<PathBuf> {
        let chosen =
            host.path_var("GPTME_LOGS_HOME").or_else(|| Some(host.path_var("XDG_DATA_HOME")?.join("gptme/logs")));
        let usual = host.home().join(".local/share/gptme");
        let is_native_mac = cfg!(target_os = "macos") && !host.exists(&usual);
        let default = if is_native_mac { host.home().join("Library/Application Support/gptme") } else { usual };
        vec![chosen.unwrap_or_else(|| default.join("logs"))]
    }

    fn may_hold_logs(&self, folder: &Path) -> bool {
        folder.components().count() <= 1
    }

    fn role(&self, path: &Path) -> Option<Role> {
        match file_name(path) {
            LOG => Some(Role::Log),
            name => SIDECARS.contains(&name).then_some(Role::Sidecar(LOG)),
        }
    }

    fn replaces_logs(&self) -> bool {
        true
    }

    fn session_name(&self, log: &Path) -> String {
        let conversation =
            log.parent().filter(|_| log.ends_with(LOG) || log.ends_with(FULL_HISTORY)).and_then(Path::file_name);
        conversation.map_or_else(|| log_stem(log), |name| name.to_string_lossy().into_owned())
    }

    fn full_history(&self, log: &Path) -> Option<PathBuf> {
        log.ends_with(LOG).then(|| log.with_file_name(FULL_HISTORY))
    }

    fn side_files(&self, _: &Path) -> Vec<String> {
        SIDECARS.into_iter().chain([FULL_HISTORY]).map(Into::into).collect()
    }

    fn log_in(&self, folder: &Path) -> Option<PathBuf> {
        Some(folder.join(LOG))
    }

    fn savings_ledger(&self, log: &Path) -> Option<PathBuf> {
        Some(log.with_file_name(LEDGER))
    }
}
