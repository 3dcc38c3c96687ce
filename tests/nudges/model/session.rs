//! A session of the model: its turns, and the log that each agent would write for them.

use std::fs::{self, File};
use std::path::Path;
use std::time::UNIX_EPOCH;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use logs::{Fold, Log, Summary};
use serde_json::{Value, json};
use settings::Settings;
use transcript::{Agent, Depth, NoHost};

use crate::support::lines;

const MODEL: &str = "claude-sonnet-4-5";

#[derive(Clone, Copy, Debug)]
pub(super) struct Turn {
    /// A copy has the same.
    pub(super) serial: usize,
    pub(super) tokens: u64,
    pub(super) at: Timestamp,
}

#[derive(Clone, Debug)]
pub(super) struct Session {
    pub(super) agent: Agent,
    pub(super) name: usize,
    pub(super) folder: usize,
    pub(super) turns: Vec<Turn>,
}

impl Session {
    pub(super) fn id(&self) -> String {
        format!("{:08x}-0000-4000-8000-000000000000", self.name)
    }

    /// Writes the log as it is at `now`, and folds it.
    pub(super) fn summary(&self, settings: &Settings, now: Timestamp) -> Summary {
        let log = self.log(&settings.folders.home);
        let records: Vec<Value> =
            self.header().into_iter().chain(self.turns.iter().map(|turn| self.reply(turn))).collect();
        fs::create_dir_all(log.path.parent().unwrap()).unwrap();
        fs::write(&log.path, lines(&records)).unwrap();
        File::open(&log.path).unwrap().set_modified(UNIX_EPOCH + now.as_duration().unsigned_abs()).unwrap();
        let mut fold = Fold::new(log, &NoHost);
        fold.advance(&NoHost, &settings.rules, Depth::Verdicts, &mut |_| true).unwrap();
        let summary = fold.summary(&settings.rules);
        assert_eq!((&summary.id, summary.turns as usize), (&self.id(), self.turns.len()), "{}", self.agent);
        summary
    }

    fn log(&self, home: &Path) -> Log {
        let id = self.id();
        let name = match self.agent {
            Agent::Claude => format!("{id}.jsonl"),
            Agent::Gptme => format!("{id}/conversation.jsonl"),
            Agent::Codex => format!("rollout-2026-01-02T03-04-05-{id}.jsonl"),
            Agent::Pi => format!("2026-01-02T03-04-05-000Z_{id}.jsonl"),
            Agent::Opencode | Agent::Gemini => format!("{id}.jsonl"),
        };
        Log::new(self.agent, home.join(format!("logs/{}/{name}", self.folder)))
    }

    /// It names no parent, so nothing but its turns tells a fork from any other session.
    fn header(&self) -> Option<Value> {
        match self.agent {
            Agent::Claude | Agent::Gptme | Agent::Opencode | Agent::Gemini => None,
            Agent::Codex => Some(json!({ "type": "session_meta", "payload": { "id": self.id(), "cwd": "/srv" } })),
            Agent::Pi => Some(json!({ "type": "session", "version": 3, "id": self.id(), "cwd": "/srv" })),
        }
    }

    fn reply(&self, &Turn { serial, tokens, at }: &Turn) -> Value {
        let (id, usage) = (format!("reply-{serial:020}"), json!({ "input_tokens": tokens, "output_tokens": 9 }));
        match self.agent {
            Agent::Claude => json!({ "type": "assistant", "uuid": id, "timestamp": at, "cwd": "/srv",
                "message": { "id": id, "model": MODEL, "content": [], "usage": usage } }),
            Agent::Opencode => {
                json!({ "id": id, "data": { "role": "assistant", "modelID": MODEL, "providerID": "anthropic",
                "time": { "created": at, "completed": serial }, "tokens": { "input": tokens, "output": 9 } } })
            }
            Agent::Gemini => {
                json!({ "id": id, "type": "gemini", "timestamp": at, "model": MODEL, "tokens": { "input": tokens } })
            }
            Agent::Gptme => {
                json!({ "role": "assistant", "content": "Done.", "timestamp": TimeZone::system().to_datetime(at),
                "metadata": { "model": MODEL, "usage": usage } })
            }
            Agent::Codex => json!({ "type": "token_usage_record", "timestamp": at,
                "payload": { "response_id": id, "model": "gpt-5", "usage": usage } }),
            Agent::Pi => json!({ "type": "message", "id": id, "timestamp": at, "message": { "role": "assistant",
                "model": MODEL, "stopReason": "stop", "content": [], "usage": { "input": tokens, "output": 9 } } }),
        }
    }
}
