//! The size of the context, for a log whose gateway or local server reports no usage.

use serde::{Deserialize, Serialize};

use crate::{BYTES_PER_TOKEN, Kind, USUAL_IMAGE_TOKENS};

/// Where usage is reported, a reply without it was cut off. So many in a row mean that the reports have stopped.
const MAX_CUT_OFF_REPLIES: u32 = 2;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Estimate {
    /// Whether the last size of the present model was reported.
    is_measured: bool,
    replies_without_usage: u32,
    /// The last reported size, and the text since a reply first came without one.
    bytes: u64,
}

impl Estimate {
    pub(crate) fn observe(&mut self, kind: &Kind<'_>) {
        match kind {
            Kind::Reply(reply) if !reply.estimated => self.measure(reply.tokens),
            Kind::Measured { tokens } => self.measure(*tokens),
            Kind::Compaction { .. } => self.bytes = 0,
            // Sizing every text would slow down the logs that have no need of it.
            _ if self.is_measured && self.replies_without_usage == 0 => {}
            _ => self.bytes += kind.bytes(),
        }
    }

    fn measure(&mut self, tokens: u64) {
        *self = Self { is_measured: true, replies_without_usage: 0, bytes: tokens * BYTES_PER_TOKEN };
    }

    pub(crate) fn is_in_use(&self) -> bool {
        !self.is_measured
    }

    /// The size for a reply that has none, or `None` if it is taken to be cut off and so no turn.
    pub(crate) fn for_reply(&mut self, is_other_model: bool) -> Option<u64> {
        self.replies_without_usage = self.replies_without_usage.saturating_add(1);
        self.is_measured &= !is_other_model && self.replies_without_usage <= MAX_CUT_OFF_REPLIES;
        self.is_in_use().then(|| (self.bytes / BYTES_PER_TOKEN).max(1))
    }
}

impl Kind<'_> {
    /// About how much it adds to the context.
    pub fn bytes(&self) -> u64 {
        let (text, images) = match self {
            Self::Prompt { text, images } => (text, *images),
            Self::ToolResult(result) => (&result.text, result.images),
            Self::Text { text } | Self::Thinking { text, .. } => (text, 0),
            Self::ToolCall(call) => (&call.input, 0),
            Self::Injection(injection) => (&injection.text, 0),
            _ => return 0,
        };
        text.size() as u64 + u64::from(images) * USUAL_IMAGE_TOKENS * BYTES_PER_TOKEN
    }
}
