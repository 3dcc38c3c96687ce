//! `handoff`: which session it takes, and where the brief goes.

mod choice;
mod copy;
mod mcp;
mod size;
mod start;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Output};

use jiff::SignedDuration;
use serde_json::{Value, json};

use crate::support::{Claude, Finish, Home};

const ZEBRA: &str = "Mend the zebra importer.";
const WALRUS: &str = "Speed up the walrus report.";
const HEAVY: u64 = 140_000;
const LEAN: u64 = 30_000;

/// A session in the home folder that finished its `task` this many `minutes` ago.
fn worked(home: &Home, task: &str, tokens: u64, minutes: i64) -> Claude {
    worked_in(home, home.root().to_str().unwrap(), task, tokens, minutes)
}

fn worked_in(home: &Home, folder: &str, task: &str, tokens: u64, minutes: i64) -> Claude {
    let log = Claude { age: SignedDuration::from_mins(minutes), ..Claude::new(home, folder) };
    log.add(&[log.prompt(task), log.reply(20_000), log.reply(tokens)]);
    log
}

/// A session whose first step is to call `tool`, and the id of that call.
fn fresh(home: &Home, tool: &str, input: Value) -> (Claude, Value) {
    let log = Claude::new(home, home.root().to_str().unwrap());
    let call = log.call(20_000, tool, input);
    log.add(&[log.prompt("Take up where we left off."), call.clone()]);
    (log, call["message"]["content"][0]["id"].clone())
}

/// Runs a hook as the one Claude Code client of the test would, and returns what it prints.
fn hook(home: &Home, arguments: &[&str], log: &Claude, event: &str) -> String {
    let input = json!({
        "hook_event_name": event, "session_id": log.id, "transcript_path": log.path, "source": "clear", "reason": "clear",
    });
    let input = fs::File::open(home.write("input.json", input.to_string())).unwrap();
    let mut command = home.command(arguments);
    command.env("CLAUDE_PID", std::process::id().to_string()).env("CLAUDE_CODE_SESSION_ATTENDED", "1");
    streams(&command.stdin(input).finish()).0
}

/// Returns what the fresh session is given.
fn clear(home: &Home, left: &Claude, fresh: &Claude) -> String {
    let arguments = ["hook", "--carry", "--agent", "claude"];
    hook(home, &arguments, left, "SessionEnd");
    hook(home, &arguments, fresh, "SessionStart")
}

fn streams(output: &Output) -> (String, String) {
    (String::from_utf8_lossy(&output.stdout).into(), String::from_utf8_lossy(&output.stderr).into())
}

/// Whether `text` has the zebra's task, and whether the walrus's.
fn tasks(text: &str) -> (bool, bool) {
    (text.contains(ZEBRA), text.contains(WALRUS))
}

/// Runs a shell's `line` in a terminal of its own, where `$AGENTGEM` is the binary. All output goes to the terminal.
#[cfg(target_os = "linux")]
fn in_terminal(home: &Home, line: &str) -> Command {
    let mut script = home.program("/usr/bin/script");
    script.args(["--quiet", "--return", "--command", line, "/dev/null"]);
    script.env("AGENTGEM", home.command(&[]).get_program()).env("TERM", "xterm-256color");
    script
}

/// Puts a shell script first on the PATH.
#[cfg(target_os = "linux")]
fn install(home: &mut Home, name: &str, script: &str) {
    let path = home.write(&format!("bin/{name}"), format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    home.env.insert("PATH", format!("{}:{}", home.path("bin").display(), home.env["PATH"]));
}
