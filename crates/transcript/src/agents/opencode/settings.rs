//! What OpenCode's config files say of models and of compaction.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::layout::config_folder;
use crate::host::{entries, whole_amount};
use crate::terms::is_loopback;
use crate::{Host, Syntax};

const FILES: [&str; 2] = ["opencode.json", "opencode.jsonc"];
/// Keeps the stored state small.
const MAX_MODELS: usize = 256;
const DEEPEST_PROJECT: usize = 8;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Limits {
    pub(super) context: Option<u64>,
    pub(super) input: Option<u64>,
    pub(super) output: Option<u64>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    /// By `provider/model`.
    pub(super) limits: BTreeMap<String, Limits>,
    pub(super) reserved: Option<u64>,
    pub(super) buffer_tokens: Option<u64>,
    pub(super) buffer_percent: Option<u64>,
    pub(super) max_output: Option<u64>,
    pub(super) never_compacts: bool,
    loopback_providers: Vec<String>,
}

impl Limits {
    pub(super) fn or(self, other: Self) -> Self {
        Self {
            context: self.context.or(other.context),
            input: self.input.or(other.input),
            output: self.output.or(other.output),
        }
    }
}

impl Settings {
    pub(super) fn load(host: &dyn Host, start_folder: Option<&str>) -> Self {
        let mut settings = Self::default();
        files(host, start_folder).iter().for_each(|path| settings.add(&host.settings(path, Syntax::Json5)));
        settings.max_output =
            host.var("OPENCODE_EXPERIMENTAL_OUTPUT_TOKEN_MAX").and_then(|it| whole_amount(&it.into()));
        settings.never_compacts |= host.var("OPENCODE_DISABLE_AUTOCOMPACT").is_some_and(|it| it == "1" || it == "true");
        settings
    }

    fn add(&mut self, file: &Value) {
        for (provider, details) in entries(&file["provider"]).chain(entries(&file["providers"])) {
            if is_loopback(&details["options"]["baseURL"]) && self.loopback_providers.len() < MAX_MODELS {
                self.loopback_providers.push(provider.clone());
            }
            let limited = entries(&details["models"]).filter(|(_, model)| model["limit"].is_object());
            for (id, model) in limited.take(MAX_MODELS.saturating_sub(self.limits.len())) {
                let [context, input, output] =
                    ["context", "input", "output"].map(|key| whole_amount(&model["limit"][key]));
                let known = self.limits.entry(format!("{provider}/{id}")).or_default();
                *known = Limits { context, input, output }.or(*known);
            }
        }
        let compaction = &file["compaction"];
        self.never_compacts = compaction["auto"].as_bool().map_or(self.never_compacts, |is_on| !is_on);
        self.reserved = compaction["reserved"].as_u64().or(self.reserved);
        if let Some(buffer) = compaction.get("buffer") {
            self.buffer_tokens = buffer.as_u64();
            self.buffer_percent = buffer.as_str().and_then(|text| text.strip_suffix('%')?.trim().parse().ok());
        }
    }

    pub(super) fn is_loopback(&self, provider: &str) -> bool {
        self.loopback_providers.iter().any(|known| known == provider)
    }
}

/// The weakest first. A project's lie between the start folder and the top of its repository.
fn files(host: &dyn Host, start_folder: Option<&str>) -> Vec<PathBuf> {
    let in_folder = |folder: PathBuf| FILES.map(|name| folder.join(name));
    let above: Vec<&Path> =
        start_folder.into_iter().flat_map(|it| Path::new(it).ancestors()).take(DEEPEST_PROJECT).collect();
    let top = above.iter().position(|folder| host.exists(&folder.join(".git"))).unwrap_or(0);
    let project = || above.iter().take(top + 1).rev();

    let mut files = vec![config_folder(host).join("config.json")];
    files.extend(in_folder(config_folder(host)).into_iter().chain(host.path_var("OPENCODE_CONFIG")));
    files.extend(project().flat_map(|&folder| in_folder(folder.to_owned())));
    files.extend(project().flat_map(|folder| in_folder(folder.join(".opencode"))));
    files.extend(host.path_var("OPENCODE_CONFIG_DIR").into_iter().flat_map(in_folder));
    files
}
