//! What the layers of Codex's config say, and the compaction point that follows from them.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::layout::home_of;
use crate::dialect::{may_bound, window_for};
use crate::host::{entries, whole_amount};
use crate::models;
use crate::terms::is_loopback;
use crate::{Ceiling, Facts, Host, Syntax};

const SYSTEM_FOLDER: &str = "/etc/codex";
/// Codex logs this much of a model's window, and compacts at the second share of it.
const LOGGED_PERCENT: u64 = 95;
const COMPACT_PERCENT: u64 = 90;
/// What Codex logs for most of its models.
const USUAL_WINDOW: u64 = 258_400;
/// Keeps the stored state small.
const MAX_ENTRIES: usize = 64;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    compact_at: Option<u64>,
    /// From the user's own catalogue of models.
    compact_at_by_model: BTreeMap<String, u64>,
    window: Option<u64>,
    pub(super) loopback_providers: Vec<String>,
}

impl Settings {
    pub(super) fn load(host: &dyn Host, log: &Path, start_folder: Option<&str>) -> Self {
        let home = home_of(host, log);
        let layers = layers(host, &home, start_folder.map(Path::new));
        let first = |key: &str| layers.iter().find_map(|layer| layer.get(key)).unwrap_or(&Value::Null);
        let catalogue = first("model_catalog_json").as_str().map(|path| home.join(host.expand(path)));
        let catalogue = catalogue.map(|path| host.settings(&path, Syntax::Json)).unwrap_or_default();
        let own_point = |model: &Value| {
            Some((model["slug"].as_str()?.to_owned(), whole_amount(&model["auto_compact_token_limit"])?))
        };
        let providers = layers.iter().flat_map(|layer| entries(&layer["model_providers"]));
        Self {
            compact_at: whole_amount(first("model_auto_compact_token_limit")),
            compact_at_by_model: catalogue["models"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(own_point)
                .take(MAX_ENTRIES)
                .collect(),
            window: whole_amount(first("model_context_window")),
            loopback_providers: providers
                .filter(|(_, provider)| is_loopback(&provider["base_url"]))
                .map(|(name, _)| name.clone())
                .take(MAX_ENTRIES)
                .collect(),
        }
    }

    pub(super) fn ceiling(&self, facts: &Facts, logged_window: Option<u64>) -> Ceiling {
        let model = facts.model.as_deref().unwrap_or_default();
        // A window that is far smaller than what was already sent is wrong.
        let holds = |window: &u64| may_bound(*window, facts.peak);
        let as_logged = |window: u64| window * LOGGED_PERCENT / 100;
        let listed = models::window(model);
        let known = logged_window.filter(holds).or(self.window.map(as_logged).filter(holds));
        // Codex gives a model that it does not know its usual window, whatever the model can take.
        let is_third_party = !model.contains("gpt-") && !model.contains("codex") || model.contains("gpt-oss");
        let smaller =
            listed.filter(|&own| is_third_party && self.window.is_none() && own < known.unwrap_or(USUAL_WINDOW));
        let smaller = smaller.map(as_logged).filter(holds);
        let likely =
            || [Some(USUAL_WINDOW), listed].into_iter().flatten().find(holds).unwrap_or(window_for(facts.peak));
        let window = smaller.or(known).unwrap_or_else(likely);

        let usual = window * COMPACT_PERCENT / LOGGED_PERCENT;
        let (point, source) = match self.compact_at.or(self.compact_at_by_model.get(model).copied()) {
            Some(point) if point < usual => (point, "your Codex settings"),
            _ if smaller.is_some() => (usual, "90% of the model's own window"),
            _ if known == logged_window && known.is_some() => {
                (usual, "90% of the model's window, by the one in the log")
            }
            _ if known.is_some() => (usual, "90% of the window in your Codex settings"),
            _ => (usual, "90% of a likely window, as the log has none that fits"),
        };
        Ceiling { window, point, source: source.into(), guessed: smaller.or(known).is_none() }
    }
}

/// The tables of the config, the strongest first.
fn layers(host: &dyn Host, home: &Path, start_folder: Option<&Path>) -> Vec<Arc<Value>> {
    let read = |folder: &Path, name: &str| host.settings(&folder.join(name), Syntax::Toml);
    let user = read(home, "config.toml");
    let mut layers = vec![read(Path::new(SYSTEM_FOLDER), "managed_config.toml")];
    if let Some(folder) = start_folder.filter(|folder| is_trusted(&user, folder)) {
        let depth = folder.ancestors().position(|above| host.exists(&above.join(".git"))).unwrap_or(0);
        layers.extend(folder.ancestors().take(depth + 1).map(|above| read(above, ".codex/config.toml")));
    }
    if let Some(profile) = user["profile"].as_str() {
        layers.extend([read(home, &format!("{profile}.config.toml")), user["profiles"][profile].clone().into()]);
    }
    layers.extend([user, read(Path::new(SYSTEM_FOLDER), "config.toml")]);
    layers
}

/// Codex reads a project's own config only once the user has trusted it.
fn is_trusted(user: &Value, folder: &Path) -> bool {
    folder.ancestors().find_map(|above| user["projects"][above.to_str()?]["trust_level"].as_str()) == Some("trusted")
}
