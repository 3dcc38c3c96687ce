//! Collects what enters the context between two turns, each piece with an estimate of its size.

use serde::{Deserialize, Serialize};
use transcript::{
    Action, Address, Call, Event, Kind, OpenCalls, Source, ToolResult, Touch, USUAL_IMAGE_TOKENS, one_line,
};

use crate::{Category, Item};

/// Roles, ids and tags around each piece.
const FRAMING_TOKENS: u64 = 12;
/// Thinking that is logged only in sealed form is about this much shorter than its base64.
const SEALED_RATIO: f64 = 0.6;
/// These keep the stored state small, whatever a log holds.
const MAX_PIECES: usize = 48;
const MAX_OPEN_CALLS: usize = 48;
const MAX_TOUCHES: usize = 32;

/// What happened in and after one turn. The items' `tokens` are estimates.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct TurnPieces {
    pub(crate) items: Vec<Item>,
    /// The reply's output tokens as logged. Some clients log only the first few.
    pub(crate) logged_output: u64,
    pub(crate) has_prompt: bool,
    /// The files of a turn that has not begun yet, each with its call.
    pub(crate) touches: Vec<(Touch, Address)>,
}

/// The calls that wait for a result, which will be named after them.
pub(crate) type CallLabels = OpenCalls<Item, MAX_OPEN_CALLS>;

fn estimate(bytes: usize) -> u64 {
    (bytes as f64 / transcript::CONTEXT_BYTES_PER_TOKEN) as u64 + FRAMING_TOKENS
}

impl TurnPieces {
    pub(crate) fn note(&mut self, event: &Event<'_>, calls: &mut CallLabels, start_folder: Option<&str>) {
        let piece = |category, label: &str, tokens| Item::new(category, one_line(label, 60), tokens, event);
        match &event.kind {
            Kind::Prompt { text, images } => {
                self.has_prompt = true;
                self.add(piece(Category::User, &text.head(120), estimate(text.size())));
                let tokens = u64::from(*images) * USUAL_IMAGE_TOKENS;
                self.add(Item { turn: event.turn, ..piece(Category::Images, "pasted image", tokens) });
            }
            Kind::Spend(spend) => self.logged_output = self.logged_output.max(spend.usage.output),
            Kind::Text { text } => self.add(piece(Category::Output, "", estimate(text.size()))),
            Kind::Thinking { text, sealed_bytes } => {
                let bytes = text.size().max((*sealed_bytes as f64 * SEALED_RATIO) as usize);
                self.add(piece(Category::Thinking, "", estimate(bytes)));
            }
            Kind::ToolCall(call) => self.note_call(call, event, calls, start_folder),
            Kind::ToolResult(result) => self.note_result(result, event, calls),
            Kind::Injection(injection) => {
                let category = match injection.source {
                    Source::Startup => Category::Startup,
                    Source::Instructions => Category::Instructions,
                    Source::Skill => Category::Skills,
                    Source::Subagent => Category::Subagents,
                    Source::Summary => Category::Summary,
                    Source::Brief => Category::Brief,
                    Source::Reminder => Category::Injections,
                };
                self.add(Item::new(category, one_line(&injection.label, 100), estimate(injection.text.size()), event));
            }
            _ => {}
        }
    }

    fn note_call(&mut self, call: &Call<'_>, event: &Event<'_>, calls: &mut CallLabels, start_folder: Option<&str>) {
        let written =
            Item::new(Category::Output, call.label(start_folder), estimate(call.input.size()) + FRAMING_TOKENS, event);
        let (category, tool) = match call.action {
            Action::Delegate { .. } => (Category::Subagents, String::new()),
            Action::Skill(_) => (Category::Skills, String::new()),
            _ => (Category::ToolResults, one_line(&call.tool, 60)),
        };
        calls.open(&call.call_id, Item { category, tool, ..written.clone() });
        self.add(written);
    }

    fn note_result(&mut self, result: &ToolResult<'_>, event: &Event<'_>, calls: &mut CallLabels) {
        let unknown =
            || Item { tool: "other".into(), ..Item::new(Category::ToolResults, "a tool's result".into(), 0, event) };
        let &Event { address, handle, .. } = event;
        let named = calls.close(&result.call_id).map_or_else(unknown, |item| Item { address, handle, ..item });
        if result.images > 0 {
            let tokens = result.image_tokens.unwrap_or(u64::from(result.images) * USUAL_IMAGE_TOKENS);
            self.add(Item { category: Category::Images, tool: String::new(), tokens, ..named.clone() });
        }
        self.add(Item { tokens: estimate(result.text.size()) + FRAMING_TOKENS, ..named });
    }

    pub(crate) fn add(&mut self, piece: Item) {
        if piece.tokens > 0 {
            self.items.push(piece);
            crate::window::bound(&mut self.items, MAX_PIECES / 2);
        }
    }

    pub(crate) fn defer(&mut self, touches: Vec<Touch>, call: Address) {
        let fitting = touches.into_iter().filter(|touch| touch.path.len() < 300);
        self.touches.extend(fitting.take(MAX_TOUCHES - self.touches.len()).map(|touch| (touch, call)));
    }

    /// Makes the model's own pieces as large as the log says its output was.
    pub(crate) fn into_items(mut self) -> Vec<Item> {
        let is_own = |piece: &Item| matches!(piece.category, Category::Output | Category::Thinking);
        let estimated: u64 = self.items.iter().filter(|piece| is_own(piece)).map(|piece| piece.tokens).sum();
        let missing = self.logged_output.saturating_sub(estimated);
        let own = self.items.iter_mut().filter(|piece| is_own(piece));
        if let Some(piece) = own.max_by_key(|piece| (piece.category == Category::Thinking, piece.tokens)) {
            piece.tokens += missing;
        }
        self.items
    }
}

/// A replacement's estimated size.
pub(crate) fn replacement_tokens(replacement: Option<&transcript::Text<'_>>) -> u64 {
    replacement.map_or(0, |text| estimate(text.size()))
}
