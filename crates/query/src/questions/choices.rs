//! What the console's filters have to offer.

use std::collections::HashSet;

use anyhow::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::filter::NONE;
use crate::{Needs, QueryContext, Question};

#[derive(Serialize, Deserialize)]
pub struct ChoicesQuery {}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Choices {
    /// The one that was worked in last comes first.
    pub projects: Vec<String>,
    /// When the first session began.
    #[ts(type = "string | null")]
    pub since: Option<Timestamp>,
}

impl Question for ChoicesQuery {
    type Answer = Choices;
    const ROUTE: &'static str = "/private/choices";

    fn needs(&self) -> Needs {
        Needs::Verdicts
    }

    fn answer(&self, context: &QueryContext<'_>) -> Result<Choices> {
        let (sessions, mut known) = (context.tracker()?.sessions(|_| true), HashSet::new());
        let projects = sessions.iter().map(|summary| summary.project.as_deref().unwrap_or(NONE));
        Ok(Choices {
            projects: projects.filter(|project| known.insert(*project)).map(str::to_owned).collect(),
            since: sessions.iter().map(|summary| summary.started).min(),
        })
    }
}
