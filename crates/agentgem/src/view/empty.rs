//! What is said where a list is empty or cut short.

use query::Filter;
use settings::Settings;

use super::style::{self, DIM, Paint};

/// Says where we looked for logs.
pub(crate) fn nowhere(settings: &Settings) -> String {
    let mut text = "No sessions found. Looked in:\n".to_owned();
    for root in &settings.roots {
        let note = if root.path.is_dir() { "" } else { " (no such folder)" };
        text += &format!("  {:<8} {}{}\n", root.agent, style::safe(&root.path.to_string_lossy()), note.paint(DIM));
    }
    let config = style::safe(&settings.folders.config_file().to_string_lossy());
    if settings.forgotten_version != 0 {
        text += "Logs that `agentgem forget` has taken out do not count.\n";
    }
    text + &format!("If your logs are elsewhere, name their folder under [roots] in {config}.\n")
}

/// Explains an empty list.
pub(crate) fn nothing(filter: &Filter, settings: &Settings) -> String {
    if filter.narrows() {
        "Nothing matches. Try without --agent, --project, --since or --until.\n".to_owned()
    } else {
        nowhere(settings)
    }
}

/// Says that a list was cut short, if it was.
pub(crate) fn more(shown: usize, total: usize) -> String {
    if shown < total { format!("{shown} of {total}; --limit 0 shows all.").paint(DIM) + "\n" } else { String::new() }
}
