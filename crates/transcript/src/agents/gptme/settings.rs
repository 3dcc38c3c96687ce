//! The files beside a gptme conversation, gptme's own configuration, and the compaction point that follows from them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::calls::Format;
use crate::dialect::{may_bound, window_for};
use crate::facts::bounded;
use crate::host::{amount, entries};
use crate::models::{self, canonical};
use crate::{Ceiling, Facts, Host, Syntax, paths};

/// What gptme itself assumes of a model that it does not know.
const DEFAULT_WINDOW: u64 = 128_000;
const HEADROOM: u64 = 1_000;
const LONG_WINDOW_CAP: u64 = 256_000;
/// The models that gptme's table exempts from that cap.
const UNCAPPED_MODELS: [&str; 4] = ["claude-opus-4-6", "claude-opus-4-7", "claude-opus-4-8", "claude-sonnet-4-6"];

pub(super) fn user_folder(host: &dyn Host) -> PathBuf {
    host.home().join(".config/gptme")
}

/// The config files of a workspace, the stronger first.
pub(super) fn project_files(host: &dyn Host, workspace: Option<&str>) -> Vec<PathBuf> {
    let mut folders = workspace.into_iter().flat_map(|folder| [folder.into(), Path::new(folder).join(".github")]);
    let project = folders.find(|folder| host.exists(&folder.join("gptme.toml")));
    project.into_iter().flat_map(|folder| ["gptme.local.toml", "gptme.toml"].map(|name| folder.join(name))).collect()
}

/// Budgets are a share of the window up to 1, and tokens above.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub(super) tool_format: Format,
    workspace: Option<String>,
    name: Option<String>,
    model: Option<String>,
    parent: Option<String>,
    /// From the chat or the environment, which outrank the other two.
    forced_budget: Option<f64>,
    budget_by_model: BTreeMap<String, f64>,
    budget: Option<f64>,
}

impl Settings {
    pub(super) fn load(host: &dyn Host, log: &Path) -> Self {
        let text = |value: &Value| value.as_str().filter(|text| !text.is_empty()).map(bounded);
        let config = host.settings(&log.with_file_name("config.toml"), Syntax::Toml);
        let subagent = host.settings(&log.with_file_name("subagent-meta.json"), Syntax::Json);
        let read = |file: PathBuf| host.settings(&file, Syntax::Toml);
        let user = ["config.local.toml", "config.toml"].map(|name| read(user_folder(host).join(name)));
        let chat = &config["chat"];
        // A subagent's own config names the wrong workspace.
        let workspace = text(&subagent["workdir"]).or_else(|| text(&chat["workspace"]));
        let workspace = workspace.map(|folder| host.expand(&folder).to_string_lossy().into_owned());
        let project = project_files(host, workspace.as_deref()).into_iter().map(read);
        let by_model = user.iter().rev().flat_map(|file| entries(&file["models"]));
        Self {
            tool_format: match chat["tool_format"].as_str() {
                Some("markdown") => Format::Markdown,
                Some("xml") => Format::Xml,
                Some("tool") => Format::Native,
                _ => Format::Any,
            },
            workspace,
            name: text(&chat["name"]),
            model: text(&chat["model"]).or_else(|| text(&subagent["model"])),
            parent: text(&subagent["parent_logdir"]).map(|folder| paths::name(&folder).to_owned()),
            forced_budget: amount(&chat["context_budget"])
                .or_else(|| amount(&host.var("GPTME_CONTEXT_BUDGET")?.into())),
            budget_by_model: by_model
                .filter_map(|(model, settings)| Some((canonical(model), amount(&settings["context_budget"])?)))
                .take(64)
                .collect(),
            budget: project.chain(user.clone()).find_map(|file| amount(&file["context"]["budget"])),
        }
    }

    pub(super) fn fill_in(&self, facts: &mut Facts) {
        if let Some(folder) = self.workspace.as_ref() {
            facts.enter(folder);
        }
        if let Some(name) = self.name.as_ref() {
            facts.title.set_agents_name(name);
        }
        if let Some(parent) = self.parent.as_ref() {
            facts.set_parent(parent);
        }
        facts.model.clone_from(&self.model);
    }

    pub(super) fn ceiling(&self, facts: &Facts, logged_window: Option<u64>) -> Ceiling {
        let model = canonical(facts.model.as_deref().unwrap_or_default());
        let listed = models::window(&model);
        let known = [logged_window, listed].into_iter().flatten().find(|&window| may_bound(window, facts.peak));
        let window = known.unwrap_or(if facts.peak > DEFAULT_WINDOW { window_for(facts.peak) } else { DEFAULT_WINDOW });
        let safe = window.saturating_sub(max_output(&model, window) + HEADROOM).max(HEADROOM.min(window));

        let chosen = self.forced_budget.or_else(|| self.budget_by_model.get(&model).copied()).or(self.budget);
        let (point, source) = match chosen {
            Some(share) if share <= 1.0 => ((share * window as f64) as u64, "your gptme settings"),
            Some(tokens) => (tokens as u64, "your gptme settings"),
            None => {
                let cap = if UNCAPPED_MODELS.contains(&model.as_str()) { window } else { LONG_WINDOW_CAP };
                let source =
                    if known.is_some() { "gptme's compaction budget" } else { "gptme's budget for an unknown model" };
                ((window * 9 / 10).min(cap), source)
            }
        };
        Ceiling { window, point: point.min(safe), source: source.into(), guessed: known.is_none() && chosen.is_none() }
    }
}

/// The room that gptme keeps for a reply.
fn max_output(model: &str, window: u64) -> u64 {
    match model {
        "claude-opus-4" | "claude-opus-4-1" => 32_000,
        _ if model.starts_with("claude-3") && !model.starts_with("claude-3-7") => 8_192,
        _ if model.starts_with("claude-") && window >= 200_000 => 64_000,
        _ if model.starts_with("gpt-5") && window > 200_000 => 128_000,
        _ => 8_192,
    }
}
