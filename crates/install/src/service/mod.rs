//! The login service, under systemd or launchd.

mod launch;
mod launchd;
mod manager;
mod running;
mod systemd;
mod tool;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use settings::Folders;

use self::launch::Launch;
use self::launchd::Launchd;
use self::manager::Manager;
pub(crate) use self::running::is_daemon_outdated;
use self::running::is_daemon_running;
pub use self::running::stop_daemon;
use self::systemd::Systemd;
use crate::new_folders;

pub struct Service(Box<dyn Manager>);

#[derive(Serialize)]
pub struct ServiceState {
    pub manager: &'static str,
    pub path: String,
    pub installed: bool,
    /// Whether it starts at login.
    pub enabled: bool,
    pub running: bool,
}

impl ServiceState {
    pub fn describe(&self) -> String {
        let condition = match self {
            Self { installed: false, .. } => return "not installed".to_owned(),
            Self { enabled: true, running: true, .. } => "enabled and running",
            Self { enabled: true, .. } => "enabled, but not running",
            Self { running: true, .. } => "running, but not enabled",
            Self { .. } => "installed, but not enabled",
        };
        format!("{condition} ({})", self.path)
    }
}

impl Service {
    /// Fails on a system that has neither manager.
    pub fn find(folders: &Folders) -> Result<Self> {
        let launchd = Launchd::find(folders).map(|manager| Self(Box::new(manager)));
        launchd.or_else(|| Some(Self(Box::new(Systemd::find(folders)?)))).context(
            "the login service needs systemd or launchd, and neither systemctl nor launchctl is on the PATH; \
             have your system start `agentgem warm --watch --nudge` at login instead",
        )
    }

    pub fn manager(&self) -> &'static str {
        self.0.name()
    }

    pub fn path(&self) -> &Path {
        self.0.unit_path()
    }

    pub fn state(&self) -> ServiceState {
        let installed = self.path().exists();
        ServiceState {
            manager: self.0.name(),
            path: self.path().to_string_lossy().into_owned(),
            installed,
            enabled: installed && self.0.is_enabled(),
            running: installed && self.0.is_running(),
        }
    }

    /// The unit for this binary and this process's environment.
    pub fn unit(&self, is_nudging: bool) -> Result<String> {
        Ok(self.0.render(&Launch::of_this_process(is_nudging)?))
    }

    /// Returns whether the file has changed.
    pub fn install(&self, folders: &Folders, unit: &str) -> Result<bool> {
        self.remove_misplaced_unit()?;
        if self.has_unit(unit) {
            return Ok(false);
        }
        let path = self.path();
        let written = new_folders::noting(folders, &[path.to_owned()], || store::files::replace(path, unit.as_bytes()));
        written.with_context(|| format!("cannot write {}", path.display()))?;
        Ok(true)
    }

    /// As [`Self::unit`], without nudges if the unit that is there has none.
    pub(crate) fn renewed_unit(&self) -> Result<String> {
        self.unit(fs::read_to_string(self.path()).map_or(true, |present| present.contains("--nudge")))
    }

    pub(crate) fn has_unit(&self, unit: &str) -> bool {
        fs::read(self.path()).is_ok_and(|present| present == unit.as_bytes())
    }

    pub fn enable_command(&self) -> String {
        self.0.enable_command()
    }

    pub fn advice(&self) -> Option<&'static str> {
        self.0.advice()
    }

    /// What a person has to do before the service runs at every login.
    pub fn next_step(&self, state: &ServiceState) -> Option<String> {
        match state {
            ServiceState { installed: false, .. } => Some("Run `agentgem service install --now`.".to_owned()),
            ServiceState { enabled: false, .. } => Some(format!("Run `{}`.", self.enable_command())),
            ServiceState { running: false, .. } => Some(
                "Stop any daemon that you started by hand, and run `agentgem service restart`. \
             If agentgem has moved, run `agentgem service install --now`."
                    .to_owned(),
            ),
            ServiceState { .. } => None,
        }
    }

    /// Starts the service now and at every login, with a new unit if it ran `before` with another.
    /// Returns whether a daemon that was started by hand had to be stopped for it.
    pub fn start(&self, folders: &Folders, before: &ServiceState, has_new_unit: bool) -> Result<bool> {
        // The service would give way to such a daemon, and nothing would run once its terminal is closed.
        let has_rival = !before.running && is_daemon_running(folders);
        new_folders::noting(folders, &self.0.links(), || self.0.enable())?;
        let has_stopped_rival = has_rival && stop_daemon(folders)?;
        if has_rival || has_new_unit && before.running {
            self.restart()?;
        }
        Ok(has_stopped_rival)
    }

    pub fn restart(&self) -> Result<()> {
        ensure!(self.path().exists(), "the service is not installed; run `agentgem service install --now`");
        self.0.restart()
    }

    /// Returns whether there was a service.
    pub fn uninstall(&self) -> Result<bool> {
        let (path, had_misplaced_unit) = (self.path(), self.remove_misplaced_unit()?);
        if !path.exists() {
            return Ok(had_misplaced_unit);
        }
        // A manager refuses to stop what it never loaded, and may itself not be running.
        if let Err(error) = self.0.disable()
            && self.0.is_running()
        {
            return Err(error.context("the service is still running, so its unit stays"));
        }
        fs::remove_file(path).with_context(|| format!("cannot delete {}", path.display()))?;
        self.0.forget();
        Ok(true)
    }

    /// Returns whether there was one.
    fn remove_misplaced_unit(&self) -> Result<bool> {
        let Some(path) = self.0.misplaced_unit() else { return Ok(false) };
        fs::remove_file(path).with_context(|| format!("cannot delete {}", path.display()))?;
        Ok(true)
    }
}
