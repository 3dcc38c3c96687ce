//! What the layers of Claude Code's settings say of its window and its compaction.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::layout::account_folder;
use crate::host::{entries, whole_amount};
use crate::layout::log_stem;
use crate::models::canonical;
use crate::{Host, Syntax, WindowHint};

const MANAGED_FOLDER: &str =
    if cfg!(target_os = "macos") { "/Library/Application Support/ClaudeCode" } else { "/etc/claude-code" };
/// The client raises a smaller compact window to this.
const SMALLEST_COMPACT_WINDOW: u64 = 100_000;
/// Keeps the stored state small.
const MAX_MODELS: usize = 64;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    /// From the environment, which outranks the other two.
    forced_compact_window: Option<u64>,
    /// The strongest layer's come first. `None` is "auto", with which a model goes back to the client's default.
    compact_window_by_model: Vec<(String, Option<u64>)>,
    compact_window: Option<u64>,
    pub(super) compact_percent: Option<u64>,
    pub(super) never_compacts: bool,
    pub(super) max_output: Option<u64>,
    pub(super) unknown_model_window: Option<u64>,
    pub(super) small_window_only: bool,
    /// The default model, if it carries the `[1m]` marker, without the marker.
    large_default_model: Option<String>,
    /// Whether a variable names the default model, so that no project's settings could.
    is_model_forced: bool,
    pub(super) hint: Option<WindowHint>,
}

impl Settings {
    pub(super) fn load(host: &dyn Host, log: &Path, start_folder: Option<&str>) -> Self {
        let account = account_folder(host, log);
        let files: Vec<_> =
            layers(host, &account, start_folder).map(|path| host.settings(&path, Syntax::Json)).collect();
        let first = |key| files.iter().find_map(|file| file.get(key));
        let variable = |name| {
            let in_files = files.iter().find_map(|file| file["env"].get(name)).cloned();
            in_files.or_else(|| host.var(name).map(Value::from)).unwrap_or_default()
        };
        let by_model = files.iter().flat_map(|file| entries(&file["modelSettings"]));
        let is_enabled = first("autoCompactEnabled").and_then(Value::as_bool);
        Self {
            forced_compact_window: whole_amount(&variable("CLAUDE_CODE_AUTO_COMPACT_WINDOW")),
            compact_window_by_model: by_model
                .filter_map(|(model, own)| Some((canonical(model), whole_amount(own.get("autoCompactWindow")?))))
                .take(MAX_MODELS)
                .collect(),
            compact_window: first("autoCompactWindow").and_then(whole_amount),
            compact_percent: whole_amount(&variable("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE"))
                .filter(|&percent| percent <= 100),
            never_compacts: is_on(&variable("DISABLE_AUTO_COMPACT"))
                || is_on(&variable("DISABLE_COMPACT"))
                || is_enabled.map_or_else(|| is_off_in_state_file(host, &account), |enabled| !enabled),
            max_output: whole_amount(&variable("CLAUDE_CODE_MAX_OUTPUT_TOKENS")),
            unknown_model_window: whole_amount(&variable("CLAUDE_CODE_MAX_CONTEXT_TOKENS")),
            small_window_only: is_on(&variable("CLAUDE_CODE_DISABLE_1M_CONTEXT")),
            large_default_model: variable("ANTHROPIC_MODEL")
                .as_str()
                .or(first("model").and_then(Value::as_str))
                .filter(|id| is_marked(id))
                .map(canonical),
            is_model_forced: variable("ANTHROPIC_MODEL").is_string(),
            hint: host.window_hint(&log_stem(log)),
        }
    }

    pub(super) fn compact_window(&self, model: &str) -> Option<u64> {
        let for_model = self.compact_window_by_model.iter().find(|(name, _)| names(name, model)).map(|&(_, size)| size);
        let chosen = self.forced_compact_window.or(for_model.unwrap_or(self.compact_window));
        chosen.map(|size| size.max(SMALLEST_COMPACT_WINDOW))
    }

    pub(super) fn is_large_by_default(&self, model: &str) -> bool {
        self.large_default_model.as_ref().is_some_and(|name| names(name, model))
    }
}

/// The settings files, the strongest first.
pub(super) fn layers(host: &dyn Host, account: &Path, start_folder: Option<&str>) -> impl Iterator<Item = PathBuf> {
    let managed = Path::new(MANAGED_FOLDER);
    let added = host.files_in(&managed.join("managed-settings.d")).into_iter().rev();
    let project = start_folder.map(|folder| Path::new(folder).join(".claude"));
    added
        .filter(|file| file.extension().is_some_and(|extension| extension == "json"))
        .chain([managed.join("managed-settings.json")])
        .chain(
            project
                .into_iter()
                .flat_map(|folder| ["settings.local.json", "settings.json"].map(|name| folder.join(name))),
        )
        .chain([account.join("settings.json")])
}

/// `/config` used to keep the switch in `.claude.json`, which grows too large to parse at every turn.
fn is_off_in_state_file(host: &dyn Host, account: &Path) -> bool {
    let folder = if *account == host.home().join(".claude") { &host.home() } else { account };
    let state = host.text(&folder.join(".claude.json"));
    let value = state.split_once("\"autoCompactEnabled\"").and_then(|(_, rest)| rest.trim_start().strip_prefix(':'));
    value.is_some_and(|value| value.trim_start().starts_with("false"))
}

fn is_on(variable: &Value) -> bool {
    match variable.as_str() {
        Some(word) => ["1", "true", "yes", "on"].iter().any(|on| word.trim().eq_ignore_ascii_case(on)),
        None => *variable == true || *variable == 1,
    }
}

/// Settings name a model by its id or by an alias such as `opus`.
fn names(name: &str, model: &str) -> bool {
    name == model || model.split('-').any(|family| family == name)
}

pub(super) fn is_marked(text: &str) -> bool {
    text.to_lowercase().contains("[1m]") || text.contains("1M context")
}
