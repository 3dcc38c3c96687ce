//! What a session's client is doing.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Activity {
    Working,
    #[default]
    AwaitsPrompt,
    AwaitsAnswer,
    AwaitsPermission,
    Ended,
}

/// As far as a log tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoggedActivity {
    pub activity: Activity,
    /// When the log last said anything of it.
    pub at: Option<Timestamp>,
}
