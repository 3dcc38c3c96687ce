//! What a file of ours inside an agent says to the carry hook, and what it takes back.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::json;

use super::{CarryEvent, Previous, Readiness};
use crate::{Extension, Host};

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum Input {
    Compacted { log: PathBuf },
    Fresh { log: Option<PathBuf>, previous: PathBuf },
}

pub(crate) fn read(input: &str) -> Option<CarryEvent> {
    Some(match serde_json::from_str(input).ok()? {
        Input::Compacted { log } => CarryEvent::Compacted { log },
        Input::Fresh { log, previous } => CarryEvent::Fresh { log, previous: Previous::Log(previous) },
    })
}

pub(crate) fn answer(brief: &str, notice: &str) -> String {
    json!({ "brief": brief, "notice": notice }).to_string()
}

/// By the installed file alone.
pub(crate) fn readiness(host: &dyn Host, extension: &Extension) -> Readiness {
    let text = host.text(&extension.folder.join(extension.file));
    // The first release's extension had only the guard.
    let carries = text.contains("\"--carry\"") && Extension::setting(&text, "CARRY") != Some(false);
    match Extension::setting::<String>(&text, "PROGRAM") {
        Some(program) if carries => Readiness::of_program(host, &program),
        _ => Readiness::NotSetUp,
    }
}
