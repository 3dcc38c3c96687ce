//! Where a session's last epoch began, and whether it earned a nudge.

use anyhow::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Needs, QueryContext, Question, Subject};

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct LastEpochQuery(pub Subject);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LastEpoch {
    pub session: String,
    /// Those of the whole session.
    pub turns: u32,
    /// `None` before the first reply, and between a compaction and the next one.
    pub start: Option<EpochStart>,
    pub has_nudge: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct EpochStart {
    pub turn: u32,
    pub at: Option<Timestamp>,
}

impl Question for LastEpochQuery {
    type Answer = LastEpoch;
    const ROUTE: &'static str = "/private/sessions/{agent}/{id}/epoch";

    /// It goes with a brief, which is worked out in process.
    fn needs(&self) -> Needs {
        self.0.needs_in_process()
    }

    fn answer(&self, context: &QueryContext<'_>) -> Result<LastEpoch> {
        let rules = &context.settings.rules;
        context.detail(&self.0, |detail| {
            let (summary, timeline) = (detail.fold().summary(rules), detail.timeline(rules));
            let first = timeline.curve.iter().rfind(|point| Some(&point.turn) == timeline.epochs.last());
            let first = first.filter(|_| summary.standing.context.tokens.is_some());
            LastEpoch {
                session: summary.id,
                turns: summary.turns,
                start: first.map(|point| EpochStart { turn: point.turn, at: point.at }),
                has_nudge: summary.standing.nudge.is_some(),
            }
        })
    }
}
