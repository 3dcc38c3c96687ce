//! The width of the terminal, and text that fits it.

use transcript::Address;

use super::style::{self, Paint};

const WIDTH_WHEN_UNKNOWN: usize = 120;
const NARROWEST: usize = 40;
/// Prose is hard to read in longer lines.
const WIDEST_PROSE: usize = 110;

/// `None` if the output goes to a file or a pipe.
pub(super) fn known_width() -> Option<usize> {
    true_width().map(|width| width.max(NARROWEST))
}

/// As [`known_width`], for a view that fits any.
pub(super) fn true_width() -> Option<usize> {
    let measured = || terminal_size::terminal_size_of(std::io::stdout()).map(|(width, _)| usize::from(width.0));
    let chosen = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse::<u16>().ok()).map(usize::from);
    chosen.or_else(measured)
}

pub(crate) fn width() -> usize {
    known_width().unwrap_or(WIDTH_WHEN_UNKNOWN)
}

/// Wraps `text` to the terminal, with `lead` before its first line and the others indented to match.
pub(crate) fn paragraph(lead: &str, text: &str) -> String {
    let indent = " ".repeat(style::visible_width(lead));
    let options = textwrap::Options::new(true_width().unwrap_or(WIDEST_PROSE).clamp(NARROWEST / 2, WIDEST_PROSE))
        .initial_indent(lead)
        .subsequent_indent(&indent);
    textwrap::fill(text, options.word_splitter(textwrap::WordSplitter::NoHyphenation).break_words(false)) + "\n"
}

pub(crate) fn heading(text: &str) -> String {
    format!("\n{}\n", text.paint(style::STRONG))
}

/// The command that follows an address. It stays on one line, to be copied.
pub(super) fn how_to_read(indent: &str, session: &str, address: Address) -> String {
    format!("{indent}{}\n", command_for(session, address).paint(style::DIM))
}

/// The same for the `words` of a search.
pub(super) fn how_to_find(session: &str, address: Address, words: &str) -> String {
    format!("{} --find {}", command_for(session, address), quoted(words.trim())).paint(style::DIM) + "\n"
}

fn command_for(session: &str, address: Address) -> String {
    format!("To read one: agentgem show {} --turn {address}", quoted(logs::short_id(session)))
}

/// As one word of a shell.
pub(super) fn quoted(text: &str) -> String {
    shlex::try_quote(&style::safe(text)).unwrap_or_default().into_owned()
}
