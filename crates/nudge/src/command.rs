//! The user's own command, for headless machines and phones.
//!
//! A command outlives a daemon that is killed. So each run has a file, which holds its nudge and gets its process id
//! and its exit code from a shell around it. That shell keeps the file locked, and the next daemon waits for the lock.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use rustix::process::{Pid, Signal, kill_process_group};
use settings::Folders;
use store::files;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;

use crate::outbox::Parcel;

const TIMEOUT: Duration = Duration::from_secs(30);
const LOOK_EVERY: Duration = Duration::from_millis(50);
const WRAPPER: &str = r#"echo $$; /bin/sh -c "$1" >/dev/null; code=$?; echo $code; exit $code"#;
const FILE_PREFIX: &str = "command-";

/// The file of one run. Dropping it leaves the file to the next daemon.
pub struct RunFile(PathBuf);

impl RunFile {
    pub fn of(parcel: &Parcel, folders: &Folders) -> Self {
        let name = format!("{FILE_PREFIX}{:016x}", transcript::hash(format!("{parcel:?}")));
        Self(folders.data.join(store::judged::FOLDER).join(name))
    }

    /// Those of the runs whose end no daemon has recorded.
    pub fn left_behind(folders: &Folders) -> Vec<(Self, Parcel)> {
        let listed = files::list(&folders.data.join(store::judged::FOLDER)).into_iter();
        let runs =
            listed.filter(|path| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(FILE_PREFIX)));
        let with_parcel = |file: Self| match file.line(0).and_then(|line| serde_json::from_str(&line).ok()) {
            Some(parcel) => Some((file, parcel)),
            None => {
                file.remove();
                None
            }
        };
        runs.map(Self).filter_map(with_parcel).collect()
    }

    /// Call this once the end of the run is recorded.
    pub fn remove(self) {
        let _ = fs::remove_file(self.0);
    }

    fn create(&self, parcel: &Parcel) -> io::Result<File> {
        let mut file = files::open_to_append(&self.0)?;
        file.try_lock()?;
        file.write_all((serde_json::to_string(parcel)? + "\n").as_bytes())?;
        Ok(file)
    }

    fn line(&self, index: usize) -> Option<String> {
        io::read_to_string(files::open_regular(&self.0).ok()?).ok()?.lines().nth(index).map(str::to_owned)
    }

    /// Waits for a run that an earlier daemon began, and ends it if it takes too long or `stop` comes.
    pub async fn wait(&self, stop: impl Future<Output = ()>) -> Result<()> {
        let ended = async {
            while is_locked(&self.0) {
                tokio::time::sleep(LOOK_EVERY).await;
            }
        };
        // The lock is held, so the id is still that of the shell.
        within_time(ended, stop).await.inspect_err(|_| kill(self.line(1).and_then(|id| id.parse().ok())))?;
        let code = self.line(2).context("it was ended with the last daemon")?;
        ensure!(code == "0", "it ended with exit status: {code}");
        Ok(())
    }
}

fn is_locked(path: &Path) -> bool {
    files::open_regular(path).is_ok_and(|file| matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)))
}

/// The nudge goes in on standard input only, as `line`, so no text from a log can become part of the command.
pub async fn run(
    command: &str,
    line: &str,
    parcel: &Parcel,
    file: &RunFile,
    stop: impl Future<Output = ()>,
) -> Result<()> {
    // A full disk must not stop the nudge.
    let progress = file.create(parcel).map_or_else(|_| Stdio::null(), Stdio::from);
    let mut child = Command::new("/bin/sh")
        .args(["-c", WRAPPER, "sh", command])
        .stdin(Stdio::piped())
        .stdout(progress)
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()
        .context("cannot start sh")?;
    let ended = async {
        if let Some(mut input) = child.stdin.take() {
            // A command is free not to read it.
            let _ = input.write_all(line.as_bytes()).await;
        }
        child.wait().await
    };
    match within_time(ended, stop).await {
        Ok(Ok(status)) if status.success() => Ok(()),
        Ok(status) => bail!("it ended with {}", status?),
        Err(cause) => {
            kill(child.id());
            let _ = child.wait().await;
            Err(cause)
        }
    }
}

async fn within_time<T>(work: impl Future<Output = T>, stop: impl Future<Output = ()>) -> Result<T> {
    tokio::select! {
        biased;
        done = work => Ok(done),
        () = tokio::time::sleep(TIMEOUT) => bail!("it was stopped after {} seconds", TIMEOUT.as_secs()),
        () = stop => bail!("it was ended because the daemon stopped"),
    }
}

fn kill(group: Option<u32>) {
    if let Some(group) = group.filter(|&id| id > 1).and_then(|id| Pid::from_raw(id.try_into().ok()?)) {
        let _ = kill_process_group(group, Signal::KILL);
    }
}
