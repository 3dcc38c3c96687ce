//! Writes sessions into a database as either line of OpenCode does.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicI64, Ordering};

use jiff::{SignedDuration, Timestamp};
use rusqlite::{Connection, Params, params};
use serde_json::{Value, json};

const MODEL: &str = "claude-haiku-4-5";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Line {
    First,
    Second,
}

/// The database stays open, and so keeps its -wal and -shm files, for as long as this lives.
pub(crate) struct Opencode {
    pub(crate) id: String,
    pub(crate) path: PathBuf,
    pub(crate) connection: Connection,
    pub(crate) age: SignedDuration,
    line: Line,
}

/// The time in milliseconds, but never the same twice. It also serves for ids and for the order of rows.
fn tick() -> i64 {
    static LAST: AtomicI64 = AtomicI64::new(0);
    LAST.fetch_max(Timestamp::now().as_millisecond(), Ordering::SeqCst);
    LAST.fetch_add(1, Ordering::SeqCst)
}

impl Opencode {
    pub(crate) fn new(home: &Path, line: Line, folder: &str) -> Self {
        Self::with_id(home, line, folder, &format!("ses_{:09x}fff00000000000000", tick() % (1 << 36)))
    }

    pub(crate) fn with_id(home: &Path, line: Line, folder: &str, id: &str) -> Self {
        let database = home.join(".local/share/opencode/opencode.db");
        std::fs::create_dir_all(database.parent().unwrap()).unwrap();
        let connection = Connection::open(&database).unwrap();
        connection.execute_batch(include_str!("opencode.sql")).unwrap();
        let session = Self { id: id.into(), path: database.join(id), connection, age: SignedDuration::ZERO, line };
        let insert =
            format!("INSERT INTO {} VALUES (?1, NULL, ?2, 'New session - today', NULL, 0, 0)", session.table());
        session.write(|| session.execute(&insert, [id, folder]));
        session
    }

    fn table(&self) -> &'static str {
        if self.line == Line::First { "session" } else { "session_v2" }
    }

    fn now(&self) -> i64 {
        tick() - self.age.as_millis() as i64
    }

    fn execute(&self, sql: &str, values: impl Params) {
        self.connection.prepare_cached(sql).unwrap().execute(values).unwrap();
    }

    fn write(&self, change: impl FnOnce()) {
        self.execute("BEGIN IMMEDIATE", []);
        change();
        self.execute("INSERT INTO event_sequence VALUES (?1, 1) ON CONFLICT DO UPDATE SET seq = seq + 1", [&self.id]);
        self.execute(
            &format!("UPDATE {} SET time_updated = ?2 WHERE id = ?1", self.table()),
            params![self.id, self.now()],
        );
        self.execute("COMMIT", []);
    }

    /// Changes a column of the session's own row.
    pub(crate) fn set(&self, column: &str, value: Option<&str>) {
        let update = format!("UPDATE {} SET {column} = ?2 WHERE id = ?1", self.table());
        self.write(|| self.execute(&update, params![self.id, value]));
    }

    /// Adds the row of this number, or replaces it.
    fn put(&self, row: i64, kind: &str, mut data: Value, parts: &[Value]) {
        let id = format!("msg_{row}");
        data["time"]["created"] = row.into();
        self.write(|| match self.line {
            Line::First => {
                data["role"] = kind.into();
                let values = params![id, self.id, row, tick(), data.to_string()];
                self.execute("REPLACE INTO message VALUES (?, ?, ?, ?, ?)", values);
                for (number, part) in parts.iter().enumerate() {
                    let values = params![format!("prt_{row}_{number}"), id, self.id, tick(), part.to_string()];
                    self.execute("REPLACE INTO part VALUES (?, ?, ?, ?, ?)", values);
                }
            }
            Line::Second => {
                data["content"] = parts.into();
                let values = params![id, self.id, kind, row, tick(), data.to_string()];
                self.execute("REPLACE INTO session_message VALUES (?, ?, ?, ?, ?, ?)", values);
            }
        });
    }

    /// Returns the number of its row, as the others do.
    pub(crate) fn prompt(&self, text: &str) -> i64 {
        let row = self.now();
        match self.line {
            Line::First => self.put(row, "user", json!({}), &[json!({ "type": "text", "text": text })]),
            Line::Second => self.put(row, "user", json!({ "text": text }), &[]),
        }
        row
    }

    fn tool(&self, row: i64, name: &str, mut state: Value) -> Value {
        if self.line == Line::First {
            return json!({ "type": "tool", "tool": name, "callID": format!("call_{row}"), "state": state });
        }
        state["content"] = json!([{ "type": "text", "text": state.as_object_mut().unwrap().remove("output") }]);
        json!({ "type": "tool", "name": name, "id": format!("call_{row}"), "state": state })
    }

    fn served(&self, tokens: u64) -> Value {
        json!({ "modelID": MODEL, "providerID": "anthropic", "finish": "stop", "time": { "completed": self.now() },
            "tokens": { "input": 7, "output": 40, "reasoning": 10, "cache": { "read": tokens - 107, "write": 100 } } })
    }

    /// A reply whose tool still runs, and which has no usage yet.
    pub(crate) fn begin(&self, tool: &str) -> i64 {
        let row = self.now();
        self.put(row, "assistant", json!({}), &[self.tool(row, tool, json!({ "status": "running" }))]);
        row
    }

    /// Completes the reply in `row` with the result of a shell command, or changes it.
    pub(crate) fn finish(&self, row: i64, tokens: u64, output: &str) {
        let state = json!({ "status": "completed", "input": { "command": "cat notes.txt" }, "output": output });
        self.put(row, "assistant", self.served(tokens), &[self.tool(row, "bash", state)]);
    }

    pub(crate) fn turn(&self, tokens: u64, output: &str) -> i64 {
        let row = self.now();
        self.finish(row, tokens, output);
        row
    }

    pub(crate) fn compact(&self) {
        let mut data = self.served(1_000);
        if self.line == Line::First {
            self.put(self.now(), "user", json!({}), &[json!({ "type": "compaction", "auto": true })]);
            data["summary"] = true.into();
            self.put(self.now(), "assistant", data, &[json!({ "type": "text", "text": "So far." })]);
        } else {
            (data["status"], data["reason"], data["summary"]) = ("completed".into(), "auto".into(), "So far.".into());
            self.put(self.now(), "compaction", data, &[]);
        }
    }

    pub(crate) fn revert(&self, row: i64) {
        self.set("revert", Some(&json!({ "messageID": format!("msg_{row}") }).to_string()));
    }

    /// As the prompt after a revert does.
    pub(crate) fn delete_from(&self, row: i64) {
        self.write(|| {
            self.execute("DELETE FROM message WHERE session_id = ?1 AND time_created >= ?2", params![self.id, row]);
            self.execute("DELETE FROM session_message WHERE session_id = ?1 AND seq >= ?2", params![self.id, row]);
        });
        self.set("revert", None);
    }

    pub(crate) fn delete(&self) {
        self.execute(&format!("DELETE FROM {} WHERE id = ?1", self.table()), [&self.id]);
        self.execute("DELETE FROM event_sequence WHERE aggregate_id = ?1", [&self.id]);
    }

    /// A new session with copies of this one's rows.
    pub(crate) fn fork(&self, home: &Path, folder: &str) -> Self {
        let fork = Self::new(home, self.line, folder);
        fork.write(|| {
            for copy in [
                "message SELECT id || '_2', ?2, time_created, time_updated, data FROM message",
                "part SELECT id || '_2', message_id || '_2', ?2, time_updated, data FROM part",
                "session_message SELECT id || '_2', ?2, type, seq, time_updated, data FROM session_message",
            ] {
                fork.execute(&format!("INSERT INTO {copy} WHERE session_id = ?1"), [&self.id, &fork.id]);
            }
        });
        fork.set("time_created", Some(&tick().to_string()));
        fork
    }
}
