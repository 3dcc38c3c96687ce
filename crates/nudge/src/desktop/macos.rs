//! Notifications on macOS, through a child process that can be killed.
//!
//! The system's own interface needs an app bundle and a main run loop, and a daemon has neither.

use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use store::nudges::Shown;
use tokio::process::Command;

use super::{Action, Notification, Response};

pub const FIX: &str = "Open System Settings > Notifications and allow them for Script Editor \
    (or for terminal-notifier, if it is installed). Then run `agentgem doctor --test-notification`.";

const TIMEOUT: Duration = Duration::from_secs(10);
/// By then [`show`] has ended.
pub const HANDED_OVER_AFTER: Duration = Duration::from_secs(11);
const OSASCRIPT: &str = "/usr/bin/osascript";
/// The text comes as arguments, so it is never read as AppleScript.
const SCRIPT: &str = "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run";

pub struct Server {
    terminal_notifier: Option<PathBuf>,
}

pub async fn probe() -> Result<Server> {
    // launchd's PATH has no Homebrew folders.
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::split_paths(&path).chain(["/opt/homebrew/bin", "/usr/local/bin"].map(PathBuf::from));
    let terminal_notifier = folders.map(|folder| folder.join("terminal-notifier")).find(|program| program.is_file());
    ensure!(terminal_notifier.is_some() || std::path::Path::new(OSASCRIPT).exists(), "{OSASCRIPT} is missing");
    Ok(Server { terminal_notifier })
}

/// Only terminal-notifier takes a click, and it runs the command itself.
pub async fn show(Notification { title, body, group, log, .. }: Notification<'_>) -> Result<Handle> {
    let group = format!("agentgem-{group}");
    let mut command = match probe().await?.terminal_notifier {
        Some(program) => {
            let mut command = Command::new(program);
            // It would read a message that begins with a bracket or a quote as a property list; it drops the backslash.
            command.args(["-title", title, "-message", &format!("\\{body}"), "-group", &group]);
            if let Some(words) = log.map(|log| Action::Focus.command(log)) {
                let line = shlex::try_join(words.iter().filter_map(|word| word.to_str()))?;
                command.args(["-execute", &format!("exec {line}")]);
            }
            command
        }
        None => {
            let mut command = Command::new(OSASCRIPT);
            command.args(["-e", SCRIPT, title, body]);
            command
        }
    };
    run(&mut command).await?;
    Ok(Handle { shown: Shown { server: group, id: 0 } })
}

/// What osascript has shown cannot be taken back.
pub async fn withdraw(shown: &Shown) -> Result<()> {
    let Some(program) = probe().await?.terminal_notifier else { return Ok(()) };
    run(Command::new(program).args(["-remove", &shown.server])).await
}

async fn run(notifier: &mut Command) -> Result<()> {
    let running = notifier.stdin(Stdio::null()).kill_on_drop(true).output();
    let output = tokio::time::timeout(TIMEOUT, running).await.context("the notifier does not answer")??;
    ensure!(output.status.success(), "the notifier failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(())
}

pub struct Handle {
    pub shown: Shown,
}

impl Handle {
    pub async fn withdraw(self) -> Result<()> {
        withdraw(&self.shown).await
    }

    /// Neither notifier tells what has become of a notification.
    pub async fn next_response(&mut self) -> Option<Response> {
        None
    }
}
