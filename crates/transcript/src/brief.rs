//! Finds a brief of ours that was put into a conversation.

use crate::{Injection, Source};

/// How a brief's first line begins.
pub const BRIEF_OPENING: &str = "# agentgem brief of ";
/// Its last line. Every quoted line has a mark before it, so none can pass for this one.
pub const BRIEF_CLOSING: &str = "# End of the agentgem brief";

/// The brief that `text` begins with, and what follows it. A brief that has lost its end takes all.
pub fn leading_brief(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    text.starts_with(BRIEF_OPENING).then(|| {
        let begins_line = |&at: &usize| text[..at].trim_end_matches([' ', '\t']).ends_with(['\n', '\r']);
        let closing = text.match_indices(BRIEF_CLOSING).map(|(at, _)| at).find(begins_line);
        text.split_at(closing.map_or(text.len(), |at| at + BRIEF_CLOSING.len()))
    })
}

pub(crate) fn injection(brief: &str) -> Injection<'static> {
    Injection { source: Source::Brief, label: "agentgem brief".into(), text: brief.to_owned().into() }
}
