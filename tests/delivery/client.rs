//! Plays an agent's part toward the commands that `setup` wrote.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::SHOP;
use crate::support::{Claude, Finish, Home};

pub(super) const CLAUDE_SETTINGS: &str = ".claude/settings.json";
pub(super) const CODEX_HOOKS: &str = ".codex/hooks.json";
pub(super) const PI_EXTENSION: &str = ".pi/agent/extensions/agentgem.ts";
pub(super) const GPTME_PLUGIN: &str = ".config/gptme/agentgem/agentgem_carry/hooks/brief.py";
pub(super) const GPTME_CONFIG: &str = ".config/gptme/config.toml";

pub(super) fn set_up(agent: &str) -> Home {
    let home = Home::new();
    home.text(&["setup", agent]);
    home
}

pub(super) fn text_of(home: &Home, file: &str) -> String {
    fs::read_to_string(home.path(file)).unwrap()
}

pub(super) fn json_of(home: &Home, file: &str) -> Value {
    serde_json::from_str(&text_of(home, file)).unwrap()
}

/// A Claude Code session that has worked on `task` and reached `tokens`.
pub(super) fn worked(home: &Home, task: &str, tokens: u64) -> Claude {
    let log = Claude::new(home, SHOP);
    log.add(&[log.prompt(&format!("Mend the {task} importer.")), log.reply(20_000), log.reply(tokens)]);
    log
}

/// What a hook answers; `Null` for nothing. It has to exit with 0 and keep off standard error.
#[track_caller]
pub(super) fn answer(command: &mut Command, input: impl AsRef<[u8]>) -> Value {
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
    let output = child.finish();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    if output.stdout.is_empty() { Value::Null } else { serde_json::from_slice(&output.stdout).unwrap() }
}

/// The text that an answer gives the model.
pub(super) fn brief(answer: &Value) -> &str {
    answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default()
}

/// One running Claude Code or Codex.
pub(super) struct Client<'a> {
    pub(super) home: &'a Home,
    pub(super) hooks: &'static str,
    pub(super) pid: Option<u32>,
    /// Shell words before each hook's command.
    pub(super) prefix: &'a str,
}

impl<'a> Client<'a> {
    pub(super) fn new(home: &'a Home, pid: u32) -> Self {
        Self { home, hooks: CLAUDE_SETTINGS, pid: Some(pid), prefix: "" }
    }

    /// The first answer of the hooks that are listed for `event` and match its cause.
    #[track_caller]
    pub(super) fn fire(&self, log: &Path, event: &str, mut input: Value) -> Value {
        (input["hook_event_name"], input["transcript_path"]) = (json!(event), json!(log));
        let settings = json_of(self.home, self.hooks);
        let fits = |matcher: &Value| {
            matcher.as_str().is_none_or(|causes| {
                causes.split('|').any(|cause| input["source"] == cause || input["reason"] == cause)
            })
        };
        let groups = settings["hooks"][event].as_array().into_iter().flatten();
        let run = |group: &Value| {
            let mut shell = self.home.program("sh");
            shell.arg("-c").arg(format!("{}{}", self.prefix, group["hooks"][0]["command"].as_str().unwrap()));
            answer(shell.envs(self.pid.map(|pid| ("CLAUDE_PID", pid.to_string()))), input.to_string())
        };
        groups.filter(|group| fits(&group["matcher"])).map(run).find(|answer| !answer.is_null()).unwrap_or_default()
    }

    #[track_caller]
    pub(super) fn start(&self, log: &Path, source: &str) -> Value {
        self.fire(log, "SessionStart", json!({ "source": source }))
    }

    #[track_caller]
    pub(super) fn leave(&self, log: &Claude) {
        assert_eq!(self.fire(&log.path, "SessionEnd", json!({ "reason": "clear" })), Value::Null);
    }

    /// The second half of a /clear.
    #[track_caller]
    pub(super) fn arrive(&self) -> Value {
        self.start(&Claude::new(self.home, SHOP).path, "clear")
    }

    #[track_caller]
    pub(super) fn clear(&self, log: &Claude) -> Value {
        self.leave(log);
        self.arrive()
    }
}
