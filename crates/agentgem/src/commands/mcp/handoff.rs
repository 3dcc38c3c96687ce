//! Whose brief an agent gets. It acts on what it is given, so it gets a choice rather than a guess.

use anyhow::Result;
use hygiene::LIVE_FOR;
use jiff::{SignedDuration, Timestamp};
use logs::Session;
use query::HandoffQuery;
use query::choice::{followed_by, is_fresh};

use super::list;
use super::reach::{Origin, Reach};
use crate::app::App;
use crate::commands::handoff::brief;
use crate::view;

/// A fresh session may follow any that was active this recently.
const WORKING_DAY: SignedDuration = SignedDuration::from_hours(12);

const NO_SESSION: &str = "This project has no session to take up.";
const NOT_CERTAIN: &str = "It is not certain which session is meant. Call `handoff` again with one of these ids as \
                           `session`, and ask the user if the request does not say which:";

pub(super) fn answer(app: &mut App, reach: &Reach, id: Option<String>, origin: &Origin) -> Result<String> {
    let (candidates, predecessor) =
        if id.is_some() { (vec![reach.session(app, id, origin)?], None) } else { candidates(app, reach, origin)? };
    let note = predecessor.map(|session| format!("\n{}", view::choice::predecessor(&session))).unwrap_or_default();
    Ok(match candidates.as_slice() {
        [] => NO_SESSION.to_owned(),
        [session] => brief(app, session, HandoffQuery::MAX_BYTES - note.len())?.text + &note,
        several => format!("{NOT_CERTAIN}\n{}", list::draw(several, None)),
    })
}

/// The sessions that a request without an id can mean, and the caller's predecessor if that is passed over.
fn candidates(app: &mut App, reach: &Reach, origin: &Origin) -> Result<(Vec<Session>, Option<Session>)> {
    let caller = reach.caller(app, origin)?;
    let (mut sessions, settings) = (reach.own_sessions(app)?, app.settings());
    // A client that does not say who calls has only just written to the caller's log.
    let presumed = || sessions.first().filter(|_| matches!(origin, Origin::Unknown)).cloned();
    let is_known = caller.is_some();
    let caller = caller.or_else(presumed);
    if let Some(caller) = &caller {
        let followed = followed_by(settings, caller.agent, caller.path.as_ref(), &sessions).cloned();
        if !is_fresh(caller, followed.is_some(), settings) {
            return Ok((if is_known { vec![caller.clone()] } else { active_within(LIVE_FOR, sessions) }, followed));
        }
        if let Some(followed) = followed {
            return Ok((vec![followed], None));
        }
    }
    sessions.retain(|session| session.turns > 0 && caller.as_ref().is_none_or(|own| own.path != session.path));
    Ok((if sessions.is_empty() { Vec::from_iter(caller) } else { active_within(WORKING_DAY, sessions) }, None))
}

/// All of `sessions` if none was active within `span`.
fn active_within(span: SignedDuration, mut sessions: Vec<Session>) -> Vec<Session> {
    let is_recent = |session: &Session| Timestamp::now().duration_since(session.last_active) < span;
    if sessions.iter().any(is_recent) {
        sessions.retain(is_recent);
    }
    sessions
}
