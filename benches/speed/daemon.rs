//! Starts a daemon without asking for its status, since a command that finds none does the first pass itself.

use std::fs;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use anyhow::Result;

use crate::run;
use crate::support::{Home, Process, until_some};

/// Long enough for the last save, and for freed memory to be handed back.
pub(crate) const SETTLING: Duration = Duration::from_secs(25);

/// Returns once the daemon listens.
pub(crate) fn start(home: &Home) -> Process {
    let daemon = home.spawn(&mut home.command(&["warm", "--watch", "--nudge"]));
    connect(home);
    daemon
}

/// Returns once the daemon has caught up.
pub(crate) fn start_warm(home: &Home) -> Result<Process> {
    let daemon = start(home);
    run::once(&mut home.command(&["warm"]))?;
    Ok(daemon)
}

pub(crate) fn connect(home: &Home) -> UnixStream {
    until_some("the daemon's socket", || {
        UnixStream::connect(fs::read_dir(home.path("run/agentgem")).ok()?.next()?.ok()?.path()).ok()
    })
}
