//! Which session needs the user, and the ways of getting there.

#[cfg(target_os = "linux")]
mod focus;
mod no_desktop;
#[cfg(target_os = "linux")]
mod notifications;
mod states;
mod status;
mod tmux;

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Finish, Home, Process};

const SHOP: &str = "/home/dev/shop";
const LEAN: u64 = 20_000;
const MIXED: u64 = 140_000;
const BLOATED: u64 = 160_000;

/// Stands in for an agent's process.
fn client(home: &Home) -> Process {
    home.spawn(home.program("sleep").arg("600"))
}

/// Calls the state hook as `agent` would, from the process `pid`.
#[track_caller]
fn tell(home: &Home, agent: &str, pid: Option<u32>, input: Value) {
    let mut hook = home.command(&["hook", "--state", "--agent", agent]);
    hook.envs(pid.map(|pid| ("CLAUDE_PID", pid.to_string())));
    let output = hook.stdin(File::open(home.write("input", input.to_string())).unwrap()).finish();
    assert!(output.status.success() && output.stdout.is_empty() && output.stderr.is_empty(), "{output:?}");
}

fn event(name: &str, log: &Path) -> Value {
    json!({ "hook_event_name": name, "transcript_path": log, "tool_name": "Bash" })
}

/// Puts a shell script first on the home's `PATH`.
fn stand_in(home: &mut Home, name: &str, script: &str) {
    let path = home.write(&format!("bin/{name}"), format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    let search_path = format!("{}:{}", home.path("bin").display(), home.env["PATH"]);
    home.env.insert("PATH", search_path);
}

fn text_of(home: &Home, file: &str) -> String {
    fs::read_to_string(home.path(file)).unwrap_or_default()
}
