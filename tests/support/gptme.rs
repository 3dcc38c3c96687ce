//! Writes a gptme conversation. Its limit is 135,000: mixed from 108,000 and bloated from 124,200.

use std::fs;
use std::path::PathBuf;

use jiff::civil::DateTime;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::{Home, append, lines};

pub(crate) struct Gptme {
    pub(crate) id: String,
    pub(crate) path: PathBuf,
    pub(crate) messages: Vec<Value>,
}

impl Gptme {
    pub(crate) fn new(home: &Home, name: &str, tool_format: &str) -> Self {
        let folder = format!(".local/share/gptme/logs/{name}");
        let config = format!(
            "[chat]\nmodel = 'anthropic/claude-sonnet-4-5'\nworkspace = '/home/dev/blog'\ntool_format = '{tool_format}'\n"
        );
        let path = home.write(&format!("{folder}/config.toml"), config).with_file_name("conversation.jsonl");
        let mut chat = Self { id: name.into(), path, messages: Vec::new() };
        chat.say("system", "You are gptme v0.35.1")["pinned"] = json!(true);
        chat.say("system", "<budget:token_budget>200000</budget:token_budget>");
        chat.say("user", "Tidy the blog.");
        chat
    }

    /// Adds a message without writing it.
    pub(crate) fn say(&mut self, role: &str, content: &str) -> &mut Value {
        let local_time = Timestamp::now().to_string().replace('Z', "");
        self.messages.push_mut(json!({ "role": role, "content": content, "timestamp": local_time }))
    }

    pub(crate) fn reply(&mut self, tokens: u64, content: &str) -> &mut Self {
        let usage = json!({ "input_tokens": 7, "output_tokens": 20, "cache_creation_tokens": 1000, "cache_read_tokens": tokens - 1007 });
        self.say("assistant", content)["metadata"] = json!({ "model": "claude-sonnet-4-5", "usage": usage });
        self
    }

    /// Moves the times of all messages so far, as age or another time zone would.
    pub(crate) fn shift_times(&mut self, by: SignedDuration) -> &mut Self {
        for message in &mut self.messages {
            let time: DateTime = message["timestamp"].as_str().unwrap().parse().unwrap();
            message["timestamp"] = json!(time + by);
        }
        self
    }

    /// Writes the log again a line at a time, as releases up to 0.33 do.
    pub(crate) fn rewrite_in_place(&self) {
        fs::write(&self.path, "").unwrap();
        self.messages.chunks(1).for_each(|message| append(&self.path, lines(message)));
    }

    pub(crate) fn replace(&self) {
        let draft = self.path.with_file_name("tmp0a1b2c3d");
        fs::write(&draft, lines(&self.messages)).unwrap();
        fs::rename(draft, &self.path).unwrap();
    }
}
