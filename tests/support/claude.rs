//! Writes a Claude Code log. The builders return records, and `add` appends them.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::{Home, append, lines};

/// Its limit is 167,000: mixed from 133,600 and bloated from 153,640.
const MODEL: &str = "claude-sonnet-4-6";

pub(crate) struct Claude {
    pub(crate) id: String,
    pub(crate) path: PathBuf,
    pub(crate) project: String,
    pub(crate) branch: String,
    pub(crate) model: String,
    /// How far in the past the records are dated.
    pub(crate) age: SignedDuration,
}

/// Shaped like a UUID, and never the same twice.
pub(crate) fn unique_id() -> String {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    let number = NEXT.fetch_add(1, Ordering::Relaxed);
    format!("{:08x}-0000-4000-8000-{number:012x}", (number as u32).wrapping_mul(0x9e37_79b1))
}

impl Claude {
    pub(crate) fn new(home: &Home, project: &str) -> Self {
        let (id, slug) = (unique_id(), project.replace(|character: char| !character.is_ascii_alphanumeric(), "-"));
        let path = home.path(&format!(".claude/projects/{slug}/{id}.jsonl"));
        Self {
            id,
            path,
            project: project.into(),
            branch: "main".into(),
            model: MODEL.into(),
            age: SignedDuration::ZERO,
        }
    }

    pub(crate) fn record(&self, kind: &str, fields: Value) -> Value {
        let mut record = json!({
            "type": kind, "uuid": unique_id(), "sessionId": self.id, "isSidechain": false, "cwd": self.project,
            "gitBranch": self.branch, "version": "2.1.358", "timestamp": Timestamp::now() - self.age,
        });
        record.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        record
    }

    pub(crate) fn prompt(&self, text: &str) -> Value {
        self.record("user", json!({ "message": { "role": "user", "content": text } }))
    }

    pub(crate) fn reply(&self, tokens: u64) -> Value {
        self.reply_with(tokens, json!({ "type": "text", "text": "Done." }))
    }

    pub(crate) fn call(&self, tokens: u64, tool: &str, input: Value) -> Value {
        self.reply_with(tokens, json!({ "type": "tool_use", "id": unique_id(), "name": tool, "input": input }))
    }

    fn reply_with(&self, tokens: u64, block: Value) -> Value {
        let usage = json!({
            "input_tokens": 3, "cache_creation_input_tokens": 1000, "cache_read_input_tokens": tokens - 1003, "output_tokens": 100,
        });
        let model = self.model.trim_end_matches("[1m]");
        let message =
            json!({ "id": unique_id(), "role": "assistant", "model": model, "content": [block], "usage": usage });
        self.record("assistant", json!({ "requestedModel": self.model, "message": message }))
    }

    pub(crate) fn result(&self, call: &Value, text: &str) -> Value {
        let block =
            json!({ "type": "tool_result", "tool_use_id": call["message"]["content"][0]["id"], "content": text });
        self.record("user", json!({ "message": { "role": "user", "content": [block] } }))
    }

    pub(crate) fn compaction(&self, tokens_before: u64) -> Value {
        let metadata = json!({ "trigger": "auto", "preTokens": tokens_before });
        self.record("system", json!({ "subtype": "compact_boundary", "compactMetadata": metadata }))
    }

    pub(crate) fn add(&self, records: &[Value]) {
        append(&self.path, lines(records));
    }

    /// Appends a prompt and a reply of `tokens`.
    pub(crate) fn turn(&self, tokens: u64) {
        self.add(&[self.prompt("Carry on."), self.reply(tokens)]);
    }
}
