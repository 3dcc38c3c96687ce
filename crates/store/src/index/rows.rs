//! What the index holds.

use std::path::PathBuf;

use jiff::Timestamp;
use transcript::{Address, Agent, Usage};

pub(super) const QUARTER_SECONDS: i64 = 900;

/// What is known about one log.
#[derive(Clone, Debug)]
pub struct IndexedLog {
    pub id: u64,
    pub path: PathBuf,
    pub agent: Agent,
    pub own_id: String,
    /// For a subagent, its parent's id.
    pub session: String,
    pub project: Option<String>,
    /// JSON that only the caller understands.
    pub digest: String,
}

impl IndexedLog {
    pub fn is_subagent(&self) -> bool {
        self.own_id != self.session
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FactKind {
    /// `name` is the model, and the target is that of the reply's first call.
    Request,
    Call,
    /// This and the next are saves: `name` is the source, and `usage.input` the tokens saved.
    EstimatedSave,
    LedgerSave,
    Compaction,
    /// `usage.input` is what a compaction took out of the context, which only the reply after it tells.
    Freed,
}

/// How a fact came into a log. Of equally full copies, the one with the earliest of these counts.
#[derive(Clone, Copy, Debug)]
pub enum Origin {
    Own,
    /// From outside the log's own context, so a subagent's log may have it as its own.
    Aside,
    /// Copied with another log's history.
    Inherited,
}

/// What a call goes to.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Target {
    pub tool: Option<String>,
    pub skill: Option<String>,
    pub server: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Fact {
    pub key: u64,
    pub kind: FactKind,
    pub at: Timestamp,
    pub origin: Origin,
    pub name: Option<String>,
    pub target: Target,
    pub usage: Usage,
    pub cost: Option<f64>,
    /// Whether more tokens were used than `usage` says.
    pub is_undercounted: bool,
    /// The record that gave it.
    pub bookmark: u64,
}

/// A text that can be searched for.
pub struct Text {
    pub address: Address,
    pub bookmark: u64,
    pub at: Timestamp,
    pub kind: &'static str,
    pub text: String,
}
