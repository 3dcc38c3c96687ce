//! The sessions that are open now, those that need the user most first.

use anyhow::Result;
use catalog::Tracker;
use jiff::Timestamp;
use logs::{Adviser, Session, WaitingFor};
use serde::{Deserialize, Serialize};

use crate::{Filter, Needs, QueryContext, Question, Sessions};

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct OpenQuery(pub Filter);

impl Question for OpenQuery {
    type Answer = Sessions;
    const ROUTE: &'static str = "/private/open";

    fn needs(&self) -> Needs {
        Needs::Verdicts
    }

    fn answer(&self, context: &QueryContext<'_>) -> Result<Sessions> {
        let sessions = open_sessions(context.tracker()?, &self.0);
        Ok(Sessions { total: sessions.len(), sessions })
    }
}

/// The worst come first. Among equals, one that is held up precedes one that is done, and that one that works.
pub(super) fn open_sessions(tracker: &Tracker, filter: &Filter) -> Vec<Session> {
    let (now, settings) = (Timestamp::now(), tracker.settings());
    let (adviser, matcher) = (Adviser::new(&settings), filter.matcher(&settings));
    let recent = tracker.sessions(|summary| summary.may_be_open(now) && matcher.admits_session(summary));
    let listed = recent.iter().filter(|summary| adviser.presence(summary).is_listed);
    let mut sessions: Vec<_> = listed.map(|summary| adviser.session(summary)).collect();
    let urgency = |session: &Session| {
        let is_held_up = session.waiting_for > Some(WaitingFor::Prompt);
        (session.now.verdict, is_held_up, session.waiting_for.is_some())
    };
    let fill = |session: &Session| session.context.fill().unwrap_or_default();
    sessions.sort_by(|a, b| urgency(b).cmp(&urgency(a)).then(fill(b).total_cmp(&fill(a))));
    sessions
}
