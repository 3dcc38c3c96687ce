//! The little that a status line or a hook needs to know of one session, at every step of its agent.

use std::sync::Arc;

use anyhow::Result;
use logs::{Adviser, Overview, Session, Summary};
use nudge::{LastTurn, Message, Nudge};
use serde::{Deserialize, Serialize};

use crate::{Needs, QueryContext, Question, Refusal, Saved, Subject};

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct StatusLineQuery(pub Subject);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StatusLine {
    pub session: Session,
    /// In tokens.
    pub saved_by_agentgem: u64,
    pub saved_by_agents: u64,
}

impl Question for StatusLineQuery {
    type Answer = StatusLine;
    const ROUTE: &'static str = "/private/sessions/{agent}/{id}/status-line";

    fn needs(&self) -> Needs {
        Needs::Summary
    }

    fn answer(&self, context: &QueryContext<'_>) -> Result<StatusLine> {
        let session = Adviser::new(context.settings).session(&*summary(context, &self.0)?);
        let saved = Saved::of(context.overview(&self.0, Overview::savings)?, None, context.settings);
        Ok(StatusLine {
            session,
            saved_by_agentgem: saved.saved_by_agentgem.saved_tokens,
            saved_by_agents: saved.saved_by_agents.saved_tokens,
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct DueNudgeQuery(pub Subject);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind")]
#[expect(clippy::large_enum_variant, reason = "there is only ever one")]
pub enum DueNudge {
    NoOwnTurn,
    /// A turn for the hook to judge, and the nudge that it would show.
    Turn {
        turn: LastTurn,
        standing: Option<(Nudge, Message)>,
    },
}

impl Question for DueNudgeQuery {
    type Answer = DueNudge;
    const ROUTE: &'static str = "/private/sessions/{agent}/{id}/nudge";

    fn needs(&self) -> Needs {
        Needs::Summary
    }

    fn answer(&self, context: &QueryContext<'_>) -> Result<DueNudge> {
        let summary = summary(context, &self.0)?;
        let Some(turn) = LastTurn::of(&summary) else { return Ok(DueNudge::NoOwnTurn) };
        Ok(DueNudge::Turn { turn, standing: nudge::compose(&summary, context.settings) })
    }
}

/// The daemon has it at hand. A command goes on from the stored overview.
fn summary(context: &QueryContext<'_>, subject: &Subject) -> Result<Arc<Summary>> {
    if subject.own_log().is_some() {
        return context.overview(subject, |overview| Arc::new(overview.fold().summary(&context.settings.rules)));
    }
    let summary = context.tracker()?.fresh_summary(&context.log(subject)?);
    Ok(summary.ok_or_else(|| Refusal::NotFound("that log has not been read".into()))?)
}
