//! Says which session a command took, where it could have been another.

use query::choice::{Choice, Reason};

use super::{sessions, style};

const MAX_OTHERS: usize = 5;

/// Empty if no other session is live.
pub(crate) fn draw(Choice { session, reason, others }: &Choice) -> String {
    if others.is_empty() {
        return String::new();
    }
    let why = match reason {
        Reason::Caller => "the one that runs this command",
        Reason::Followed => "the one that this fresh session follows",
        Reason::LastMuted => "the one last muted",
        Reason::LastNudged => "the one last nudged",
        Reason::Newest => "the newest",
    };
    let shown = &others[..others.len().min(MAX_OTHERS)];
    let rest =
        if shown.len() < others.len() { format!("and {} more\n", others.len() - shown.len()) } else { String::new() };
    let id = style::safe(session.short_id());
    format!("note: took session {id}, {why}. To take another live one, name it:\n{}{rest}", sessions::history(shown))
}
