//! What a tool has returned.

use std::borrow::Cow;

use serde::Serialize;

use crate::Text;

#[derive(Clone, Debug, Default, Serialize)]
pub struct ToolResult<'a> {
    pub call_id: Cow<'a, str>,
    pub text: Text<'a>,
    /// How many bytes of `text` are the agent's own heading, such as the command once more.
    #[serde(skip)]
    pub heading_bytes: usize,
    pub images: u32,
    /// From the images' dimensions, where the log has them.
    #[serde(skip)]
    pub image_tokens: Option<u64>,
    pub failed: bool,
    pub exit_code: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shortened: Option<Shortening>,
    #[serde(skip)]
    pub meaning: Option<Meaning>,
}

/// What a result says beyond its text, where the agent itself wrote that and no tool could have.
#[derive(Clone, Debug)]
pub enum Meaning {
    /// The work goes on in the background. Later calls and reports name it by this id.
    Started(String),
    /// The user's own words, given in refusing the call or in answer to its questions.
    UserSaid(String),
    PlanApproved {
        plan: String,
        file: Option<String>,
    },
    /// The number that a new to-do was given.
    TodoAdded(usize),
}

/// The agent cut this output down before the model saw it.
#[derive(Clone, Debug, Serialize)]
pub struct Shortening {
    pub source: String,
    pub saved_tokens: u64,
}

impl Shortening {
    /// From sizes in bytes, at the four bytes a token that the agents use themselves. `None` if nothing was saved.
    pub fn from_bytes(source: &str, original: u64, kept: u64) -> Option<Self> {
        let saved_tokens = original.saturating_sub(kept) / crate::BYTES_PER_TOKEN;
        (saved_tokens > 0).then(|| Self { source: source.to_owned(), saved_tokens })
    }
}
