//! A tool result that is in the context, and an edit of it.

use transcript::{Action, Call, Event, ToolResult, USUAL_IMAGE_TOKENS};

use crate::asked::{self, Asked};
use crate::{GAP_SIZE, Kept, NOTE_SIZE, noted_ids};

/// What a call tells about its result.
#[derive(Clone, Debug, Default)]
pub struct Purpose {
    /// `shell`, `mcp`, or else the tool's name.
    pub source: String,
    /// The command, or else the tool and its subject.
    pub call: String,
    pub(super) is_reading: bool,
    pub(super) is_left_alone: bool,
    asks_for_diff: bool,
}

impl Purpose {
    pub(super) fn of(call: &Call<'_>) -> Self {
        let (source, text) = match &call.action {
            Action::Shell { command, .. } => ("shell", command.decode().into_owned()),
            Action::Mcp { .. } => ("mcp", call.tool.to_string()),
            _ => (&*call.tool, call.label(None)),
        };
        let asked = asked::to_see(&text);
        let is_recall =
            asked == Some(Asked::Recall) || matches!(call.tool.rsplit("__").next(), Some("recall" | "agentgem_recall"));
        Self {
            source: source.to_owned(),
            call: text,
            is_reading: matches!(call.action, Action::Delegate { .. })
                || call.touches(None).iter().any(|touch| touch.read.is_some()),
            asks_for_diff: asked == Some(Asked::Diff),
            is_left_alone: is_recall
                || matches!(
                    call.action,
                    Action::Write { .. } | Action::Edit { .. } | Action::Patch(_) | Action::Skill(_)
                ),
        }
    }
}

#[derive(Clone, Debug)]
pub struct ContextOutput {
    pub call_id: String,
    /// The [`Event::entry`] of the result.
    pub handle: u64,
    pub purpose: Purpose,
    /// The original.
    pub text: String,
    pub images: u32,
    pub image_tokens: u64,
    pub(super) turn: u32,
    /// The last turn in which the model wrote a word from it, or else its own.
    pub(super) last_used: u32,
    /// The bytes of text that the model gets now.
    pub(super) shown: usize,
    pub(super) shows_images: bool,
}

#[derive(Clone, Debug)]
pub struct Edit {
    pub(super) number: usize,
    pub kept: Kept,
    /// The bytes of the short form.
    pub(super) size: usize,
    /// Against what the model got until now.
    pub(super) saved_tokens: u64,
}

impl ContextOutput {
    pub(super) fn new(event: &Event<'_>, result: &ToolResult<'_>, mut purpose: Purpose) -> Self {
        let text = result.text.decode().into_owned();
        // Its line numbers would not be those of the output that its note names.
        purpose.is_left_alone |= noted_ids(&text).next().is_some();
        // An old file can be read again, but some lines of a diff read like another change.
        purpose.is_left_alone |=
            purpose.asks_for_diff && text.lines().any(|line| asked::is_hunk_header(line.as_bytes()));
        Self {
            call_id: result.call_id.to_string(),
            handle: event.handle,
            purpose,
            images: result.images,
            image_tokens: result.image_tokens.unwrap_or(u64::from(result.images) * USUAL_IMAGE_TOKENS),
            turn: event.turn,
            last_used: event.turn,
            shown: text.len(),
            shows_images: result.images > 0,
            text,
        }
    }

    /// The edit that leaves `size` bytes in the lines `kept`, and no image.
    pub(super) fn edit(&self, number: usize, kept: Kept, size: usize) -> Edit {
        let size = size + NOTE_SIZE + GAP_SIZE * kept.ranges().len();
        self.edit_to(number, kept, size)
    }

    /// The edit whose short form has `size` bytes in all.
    pub(super) fn edit_to(&self, number: usize, kept: Kept, size: usize) -> Edit {
        let images = if self.shows_images { self.image_tokens as f64 } else { 0.0 };
        let saved_tokens = ((self.shown as f64 - size as f64) / transcript::OUTPUT_BYTES_PER_TOKEN + images) as u64;
        Edit { number, kept, size, saved_tokens }
    }

    pub(super) fn without_images(&self, number: usize) -> Edit {
        self.edit(number, (1..=self.text.split_inclusive('\n').count()).collect(), self.text.len())
    }
}
