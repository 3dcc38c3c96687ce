//! Every question that a frontend can ask, written once. The daemon answers over its socket;
//! a command with no daemon runs the same code in its own process.

mod filter;
mod report;
mod sessions;
mod status;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use store::nudges::NudgeLog;
use transcript::Agent;

pub use self::filter::{Filter, Since, Sort};
pub use self::report::Report;
pub use self::sessions::Sessions;
pub use self::status::{DaemonStatus, Reading, RootStatus, Status};
use crate::config::Settings;
use crate::nudge::{Delivery, deliveries};
use crate::tracker::Tracker;

/// Any JSON that we offer to programs.
#[derive(Serialize)]
pub struct Document<T> {
    schema: u32,
    #[serde(flatten)]
    body: T,
}

impl<T> Document<T> {
    pub fn new(body: T) -> Self {
        Self { schema: 1, body }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Query {
    Status,
    Sessions(Filter),
    Hygiene(Filter),
    Report { agent: Agent, id: String },
}

/// A question that has no answer, as opposed to one that we failed to answer.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("{0}")]
    NotFound(String),
    #[error("{0}")]
    BadRequest(String),
}

impl Query {
    pub(crate) fn route(&self) -> String {
        match self {
            Self::Status => "/v1/status".to_owned(),
            Self::Sessions(filter) => format!("/v1/sessions?{}", filter.encode()),
            Self::Hygiene(filter) => format!("/v1/hygiene?{}", filter.encode()),
            Self::Report { agent, id } => format!("/v1/sessions/{agent}/{}", filter::encode_segment(id)),
        }
    }

    pub fn parse(path: &str, parameters: &str) -> Result<Self, Refusal> {
        let filter = || Filter::decode(parameters);
        let segments: Vec<&str> = path.trim_matches('/').split('/').collect();
        Ok(match segments[..] {
            ["v1", "status"] => Self::Status,
            ["v1", "sessions"] => Self::Sessions(filter()?),
            ["v1", "hygiene"] => Self::Hygiene(filter()?),
            ["v1", "sessions", agent, id] => {
                Self::Report { agent: agent.parse().map_err(Refusal::NotFound)?, id: filter::decode_segment(id) }
            }
            _ => return Err(Refusal::NotFound(format!("there is no route {path}"))),
        })
    }

    /// The answer as a JSON document, from what `tracker` knows now.
    pub(crate) fn answer(&self, tracker: &Tracker, daemon: impl FnOnce() -> DaemonStatus) -> Result<String> {
        fn json(body: impl Serialize) -> Result<String> {
            Ok(serde_json::to_string(&Document::new(body))?)
        }
        match self {
            Self::Status => json(Status::gather(tracker, daemon())),
            Self::Sessions(filter) => json(Sessions::history(tracker, filter)),
            Self::Hygiene(filter) => json(Sessions::leaderboard(tracker, filter)),
            Self::Report { agent, id } => {
                json(Report::read(sessions::find(tracker, *agent, id)?, &tracker.settings())?)
            }
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Nudges {
    pub nudges: Vec<Delivery>,
}

impl Nudges {
    /// Newest first. The record is a plain file, so this needs neither the daemon nor a cache.
    pub fn read(settings: &Settings, filter: &Filter) -> Result<Self> {
        let log = NudgeLog::new(&settings.folders.data);
        let entries = log.read().map_err(|error| anyhow::anyhow!("cannot read {}: {error}", log.path().display()))?;
        let matcher = filter.matcher(settings);
        let mut nudges = deliveries(entries);
        nudges.retain(|delivery| matcher.admits(delivery.nudge.agent, delivery.nudge.project.as_deref(), delivery.at));
        Ok(Self { nudges: filter.cut(nudges) })
    }
}
