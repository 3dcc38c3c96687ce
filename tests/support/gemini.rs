//! Writes logs as Gemini CLI does.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};

use jiff::Timestamp;
use serde_json::{Value, json};

use super::{Home, append, lines};

pub(crate) struct Gemini {
    pub(crate) id: String,
    pub(crate) path: PathBuf,
}

fn new_id() -> String {
    static COUNT: AtomicU32 = AtomicU32::new(1);
    format!("{:08x}-0000-4000-8000-000000000000", COUNT.fetch_add(1, Ordering::SeqCst).wrapping_mul(0x9e37_79b1))
}

impl Gemini {
    pub(crate) fn new(home: &Home, folder: &str) -> Self {
        let id = new_id();
        home.write(".gemini/tmp/shop/.project_root", folder);
        let header = json!({ "sessionId": id, "projectHash": "5f18", "kind": "main" });
        let path = home.write(
            &format!(".gemini/tmp/shop/chats/session-2026-01-02T03-04-{}.jsonl", &id[..8]),
            format!("{header}\n"),
        );
        Self { id, path }
    }

    pub(crate) fn add(&self, records: &[Value]) {
        append(&self.path, lines(records));
    }

    /// As the client itself writes one, with no model and no usage.
    pub(crate) fn message(kind: &str, texts: &[&str]) -> Value {
        let content: Vec<_> = texts.iter().map(|text| json!({ "text": text })).collect();
        json!({ "id": new_id(), "timestamp": Timestamp::now(), "type": kind, "content": content })
    }

    /// Returns its id.
    pub(crate) fn prompt(&self, text: &str) -> Value {
        let message = Self::message("user", &[text]);
        self.add(std::slice::from_ref(&message));
        message["id"].clone()
    }

    pub(crate) fn reply(tokens: u64) -> Value {
        json!({ "id": new_id(), "timestamp": Timestamp::now(), "type": "gemini", "content": "Working.", "model": "gemini-2.5-pro",
            "tokens": { "input": tokens, "cached": tokens / 2, "output": 40, "thoughts": 10 } })
    }

    /// The reply three times and its result twice. Returns the message with the result.
    pub(crate) fn call(&self, tokens: u64, tool: &str, output: &str) -> Value {
        let (bare, id) = (Self::reply(tokens), new_id());
        let (mut scheduled, mut answer) = (bare.clone(), Self::message("user", &[]));
        scheduled["toolCalls"] =
            json!([{ "id": id, "name": tool, "args": { "command": "make" }, "status": "scheduled" }]);
        answer["content"] =
            json!([{ "functionResponse": { "id": id, "name": tool, "response": { "output": output } } }]);
        let mut done = scheduled.clone();
        (done["toolCalls"][0]["status"], done["toolCalls"][0]["result"]) =
            ("success".into(), answer["content"].clone());
        self.add(&[bare, scheduled, done, answer.clone()]);
        answer
    }

    pub(crate) fn restart(&self) {
        self.add(&[json!({ "$set": { "sessionId": self.id } })]);
    }

    /// Returns the id of the copy.
    pub(crate) fn compact(&self, summary: &str, kept_prompt: &str) -> Value {
        let copy = Self::message("user", &[kept_prompt]);
        self.restart();
        self.add(&[
            Self::message("user", &[summary]),
            Self::message("gemini", &["Got it."]),
            copy.clone(),
            Self::message("gemini", &["Working."]),
            json!({ "$patch": { "removeIds": ["all before"] } }),
        ]);
        copy["id"].clone()
    }
}
