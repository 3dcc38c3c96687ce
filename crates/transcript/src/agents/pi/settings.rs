//! Where Pi compacts. Its log names no window, so that comes from its model files or from our table.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::layout::{agent_folder, is_oh_my_pi};
use crate::dialect::{may_bound, window_for};
use crate::host::{entries, whole_amount};
use crate::models;
use crate::terms::is_loopback;
use crate::{Ceiling, Facts, Host, Syntax};

const DEFAULT_RESERVE: u64 = 16_384;
/// oh-my-pi keeps at least this much of the window free.
const OH_MY_PI_RESERVE_PERCENT: u64 = 15;
/// Keeps the stored state small.
const MAX_MODELS: usize = 256;

/// The maps are keyed by `provider/model`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    windows: BTreeMap<String, u64>,
    reserve_by_model: BTreeMap<String, u64>,
    reserve: Option<u64>,
    never_compacts: bool,
    loopback_providers: Vec<String>,
    is_oh_my_pi: bool,
}

impl Settings {
    pub(super) fn load(host: &dyn Host, log: &Path, start_folder: Option<&str>) -> Self {
        // Its own settings are YAML, which we do not read, and Pi's do not apply to it.
        if is_oh_my_pi(log) {
            return Self { is_oh_my_pi: true, ..Self::default() };
        }
        let folder = agent_folder(host);
        let mut settings = Self::default();
        for (provider, details) in entries(&host.settings(&folder.join("models.json"), Syntax::Json5)["providers"]) {
            if is_loopback(&details["baseUrl"]) && settings.loopback_providers.len() < MAX_MODELS {
                settings.loopback_providers.push(provider.clone());
            }
            let listed = details["models"].as_array().into_iter().flatten();
            let listed = listed.filter_map(|model| Some((model["id"].as_str()?, model)));
            let overridden = entries(&details["modelOverrides"]).map(|(id, model)| (id.as_str(), model));
            for (id, model) in listed.chain(overridden).take(MAX_MODELS.saturating_sub(settings.windows.len())) {
                settings
                    .windows
                    .extend(whole_amount(&model["contextWindow"]).map(|size| (format!("{provider}/{id}"), size)));
            }
        }
        let local = start_folder.map(|start_folder| Path::new(start_folder).join(".pi/settings.json"));
        for file in
            [folder.join("settings.json")].into_iter().chain(local).map(|path| host.settings(&path, Syntax::Json))
        {
            let compaction = &file["compaction"];
            settings.reserve = whole_amount(&compaction["reserveTokens"]).or(settings.reserve);
            settings.never_compacts =
                compaction["enabled"].as_bool().map_or(settings.never_compacts, |enabled| !enabled);
            for (model, own) in entries(&compaction["modelOverrides"]).take(MAX_MODELS) {
                settings.reserve_by_model.extend(whole_amount(&own["reserveTokens"]).map(|size| (model.clone(), size)));
            }
        }
        settings
    }

    pub(super) fn is_loopback(&self, provider: &str) -> bool {
        self.loopback_providers.iter().any(|known| known == provider)
    }

    pub(super) fn ceiling(&self, facts: &Facts, provider: &str) -> Ceiling {
        let model = facts.model.as_deref().unwrap_or_default();
        let key = format!("{provider}/{model}");
        let listed = models::window(model);
        let candidates = [
            (self.windows.get(&key).copied(), "the window in Pi's models.json, less its reserve"),
            (route_window(provider, model, listed), "Pi's window for this provider, less its reserve"),
            (listed, "the model's window, less Pi's reserve"),
        ];
        let known = candidates
            .into_iter()
            .find_map(|(size, source)| Some((size.filter(|&size| may_bound(size, facts.peak))?, source)));
        let (window, source) =
            known.unwrap_or((window_for(facts.peak), "a likely window for an unknown model, less Pi's reserve"));

        if self.never_compacts {
            return Ceiling {
                window,
                point: window,
                source: "the whole window, as compaction is off".into(),
                guessed: known.is_none(),
            };
        }
        let chosen = self.reserve_by_model.get(&key).copied().or(self.reserve);
        let least = if self.is_oh_my_pi { window * OH_MY_PI_RESERVE_PERCENT / 100 } else { 0 };
        let reserve = chosen.unwrap_or(DEFAULT_RESERVE).max(least);
        let point = window.checked_sub(reserve).filter(|&point| point > 0).unwrap_or(window);
        let source = if chosen.is_some() { format!("{source} in your Pi settings").into() } else { source.into() };
        Ceiling { window, point, source, guessed: known.is_none() }
    }
}

/// Where Pi's catalogue gives a model another window than its maker does, which is `listed`.
fn route_window(provider: &str, model: &str, listed: Option<u64>) -> Option<u64> {
    const STANDARD: u64 = 272_000;
    let listed = listed?;
    let is_recent_gpt = model.starts_with("gpt-5.") || model.starts_with("gpt-6");
    let is_exempt = ["-pro", "-cyber", "-healthcare"].iter().any(|ending| model.ends_with(ending));
    match provider {
        "openai-codex" if model.starts_with("gpt-6.1-") || model == "gpt-6.2-sol" => Some(listed.min(500_000)),
        "openai-codex" => Some(listed.min(STANDARD)),
        "openai" if is_recent_gpt && listed >= 1_000_000 && !is_exempt => Some(STANDARD),
        "openrouter" if model == "anthropic/claude-sonnet-4.5" => Some(1_000_000),
        _ => None,
    }
}
