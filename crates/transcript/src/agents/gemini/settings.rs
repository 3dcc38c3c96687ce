//! Where a session ran and where it compacts. The log says neither.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::layout::{account_folder, project_store};
use crate::dialect::may_bound;
use crate::facts::bounded;
use crate::host::entries;
use crate::layout::file_name;
use crate::{Ceiling, Facts, Host, Syntax};

/// Gemini CLI takes every model to have this window, apart from Gemma 4.
const WINDOW: u64 = 1_048_576;
const GEMMA_WINDOW: u64 = 256_000;
const USUAL_THRESHOLD: f64 = 0.5;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub(super) folder: Option<String>,
    threshold: Option<f64>,
}

/// The strongest first.
pub(super) fn files(account: &Path, folder: Option<&str>) -> impl Iterator<Item = PathBuf> {
    let project = folder.map(|folder| Path::new(folder).join(".gemini"));
    project.into_iter().chain([account.to_owned()]).map(|folder| folder.join("settings.json"))
}

impl Settings {
    pub(super) fn load(host: &dyn Host, log: &Path) -> Self {
        let account = account_folder(host, log);
        let folder = project_store(log).and_then(|store| folder_of(host, &account, store));
        let threshold = |file: PathBuf| host.settings(&file, Syntax::Json5)["model"]["compressionThreshold"].as_f64();
        let threshold = files(&account, folder.as_deref()).find_map(threshold).filter(|&share| share > 0.0);
        Self { folder, threshold }
    }

    pub(super) fn ceiling(&self, facts: &Facts) -> Ceiling {
        let is_gemma = facts.model.as_deref().is_some_and(|model| model.starts_with("gemma-4"));
        let window = if is_gemma && may_bound(GEMMA_WINDOW, facts.peak) { GEMMA_WINDOW } else { WINDOW };
        let source = match self.threshold {
            Some(_) => "compressionThreshold in your Gemini CLI settings",
            None => "half the window, where Gemini CLI compacts",
        };
        let point = (window as f64 * self.threshold.unwrap_or(USUAL_THRESHOLD).min(1.0)).ceil() as u64;
        Ceiling { window, point, source: source.into(), guessed: false }
    }
}

fn folder_of(host: &dyn Host, account: &Path, store: &Path) -> Option<String> {
    let marked = host.text(&store.join(".project_root"));
    if !marked.trim().is_empty() {
        return Some(bounded(marked.trim()));
    }
    let listed = host.settings(&account.join("projects.json"), Syntax::Json);
    entries(&listed["projects"]).find(|(_, name)| **name == file_name(store)).map(|(folder, _)| bounded(folder))
}
