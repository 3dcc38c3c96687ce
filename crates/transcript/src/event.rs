//! The events that all agents' logs are turned into.

use std::borrow::Cow;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Address, Call, Loaded, Terms, Text, ToolResult};

/// Most turns of some agents have a little sealed thinking. This much of it makes a jump, which has to lead somewhere.
const LONG_SEALED_BYTES: usize = 4_000;
/// What a transcript shows in place of that.
pub const SEALED_THINKING: &str = "The model thought at length. The log has that only in encrypted form.";

#[derive(Clone, Debug, Serialize)]
pub struct Event<'a> {
    /// The reply that this is part of, or else the last one before it; 0 before the first.
    /// Codex logs a reply's parts before its size, so they may precede the [`Kind::Reply`] of their turn.
    pub turn: u32,
    /// Where a person finds this. Only what a transcript shows has an entry of its own.
    #[serde(skip_serializing_if = "Address::is_whole_turn")]
    pub address: Address,
    pub at: Option<Timestamp>,
    /// Whether this happened outside the session's own context: in a subagent, or in a summary request.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub aside: bool,
    /// What a later [`Kind::Replaced`] calls this; 0 if nothing can.
    #[serde(skip)]
    pub handle: u64,
    #[serde(flatten)]
    pub kind: Kind<'a>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Kind<'a> {
    /// What a person typed.
    Prompt {
        text: Text<'a>,
        images: u32,
    },
    /// A new turn, and the size of the prompt that was sent for it.
    Reply(Reply),
    /// The reported size of the last turn, which came too late to spare it an estimate.
    Measured {
        tokens: u64,
    },
    /// What a request cost. It may come again under the same key with fuller counts.
    Spend(Spend<'a>),
    Text {
        text: Text<'a>,
    },
    Thinking {
        text: Text<'a>,
        /// The length of the signed or encrypted form, which is often all that the log has.
        sealed_bytes: usize,
    },
    ToolCall(Call<'a>),
    /// A call that another tool made. Only that tool's result enters the context.
    NestedCall(Call<'a>),
    ToolResult(ToolResult<'a>),
    /// Text that the agent, not a person, put into the context.
    Injection(Injection<'a>),
    /// A message for the person, which the model does not see.
    Notice {
        text: Text<'a>,
    },
    Compaction {
        /// The same for every copy of this compaction, in any log. `None` for one that is known to be a copy.
        #[serde(skip)]
        key: Option<u64>,
        automatic: Option<bool>,
        tokens_before: Option<u64>,
    },
    /// An earlier event leaves the context, or stays with other content.
    Replaced {
        #[serde(skip)]
        target: u64,
        replacement: Option<Text<'a>>,
    },
    /// The conversation goes on from an earlier point, which before the first turn is in another log.
    Rewind,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Reply {
    /// The same for every copy of this reply, in any log.
    #[serde(skip)]
    pub key: u64,
    pub tokens: u64,
    pub cache_write: u64,
    pub cache_read: u64,
    /// Whether `tokens` comes from the length of the text, because the log has no usage.
    pub estimated: bool,
    /// Whether this was copied from earlier history, by a fork or a compaction.
    pub inherited: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Spend<'a> {
    #[serde(skip)]
    pub key: u64,
    /// The model that served the request.
    pub model: Cow<'a, str>,
    pub usage: Usage,
    #[serde(skip)]
    pub terms: Terms,
}

/// The tokens of one request. `input` is only the part that no cache was involved in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub input: u64,
    pub output: u64,
    pub cache_read: u64,
    pub cache_write: u64,
    /// The part of `cache_write` that is kept for an hour instead of five minutes.
    pub cache_write_1h: u64,
}

impl Usage {
    pub fn prompt(&self) -> u64 {
        self.input + self.cache_read + self.cache_write
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Injection<'a> {
    pub source: Source,
    pub label: Cow<'a, str>,
    pub text: Text<'a>,
    /// The parts of instructions that have names. They are told only at [`crate::Depth::Everything`].
    #[serde(skip)]
    pub loaded: Vec<Loaded>,
}

impl<'a> Injection<'a> {
    pub(crate) fn new(source: Source, label: impl Into<Cow<'a, str>>, text: Text<'a>) -> Self {
        Self { source, label: label.into(), text, loaded: Vec::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// The agent's own system prompt and tool schemas.
    Startup,
    /// Instruction files and listings of skills.
    Instructions,
    Skill,
    /// A subagent's report.
    Subagent,
    /// What a compaction or a change of branch left in place of history.
    Summary,
    /// A brief of ours, delivered or pasted.
    Brief,
    /// Reminders, hook output, attachments and the echo of a person's own commands.
    Reminder,
}

impl<'a> Kind<'a> {
    pub(crate) fn injection(source: Source, label: impl Into<Cow<'a, str>>, text: Text<'a>) -> Self {
        Self::Injection(Injection::new(source, label, text))
    }

    /// Whether a transcript has something to show for this.
    pub(crate) fn is_entry(&self) -> bool {
        match self {
            Self::Thinking { text, sealed_bytes } => text.size() > 0 || *sealed_bytes >= LONG_SEALED_BYTES,
            Self::Reply(_) | Self::Measured { .. } | Self::Spend(_) | Self::Replaced { .. } => false,
            _ => true,
        }
    }
}
