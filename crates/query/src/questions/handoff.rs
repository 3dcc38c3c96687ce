//! A brief for starting afresh.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Needs, QueryContext, Question, Subject};

#[derive(Serialize, Deserialize)]
pub struct HandoffQuery {
    #[serde(flatten)]
    pub subject: Subject,
    /// The most that the brief may have, if that is less than usual.
    pub bytes: Option<usize>,
}

impl HandoffQuery {
    pub const MIN_BYTES: usize = brief::MIN_BYTES;
    pub const MAX_BYTES: usize = brief::MAX_BYTES;

    pub fn new(subject: Subject) -> Self {
        Self { subject, bytes: None }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Handoff {
    pub text: String,
}

impl Question for HandoffQuery {
    type Answer = Handoff;
    const ROUTE: &'static str = "/private/sessions/{agent}/{id}/handoff";

    /// An agent may be waiting, and must not wait for a stuck daemon.
    fn needs(&self) -> Needs {
        self.subject.needs_in_process()
    }

    fn answer(&self, context: &QueryContext<'_>) -> Result<Handoff> {
        let (log, max_bytes) = (context.log(&self.subject)?, self.bytes.unwrap_or(Self::MAX_BYTES));
        Ok(Handoff { text: context.details.brief(&log, context.settings, max_bytes)? })
    }
}
