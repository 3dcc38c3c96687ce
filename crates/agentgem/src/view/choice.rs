//! Says which session a command took, where it could have been another.

use logs::Session;
use query::choice::{Choice, Reason};

use super::{sessions, style};

const MAX_OTHERS: usize = 5;

pub(crate) fn draw(choice: &Choice) -> String {
    taken(choice) + &choice.predecessor.as_ref().map(predecessor).unwrap_or_default()
}

/// For a caller that has got its own brief, and may have wanted that of `session`.
pub(crate) fn predecessor(session: &Session) -> String {
    let id = style::safe(session.short_id());
    format!("note: this is the brief of your own session. It follows session {id}; name that one to get its brief.\n")
}

/// Empty if the choice is obvious and no other session is live.
fn taken(Choice { session, reason, is_obvious, others, .. }: &Choice) -> String {
    if *is_obvious && others.is_empty() {
        return String::new();
    }
    let why = match reason {
        Reason::Caller => "the one that runs this command",
        Reason::Followed => "the one that this fresh session follows",
        Reason::LastMuted => "the one last muted",
        Reason::LastNudged => "the one last nudged",
        Reason::Newest if *is_obvious => "the newest",
        Reason::Newest => "the newest with work to hand over",
    };
    let took = format!("note: took session {}, {why}.", style::safe(session.short_id()));
    if others.is_empty() {
        return format!("{took} To take another, name it.\n");
    }
    let shown = &others[..others.len().min(MAX_OTHERS)];
    let rest =
        if shown.len() < others.len() { format!("and {} more\n", others.len() - shown.len()) } else { String::new() };
    format!("{took} To take another recent one, name it:\n{}{rest}", sessions::history(shown))
}
