//! Stops a daemon that no manager looks after.

use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process};
use settings::Folders;
use store::files::Lock;

const TIMEOUT: Duration = Duration::from_secs(15);

pub(super) fn is_daemon_running(folders: &Folders) -> bool {
    listener(folders).is_some()
}

/// Stops the daemon of `folders` and waits for its end. Returns whether there was one.
pub fn stop_daemon(folders: &Folders) -> Result<bool> {
    let Some(daemon) = listener(folders) else { return Ok(false) };
    kill_process(daemon, Signal::TERM).context("cannot stop the daemon")?;
    let pid = daemon.as_raw_nonzero();
    Lock::take(&folders.instance_lock(), TIMEOUT)?
        .with_context(|| format!("the daemon does not stop; end it with `kill -9 {pid}` and try again"))?;
    Ok(true)
}

/// The system names the process behind the socket, so this works with any version, and never meets a stale pid.
fn listener(folders: &Folders) -> Option<Pid> {
    let socket = OsString::from_vec(fs::read(folders.instance_lock()).ok()?);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build().ok()?;
    let peer = runtime.block_on(async { tokio::net::UnixStream::connect(socket).await?.peer_cred() }).ok()?;
    Pid::from_raw(peer.pid()?)
}

/// Whether this program was installed after the daemon started. Packages set a file's other times.
pub(crate) fn is_daemon_outdated(folders: &Folders) -> bool {
    let changed = |path: PathBuf| path.metadata().ok().map(|found| (found.ctime(), found.ctime_nsec()));
    let started = changed(folders.instance_lock());
    started.is_some() && std::env::current_exe().ok().and_then(changed) > started
}
