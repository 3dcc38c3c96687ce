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

impl Category {
    pub const ALL: [Self; 13] = [
        Self::Startup,
        Self::Instructions,
        Self::Skills,
        Self::Summary,
        Self::Brief,
        Self::User,
        Self::Output,
        Self::Thinking,
        Self::ToolResults,
        Self::Subagents,
        Self::Injections,
        Self::Images,
        Self::Unattributed,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::Startup => "Start-up prompt and tools",
            Self::Instructions => "Instructions",
            Self::Skills => "Skills",
            Self::Summary => "Summary of earlier turns",
            Self::Brief => "Brief from agentgem",
            Self::User => "Your prompts",
            Self::Output => "Model output",
            Self::Thinking => "Thinking",
            Self::ToolResults => "Tool results",
            Self::Subagents => "Subagent results",
            Self::Injections => "Injections",
            Self::Images => "Images",
            Self::Unattributed => "Unattributed",
        }
    }
}
