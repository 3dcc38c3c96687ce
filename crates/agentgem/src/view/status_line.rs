//! The line that an agent shows under its prompt.

use hygiene::{Verdict, short};
use query::StatusLine;

use super::gauge;
use super::style::{self, DIM, Paint};

/// `None` stands for a session with no reply yet.
pub(crate) fn draw(line: Option<&StatusLine>) -> String {
    let text =
        line.map_or_else(|| format!("{} {}", style::verdict(Verdict::Bounded), "new session".paint(DIM)), figures);
    // The output is a pipe, but the agent shows its colours.
    let is_plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    if is_plain { anstream::adapter::strip_str(&text).to_string() } else { text }
}

fn figures(StatusLine { session, saved_by_agentgem, saved_by_agents }: &StatusLine) -> String {
    let (verdict, context) = (style::verdict(session.now.verdict), &session.context);
    let size = match context.tokens {
        Some(_) => format!("{verdict} {} of {}", gauge::fill(session, 8), short(context.limit)),
        None => format!("{verdict} {}", "just compacted".paint(DIM)),
    };
    let saved = |tokens: u64, whom: &str| (tokens > 0).then(|| format!("~{} saved by {whom}", short(tokens)));
    let (ours, theirs) = (saved(*saved_by_agentgem, "agentgem"), saved(*saved_by_agents, "your agents"));
    [Some(size), context.distance_to_limit(), ours, theirs]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(&" · ".paint(DIM))
}
