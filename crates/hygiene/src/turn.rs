//! One turn as the scorer saw it: its size, its score and what made it grow.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use transcript::Address;
use ts_rs::TS;

use crate::window::total;
use crate::{Category, Item, Verdict};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Point {
    pub turn: u32,
    #[ts(type = "string | null")]
    pub at: Option<Timestamp>,
    pub tokens: u64,
    pub limit: u64,
    pub score: u32,
    pub verdict: Verdict,
    pub turns_left: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Cause {
    Tool,
    Skill,
    Subagent,
    Injection,
    User,
    Model,
}

impl std::fmt::Display for Cause {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(formatter)
    }
}

impl Cause {
    fn of(item: &Item) -> Self {
        match item.category {
            Category::Images if item.label == "pasted image" => Self::User,
            Category::ToolResults | Category::Images => Self::Tool,
            Category::Skills => Self::Skill,
            Category::Subagents => Self::Subagent,
            Category::User => Self::User,
            Category::Output | Category::Thinking => Self::Model,
            _ => Self::Injection,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Growth {
    pub(crate) tokens: u64,
    pub(crate) cause: Cause,
    pub(crate) label: String,
    pub(crate) address: Address,
}

impl Growth {
    /// The cause whose pieces weigh most together, named after its largest piece.
    pub(crate) fn explain(turn: u32, tokens: u64, pieces: &[Item]) -> Self {
        // Below this share, what the log shows is beside the point.
        const LEAST_EXPLAINED: u64 = 20;
        let weight =
            |cause| pieces.iter().filter(|piece| Cause::of(piece) == cause).map(|piece| piece.tokens).sum::<u64>();
        let Some(main) = pieces.iter().max_by_key(|piece| (weight(Cause::of(piece)), piece.tokens)) else {
            return Self {
                tokens,
                cause: Cause::Injection,
                label: "not in the log".into(),
                address: Address::of_turn(turn),
            };
        };
        let label = match main.category {
            _ if !main.label.is_empty() => &main.label,
            Category::Thinking => "thinking",
            _ => "reply",
        };
        let doubt = if total(pieces) * LEAST_EXPLAINED < tokens { " (most of it is not in the log)" } else { "" };
        // Parallel calls can share a jump, and the reader must not take the largest for all of it.
        let others = pieces.iter().filter(|piece| Cause::of(piece) == Cause::of(main)).count() - 1;
        let company =
            if main.tokens * 2 < weight(Cause::of(main)) { format!(" and {others} more") } else { String::new() };
        Self { tokens, cause: Cause::of(main), label: format!("{label}{company}{doubt}"), address: main.address }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct TurnSummary {
    pub(crate) point: Point,
    pub(crate) begins_epoch: bool,
    pub(crate) is_nudge: bool,
    pub(crate) follows_prompt: bool,
    pub(crate) area: Option<String>,
    pub(crate) growth: Option<Growth>,
}
