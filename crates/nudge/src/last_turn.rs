//! A session's last turn, as far as it decides on a nudge.

use hygiene::{HeavyStretch, TurnId, Verdict};
use jiff::Timestamp;
use logs::Summary;
use serde::{Deserialize, Serialize};
use transcript::{Agent, hash};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LastTurn {
    pub(crate) agent: Agent,
    /// The [`session_hash`].
    pub(crate) session: u64,
    /// The key of the session's first turn.
    pub(crate) origin: u64,
    pub(crate) number: u32,
    pub(crate) id: TurnId,
    /// As the log has it, so it orders the turns of one log and says nothing of their age.
    pub(crate) at: Option<Timestamp>,
    pub(crate) last_active: Timestamp,
    /// As the session stands, which after a compaction is bounded.
    pub(crate) verdict: Verdict,
    pub(crate) stretch: Option<Box<HeavyStretch>>,
}

impl LastTurn {
    /// `None` if there is no turn, or the log says that the last is a copy.
    pub fn of(summary: &Summary) -> Option<Self> {
        let standing = &summary.standing;
        // A subagent's turns are judged too, as bounded: in gptme only a file beside its log tells it from a session.
        let stretch = standing.nudge.clone().filter(|_| summary.is_session());
        Some(Self {
            agent: summary.log.agent,
            session: session_hash(summary.log.agent, &summary.id),
            origin: standing.first_turn_key,
            number: summary.turns,
            id: standing.own_last_turn?,
            at: standing.last_turn_at,
            last_active: summary.last_active,
            verdict: if stretch.is_some() { standing.now.verdict } else { Verdict::Bounded },
            stretch,
        })
    }
}

pub(crate) fn session_hash(agent: Agent, id: &str) -> u64 {
    hash(format!("{agent} {id}"))
}
