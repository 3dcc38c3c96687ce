//! Draws answers for a terminal. Text from a log goes through [`style::safe`] before it gets there.

mod chart;
pub(crate) mod context;
pub(crate) mod doctor;
pub(crate) mod gauge;
pub(crate) mod insights;
pub(crate) mod map;
pub(crate) mod nudges;
pub(crate) mod pager;
pub(crate) mod progress;
pub(crate) mod report;
pub(crate) mod savings;
pub(crate) mod scorecard;
pub(crate) mod search;
pub(crate) mod sessions;
pub(crate) mod status;
pub(crate) mod style;
pub(crate) mod table;
pub(crate) mod transcript;
pub(crate) mod usage;
pub(crate) mod words;

use daemon::config::Settings;
use daemon::query::Filter;

use self::style::{DIM, Paint};

const WIDTH_WHEN_UNKNOWN: usize = 120;
const NARROWEST: usize = 40;
/// Prose is hard to read in longer lines.
const WIDEST_PROSE: usize = 110;

/// `None` if the output goes to a file or a pipe.
fn known_width() -> Option<usize> {
    let measured = || terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| usize::from(width.0));
    let chosen = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse::<u16>().ok()).map(usize::from);
    chosen.or_else(measured).map(|width| width.max(NARROWEST))
}

pub(crate) fn width() -> usize {
    known_width().unwrap_or(WIDTH_WHEN_UNKNOWN)
}

/// Wraps `text` to the terminal, with `lead` before its first line and the others indented to match.
pub(crate) fn paragraph(lead: &str, text: &str) -> String {
    let indent = " ".repeat(style::visible_width(lead));
    let options = textwrap::Options::new(width().min(WIDEST_PROSE)).initial_indent(lead).subsequent_indent(&indent);
    textwrap::fill(text, options.word_splitter(textwrap::WordSplitter::NoHyphenation).break_words(false)) + "\n"
}

pub(crate) fn heading(text: &str) -> String {
    format!("\n{}\n", text.paint(style::STRONG))
}

/// Says where we looked for logs.
pub(crate) fn nowhere(settings: &Settings) -> String {
    let mut text = "No sessions found. Looked in:\n".to_owned();
    for root in &settings.roots {
        let note = if root.path.is_dir() { "" } else { " (no such folder)" };
        text += &format!("  {:<7} {}{}\n", root.agent, style::safe(&root.path.to_string_lossy()), note.paint(DIM));
    }
    let config = style::safe(&settings.folders.config_file().to_string_lossy());
    text + &format!("If your logs are elsewhere, name their folder under [roots] in {config}.\n")
}

/// Explains an empty list.
pub(crate) fn nothing(filter: &Filter, settings: &Settings) -> String {
    if filter.narrows() {
        "Nothing matches. Try without --agent, --project or --since.\n".to_owned()
    } else {
        nowhere(settings)
    }
}

/// Says that a list was cut short, if it was.
pub(crate) fn more(shown: usize, total: usize) -> String {
    if shown < total { format!("{shown} of {total}; --limit 0 shows all.").paint(DIM) + "\n" } else { String::new() }
}
