//! A transcript as labelled pieces of text, with nothing shortened and no escape sequences.

use serde::{Deserialize, Serialize};
use transcript::{Address, Event, Kind, OpenCalls, without_escapes};
use ts_rs::TS;

const MAX_OPEN_CALLS: usize = 256;

#[derive(Clone, Debug, Hash, Serialize, Deserialize, TS)]
pub struct TranscriptEntry {
    pub address: Address,
    pub kind: EntryKind,
    pub label: String,
    pub text: String,
    pub failed: bool,
}

#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum EntryKind {
    Prompt,
    Text,
    Thinking,
    Call,
    Result,
    Injection,
    Notice,
    /// A compaction or a rewind.
    Break,
}

/// Makes the entries of one session. It has to see the calls, since results are named after them.
#[derive(Default)]
pub struct Transcriber {
    calls: OpenCalls<String, MAX_OPEN_CALLS>,
}

impl Transcriber {
    /// Takes note of an event whose entry is not wanted. Paths in labels are relative to `start_folder`.
    pub fn skip(&mut self, event: &Event<'_>, start_folder: Option<&str>) {
        if let Kind::ToolCall(call) = &event.kind
            && !event.aside
        {
            self.calls.open(&call.call_id, call.label(start_folder));
        }
    }

    /// `None` for an event that shows nothing.
    pub fn entry(&mut self, event: &Event<'_>, start_folder: Option<&str>) -> Option<TranscriptEntry> {
        if event.address.is_whole_turn() {
            return None;
        }
        self.skip(event, start_folder);
        let (kind, label, text) = match &event.kind {
            Kind::Prompt { text, .. } => (EntryKind::Prompt, "You".into(), text.decode()),
            Kind::Text { text } => (EntryKind::Text, "Reply".into(), text.decode()),
            Kind::Thinking { text, .. } if text.size() == 0 => {
                (EntryKind::Thinking, "Thinking".into(), transcript::SEALED_THINKING.into())
            }
            Kind::Thinking { text, .. } => (EntryKind::Thinking, "Thinking".into(), text.decode()),
            Kind::ToolCall(call) | Kind::NestedCall(call) => {
                (EntryKind::Call, call.label(start_folder), call.arguments())
            }
            Kind::ToolResult(result) => {
                let call = self.calls.close(&result.call_id).unwrap_or_else(|| "a call".into());
                let outcome = if result.failed { "Failure" } else { "Result" };
                (EntryKind::Result, format!("{outcome} of {call}"), result.text.decode())
            }
            Kind::Injection(injection) => {
                (EntryKind::Injection, format!("Added: {}", injection.label), injection.text.decode())
            }
            Kind::Notice { text } => (EntryKind::Notice, "Notice".into(), text.decode()),
            Kind::Compaction { .. } => (EntryKind::Break, "The context was compacted".into(), "".into()),
            Kind::Rewind => (EntryKind::Break, "The conversation went back to an earlier point".into(), "".into()),
            Kind::Reply(_) | Kind::Measured { .. } | Kind::Spend(_) | Kind::Replaced { .. } => return None,
        };
        let failed = matches!(&event.kind, Kind::ToolResult(result) if result.failed);
        Some(TranscriptEntry { address: event.address, kind, label, text: without_escapes(text).into_owned(), failed })
    }
}
