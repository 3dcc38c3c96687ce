//! One session in full.

use analysis::process::Process;
use anyhow::Result;
use hygiene::Timeline;
use logs::Session;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Needs, QueryContext, Question, Subject};

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Report {
    #[serde(flatten)]
    pub session: Session,
    #[serde(flatten)]
    pub timeline: Timeline,
    pub process: Process,
    pub skipped_lines: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct ReportQuery(pub Subject);

impl Question for ReportQuery {
    type Answer = Report;
    const ROUTE: &'static str = "/v1/sessions/{agent}/{id}";

    fn needs(&self) -> Needs {
        self.0.needs_for_detail()
    }

    fn answer(&self, context: &QueryContext<'_>) -> Result<Report> {
        let rules = &context.settings.rules;
        context.detail(&self.0, |detail| Report {
            session: detail.fold().session(context.settings),
            timeline: detail.timeline(rules),
            process: detail.process(),
            skipped_lines: detail.fold().reader().skipped_lines(),
        })
    }
}
