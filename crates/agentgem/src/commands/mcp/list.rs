//! Sessions as a model is told of them: a line each, with the whole id.

use hygiene::counted;
use logs::Session;

use crate::view::{sessions, style, words};

pub(super) fn draw(listed: &[Session], own: Option<&Session>) -> String {
    let line = |session: &Session| {
        let Session { id, agent, turns, last_active, title, now, .. } = session;
        let mark = if own.is_some_and(|own| own.path == session.path) { " (this session)" } else { "" };
        let (place, turns, active) = (sessions::place(session), counted(*turns, "turn"), words::ago(*last_active));
        let (verdict, title) = (now.verdict, title.as_deref().unwrap_or("no title"));
        style::safe(&format!("{id}{mark}: {agent} in {place}, {turns}, {verdict}, active {active}: {title}")) + "\n"
    };
    listed.iter().map(line).collect()
}
