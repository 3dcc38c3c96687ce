//! The kinds of thing that a context holds.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Category {
    Startup,
    Instructions,
    Skills,
    Summary,
    Brief,
    User,
    Output,
    Thinking,
    ToolResults,
    Subagents,
    Injections,
    Images,
    Unattributed,
}
