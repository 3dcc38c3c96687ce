//! Does what the user chose on a notification, by running our own command for it.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;
use std::process::Stdio;

use nudge::desktop::{self, Action, Notification};
use tokio::process::Command;

pub(super) async fn act(action: Action, log: &Path) {
    let words = action.command(log);
    let is_service = std::env::var("SYSTEMD_EXEC_PID").is_ok_and(|pid| pid == std::process::id().to_string());
    let line = if is_service { through_systemd(&words) } else { words.clone() };
    let mut command = Command::new(&line[0]);
    // A browser that it starts must outlive a Ctrl-C for the daemon.
    command.args(&line[1..]).stdin(Stdio::null()).stdout(Stdio::null()).process_group(0);
    if !command.status().await.is_ok_and(|status| status.success()) {
        let typed: Vec<_> = words[1..].iter().map(|word| word.to_string_lossy()).collect();
        let body = format!("To see why, run: agentgem {}", typed.join(" "));
        tracing::warn!("a click on a notification has failed. {body}");
        let title = "AgentGem — that did not work";
        let _ = desktop::show(Notification { title, body: &body, group: "click", ..Notification::default() }).await;
    }
}

/// The service may have started before the desktop, and then lacks the variables that name the display. In a unit of
/// its own the command has them, and a browser that it starts is neither confined like the daemon nor stopped with it.
fn through_systemd(words: &[OsString]) -> Vec<OsString> {
    let options = ["systemd-run", "--user", "--quiet", "--collect", "--wait", "--property=KillMode=process"];
    let assignments = settings::variables().chain(["PATH"]).filter_map(|name| {
        let mut assignment = OsString::from(format!("--setenv={name}="));
        assignment.push(std::env::var_os(name)?);
        Some(assignment)
    });
    // systemd would put a variable's value in place of `$NAME`.
    let literal = |word: &OsString| {
        OsString::from_vec(word.as_bytes().split(|&byte| byte == b'$').collect::<Vec<_>>().join(&b"$$"[..]))
    };
    let command = [words[0].clone()].into_iter().chain(words[1..].iter().map(literal));
    options.map(OsString::from).into_iter().chain(assignments).chain(["--".into()]).chain(command).collect()
}
