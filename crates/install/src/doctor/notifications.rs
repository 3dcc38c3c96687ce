//! The checks of the desktop.

use std::time::Duration;

use anyhow::{Context, Result};
use nudge::desktop::{self, FIX, Notification};

use super::check::{CheckResult, Installation};

const TIMEOUT: Duration = Duration::from_secs(15);

const WSL_CONFIG: &str = include_str!("wsl.toml");

fn is_wsl() -> bool {
    std::env::var_os("WSL_DISTRO_NAME").is_some()
        || std::path::Path::new("/proc/sys/fs/binfmt_misc/WSLInterop").exists()
}

fn finish<T>(work: impl Future<Output = Result<T>>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(async { tokio::time::timeout(TIMEOUT, work).await });
    outcome.context("the notification server does not answer")?.map(drop)
}

pub fn probe_desktop() -> Result<()> {
    finish(desktop::probe())
}

pub(super) fn server(installation: &Installation) -> CheckResult {
    let nudge = &installation.settings.nudge;
    match (nudge.desktop, &nudge.command) {
        (false, Some(_)) => CheckResult::ok("turned off; nudges go to your command"),
        (_, None) if is_wsl() && (!nudge.desktop || probe_desktop().is_err()) => CheckResult::fail(
            "this is WSL, which has no notification server",
            format!("For a Windows toast, put this in the config.\n\n{WSL_CONFIG}"),
        ),
        (false, None) => CheckResult::warn(
            "turned off, and no command takes its place",
            "Set `desktop = true` or `command` under [nudge] in the config.",
        ),
        (true, _) => match probe_desktop() {
            Ok(()) => installation.problem("desktop").unwrap_or_else(|| CheckResult::ok("a notifier is there")),
            Err(error) => CheckResult::fail(error.to_string(), FIX),
        },
    }
}

pub(crate) fn send_test() -> CheckResult {
    let body = "This is a test. Nudges will appear like this.";
    match finish(desktop::show(Notification {
        title: "AgentGem — test",
        body,
        group: "test",
        ..Notification::default()
    })) {
        Ok(()) if cfg!(target_os = "macos") => CheckResult::ok(format!("sent. If you saw nothing: {FIX}")),
        Ok(()) => CheckResult::ok("sent; if you saw nothing, turn off Do Not Disturb"),
        Err(error) => CheckResult::fail(error.to_string(), FIX),
    }
}
