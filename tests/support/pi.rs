//! Writes a Pi session. Its limit is 183,616: mixed from 146,893 and bloated from 168,927.

use std::path::PathBuf;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::claude::unique_id;
use super::{Home, append, lines};

pub(crate) struct Pi {
    pub(crate) id: String,
    pub(crate) path: PathBuf,
    pub(crate) provider: String,
    pub(crate) model: String,
    /// The parent of the next entry. Set it to an earlier id to go back in the tree.
    pub(crate) leaf: Value,
}

impl Pi {
    pub(crate) fn new(home: &Home, project: &str) -> Self {
        Self::begin(home, project, None)
    }

    /// A new session with a copy of every entry.
    pub(crate) fn fork(&self, home: &Home, project: &str) -> Self {
        let fork = Self { leaf: self.leaf.clone(), ..Self::begin(home, project, Some(self)) };
        append(&fork.path, std::fs::read_to_string(&self.path).unwrap().split_once('\n').unwrap().1);
        fork
    }

    fn begin(home: &Home, project: &str, parent: Option<&Self>) -> Self {
        let id = unique_id();
        let path = home.path(&format!(".pi/agent/sessions/--project--/2026-01-02T03-04-05-000Z_{id}.jsonl"));
        let header = json!({
            "type": "session", "version": 3, "id": id, "timestamp": Timestamp::now(), "cwd": project,
            "parentSession": parent.map(|parent| &parent.path),
        });
        append(&path, lines(&[header]));
        Self { id, path, provider: "anthropic".into(), model: "claude-haiku-4-5".into(), leaf: Value::Null }
    }

    /// Appends an entry and returns its id.
    pub(crate) fn add(&mut self, kind: &str, mut entry: Value) -> Value {
        let id = json!(unique_id()[..8]);
        entry["parentId"] = std::mem::replace(&mut self.leaf, id.clone());
        (entry["type"], entry["id"], entry["timestamp"]) = (json!(kind), id.clone(), json!(Timestamp::now()));
        append(&self.path, lines(&[entry]));
        id
    }

    pub(crate) fn reply(&mut self, tokens: u64, stop_reason: &str, block: Value) -> Value {
        let message = json!({
            "role": "assistant", "provider": self.provider, "model": self.model, "content": [block], "stopReason": stop_reason,
            "usage": { "input": 5, "output": 100, "cacheRead": tokens - 1005, "cacheWrite": 1000 },
        });
        self.add("message", json!({ "message": message }))
    }

    /// Appends a prompt and a reply of `tokens`.
    pub(crate) fn turn(&mut self, tokens: u64) -> Value {
        self.add("message", json!({ "message": { "role": "user", "content": "Carry on." } }));
        self.reply(tokens, "stop", json!({ "type": "text", "text": "Done." }))
    }

    /// Appends a reply of `tokens` that calls a tool, and the result, whose id it returns.
    pub(crate) fn call(&mut self, tokens: u64, tool: &str, arguments: Value, output: &str) -> Value {
        let id = unique_id();
        self.reply(tokens, "toolUse", json!({ "type": "toolCall", "id": id, "name": tool, "arguments": arguments }));
        let content = json!([{ "type": "text", "text": output }]);
        let message = json!({ "role": "toolResult", "toolCallId": id, "toolName": tool, "content": content });
        self.add("message", json!({ "message": message }))
    }
}
