//! A home whose nudges go to a file, and a way to show that none came.

use std::fs::{self, File};
use std::ops::Deref;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Claude, Finish, Home, Process, until};

pub(super) const BY_COMMAND: &str = "[nudge]\ndesktop = false\ncommand = 'cat >> ~/received'\n";
const MARKER: &str = "/home/dev/marker";

pub(super) struct Rig(pub(super) Home);

impl Deref for Rig {
    type Target = Home;

    fn deref(&self) -> &Home {
        &self.0
    }
}

impl Rig {
    pub(super) fn new() -> Self {
        let rig = Self(Home::new());
        rig.configure(BY_COMMAND);
        rig
    }

    pub(super) fn start(&self) -> Process {
        self.daemon(&["--nudge"])
    }

    /// Waits until the daemon holds the session `id` against `limit`.
    #[track_caller]
    pub(super) fn await_limit(&self, id: &str, limit: u64) {
        let is_there = |session: &Value| session["id"] == id && session["context"]["limit"] == limit;
        until("the limit", || self.json(&["status"])["sessions"].as_array().unwrap().iter().any(is_there));
    }

    fn received(&self) -> Vec<Value> {
        let text = fs::read_to_string(self.path("received")).unwrap_or_default();
        text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    /// The nudges so far have these sizes. Another session's nudge is awaited, so that one too many would have come.
    #[track_caller]
    pub(super) fn expect(&self, tokens: &[u64]) {
        let sizes = || -> Vec<u64> {
            let others = self.received().into_iter().filter(|nudge| nudge["project"] != MARKER);
            others.map(|nudge| nudge["tokens"].as_u64().unwrap()).collect()
        };
        until("the nudges", || sizes().len() >= tokens.len());
        let marker = Claude::new(self, MARKER);
        marker.turn(180_000);
        until("the marker's nudge", || self.received().iter().any(|nudge| nudge["session"] == marker.id));
        assert_eq!(sizes(), tokens);
    }

    /// Whether the hook shows a nudge.
    pub(super) fn hook(&self, log: &Claude) -> bool {
        self.hook_through(self.command(&["hook"]), log)
    }

    pub(super) fn hook_through(&self, mut command: Command, log: &Claude) -> bool {
        let input = self.write("input", json!({ "transcript_path": log.path, "hook_event_name": "Stop" }).to_string());
        let output = command.stdin(File::open(input).unwrap()).finish();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().contains("context is heavy")
    }
}
