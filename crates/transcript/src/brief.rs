//! Finds a brief of ours that was put into a conversation.

use crate::{Injection, Source};

/// How a brief's first line begins.
pub const BRIEF_OPENING: &str = "# agentgem brief of ";
/// Its last line. Every quoted line has a mark before it, so none can pass for this one.
pub const BRIEF_CLOSING: &str = "# End of the agentgem brief";

/// How its second line begins. Someone who only mentions the first has pasted no brief.
pub const BRIEF_SOURCE: &str = "Quoted from its log";
/// Enough of a text to tell whether it begins with a brief.
pub(crate) const HEAD_BYTES: usize = 300;

pub(crate) fn begins_with_brief(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with(BRIEF_OPENING) && text[..text.floor_char_boundary(HEAD_BYTES)].contains(BRIEF_SOURCE)
}

/// The brief that `text` begins with, and what follows it.
pub fn leading_brief(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    begins_with_brief(text).then(|| {
        let begins_line = |&at: &usize| text[..at].trim_end_matches([' ', '\t']).ends_with(['\n', '\r']);
        let closing = text.match_indices(BRIEF_CLOSING).map(|(at, _)| at).find(begins_line);
        text.split_at(closing.map_or_else(|| end_of_quotes(text), |at| at + BRIEF_CLOSING.len()))
    })
}

/// A brief that has lost its last line ends with the last marked one. Only a label stands between two of those.
fn end_of_quotes(brief: &str) -> usize {
    let (mut end, mut offset, mut unmarked) = (None, 0, 0);
    for line in brief.split_inclusive('\n') {
        offset += line.len();
        if ["> ", "~ ", "| ", "- ", "## ", "("].iter().any(|mark| line.trim_start().starts_with(mark)) {
            (end, unmarked) = (Some(offset), 0);
        } else if end.is_some() && !line.trim().is_empty() {
            unmarked += 1;
            if unmarked > 1 {
                break;
            }
        }
    }
    end.unwrap_or(brief.len())
}

pub(crate) fn injection(brief: &str) -> Injection<'static> {
    Injection::new(Source::Brief, "agentgem brief", brief.to_owned().into())
}
