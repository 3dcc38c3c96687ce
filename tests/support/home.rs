//! Runs the binary with nothing of the caller's environment.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Output, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::TempDir;

use super::{Finish, Lines, until, until_some};

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_agentgem");

pub(crate) struct Home {
    folder: TempDir,
    pub(crate) env: BTreeMap<&'static str, String>,
}

impl Home {
    pub(crate) fn new() -> Self {
        let folder = tempfile::Builder::new().prefix("ag").tempdir().unwrap();
        let path = folder.path().to_str().unwrap();
        fs::create_dir(folder.path().join("run")).unwrap();
        let env = [
            ("HOME", path.to_owned()),
            ("PATH", std::env::var("PATH").unwrap()),
            ("TZ", "UTC".to_owned()),
            ("COLUMNS", "100".to_owned()),
            ("XDG_RUNTIME_DIR", format!("{path}/run")),
            ("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={path}/run/bus")),
        ];
        Self { folder, env: env.into() }
    }

    pub(crate) fn root(&self) -> &Path {
        self.folder.path()
    }

    pub(crate) fn path(&self, relative: &str) -> PathBuf {
        self.root().join(relative)
    }

    /// A file among the verdicts and the index, which only one environment may have made so far.
    #[track_caller]
    pub(crate) fn in_catalog(&self, name: &str) -> PathBuf {
        let catalogs = self.catalogs();
        assert_eq!(catalogs.len(), 1, "{catalogs:?}");
        catalogs[0].join(name)
    }

    pub(crate) fn catalogs(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.path(".cache/agentgem/catalogs")).into_iter().flatten();
        entries.map(|entry| entry.unwrap().path()).collect()
    }

    /// Writes a file whole, as an editor saves it.
    pub(crate) fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let (path, draft) = (self.path(relative), self.path("draft"));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&draft, content).unwrap();
        fs::rename(draft, &path).unwrap();
        path
    }

    pub(crate) fn configure(&self, toml: impl AsRef<[u8]>) {
        self.write(".config/agentgem/config.toml", toml);
    }

    /// Any program, in this home's environment, with its output captured.
    pub(crate) fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.env).current_dir(self.root());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(BINARY);
        command.args(arguments);
        command
    }

    #[track_caller]
    pub(crate) fn run(&self, arguments: &[&str]) -> Output {
        self.command(arguments).finish()
    }

    /// The standard output of a command that has to succeed.
    #[track_caller]
    pub(crate) fn text(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments);
        assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    pub(crate) fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.text(&[arguments, &["--json"]].concat())).unwrap()
    }

    /// The standard error of a command that has to exit with `code`.
    #[track_caller]
    pub(crate) fn error(&self, arguments: &[&str], code: i32) -> String {
        let output = self.run(arguments);
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(code), "{arguments:?}: {stderr}");
        stderr
    }

    #[track_caller]
    pub(crate) fn report(&self, log: &Path) -> Value {
        self.json(&["report", log.to_str().unwrap()])
    }

    /// Starts `command` with its standard error going to [`Self::stderr`].
    pub(crate) fn spawn(&self, command: &mut Command) -> Process {
        let log = File::options().append(true).create(true).open(self.path("stderr.log")).unwrap();
        Process(command.stderr(log).spawn().unwrap())
    }

    pub(crate) fn stderr(&self) -> String {
        fs::read_to_string(self.path("stderr.log")).unwrap_or_default()
    }

    /// Starts `warm --watch` with `flags`, and waits until it is ready.
    #[track_caller]
    pub(crate) fn daemon(&self, flags: &[&str]) -> Process {
        self.await_daemon(self.spawn(self.command(&["warm", "--watch"]).args(flags)))
    }

    #[track_caller]
    pub(crate) fn await_daemon(&self, mut daemon: Process) -> Process {
        until("the daemon to be ready", || {
            assert!(daemon.0.try_wait().unwrap().is_none(), "the daemon exited: {}", self.stderr());
            self.json(&["status"])["daemon"]["ready"] == true
        });
        daemon
    }

    /// Waits until the live session `id` has a turn of `tokens`.
    #[track_caller]
    pub(crate) fn settle(&self, id: &str, tokens: u64) {
        let is_there = |session: &Value| session["id"] == id && session["context"]["tokens"] == tokens;
        until("the turn to be read", || self.json(&["status"])["sessions"].as_array().unwrap().iter().any(is_there));
    }
}

/// A child that does not outlive its test.
pub(crate) struct Process(pub(crate) Child);

impl Process {
    pub(crate) fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.0), signal).unwrap();
    }

    pub(crate) fn stdout(&mut self) -> Lines {
        Lines::of(self.0.stdout.take().unwrap())
    }

    #[track_caller]
    pub(crate) fn stop(mut self, signal: Signal) -> ExitStatus {
        self.signal(signal);
        self.wait()
    }

    #[track_caller]
    pub(crate) fn wait(&mut self) -> ExitStatus {
        until_some("the process to exit", || self.0.try_wait().unwrap())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
