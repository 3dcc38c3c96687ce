//! Where a session's last epoch began, and what decides whether it gets a brief.

use anyhow::Result;
use logs::Adviser;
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
    pub compactions: u32,
    /// `None` before the first reply, and between a compaction and the next one.
    pub first_turn: Option<u32>,
    pub has_nudge: bool,
    /// How many turns came before the user's last prompt.
    pub prompt_turn: u32,
    pub has_brief: bool,
    pub is_carried_over: bool,
}

impl Question for LastEpochQuery {
    type Answer = LastEpoch;
    const ROUTE: &'static str = "/private/sessions/{agent}/{id}/epoch";

    /// It goes with a brief, which is worked out in process.
    fn needs(&self) -> Needs {
        self.0.needs_in_process()
    }

    fn answer(&self, context: &QueryContext<'_>) -> Result<LastEpoch> {
        context.detail(&self.0, |detail| {
            let summary = detail.fold().summary(&context.settings.rules);
            LastEpoch {
                is_carried_over: Adviser::new(context.settings).carries_over(&summary),
                prompt_turn: detail.prompt_turn(),
                has_brief: detail.fold().reader().facts().has_brief,
                session: summary.id,
                turns: summary.turns,
                compactions: summary.standing.compactions,
                first_turn: detail.fold().scorer().first_turn_of_epoch(),
                has_nudge: summary.standing.nudge.is_some(),
            }
        })
    }
}
