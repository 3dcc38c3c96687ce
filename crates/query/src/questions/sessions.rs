//! The history and the leaderboard.

use std::sync::Arc;

use anyhow::Result;
use logs::{Adviser, Session, Summary};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Filter, Needs, QueryContext, Question};

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Sessions {
    /// How many match, whatever the limit.
    pub total: usize,
    pub sessions: Vec<Session>,
}

/// Newest first.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct SessionsQuery(pub Filter);

impl Question for SessionsQuery {
    type Answer = Sessions;
    const ROUTE: &'static str = "/v1/sessions";

    fn needs(&self) -> Needs {
        Needs::Verdicts
    }

    fn answer(&self, context: &QueryContext<'_>) -> Result<Sessions> {
        Ok(Sessions::listing(self.0.sessions(context.tracker()?), &self.0, context))
    }
}

/// Worst first.
#[derive(Serialize, Deserialize)]
pub struct LeaderboardQuery {
    #[serde(default)]
    pub sort: Sort,
    #[serde(flatten)]
    pub filter: Filter,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sort {
    #[default]
    Score,
    Drift,
}

impl Question for LeaderboardQuery {
    type Answer = Sessions;
    const ROUTE: &'static str = "/v1/hygiene";

    fn needs(&self) -> Needs {
        Needs::Verdicts
    }

    fn answer(&self, context: &QueryContext<'_>) -> Result<Sessions> {
        let mut ranked = self.filter.sessions(context.tracker()?);
        ranked.retain(|summary| summary.turns > 0);
        ranked.sort_by_key(|summary| {
            let (score, drift) = (summary.standing.worst.score, summary.standing.drift_score);
            match self.sort {
                Sort::Score => (score, drift),
                Sort::Drift => (drift, score),
            }
        });
        Ok(Sessions::listing(ranked, &self.filter, context))
    }
}

impl Sessions {
    fn listing(summaries: Vec<Arc<Summary>>, filter: &Filter, context: &QueryContext<'_>) -> Self {
        let adviser = Adviser::new(context.settings);
        Self {
            total: summaries.len(),
            sessions: filter.cut(summaries).iter().map(|summary| adviser.session(summary)).collect(),
        }
    }
}
