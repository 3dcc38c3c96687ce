//! A LaunchAgent.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use quick_xml::escape::partial_escape;
use settings::Folders;

use super::launch::Launch;
use super::manager::{Manager, fill};
use super::tool::Tool;

const TEMPLATE: &str = include_str!("../../../../launchd/agentgem-warm.plist");
const LABEL: &str = "agentgem-warm";
/// launchd kills a job 20 seconds after asking it to stop.
const STOP_TIMEOUT: Duration = Duration::from_secs(25);
const PERMISSION: &str = "macOS shows no nudge until you allow it:
  1. Run `agentgem doctor --test-notification`.
  2. Open System Settings > Notifications.
  3. Allow them for terminal-notifier if it is installed, and else for Script Editor.";

pub(super) struct Launchd {
    launchctl: Tool,
    plist: PathBuf,
    domain: String,
}

impl Launchd {
    pub(super) fn find(folders: &Folders) -> Option<Self> {
        Some(Self {
            launchctl: Tool::find("launchctl")?,
            plist: folders.home.join(format!("Library/LaunchAgents/{LABEL}.plist")),
            domain: format!("gui/{}", rustix::process::getuid().as_raw()),
        })
    }

    fn target(&self) -> String {
        format!("{}/{LABEL}", self.domain)
    }

    fn tell(&self, verb: &str) -> Result<String> {
        self.launchctl.run(&[verb, &self.target()])
    }

    fn is_loaded(&self) -> bool {
        self.tell("print").is_ok()
    }
}

fn string(text: &str) -> String {
    format!("    <string>{}</string>", partial_escape(text))
}

impl Manager for Launchd {
    fn name(&self) -> &'static str {
        "launchd"
    }

    fn unit_path(&self) -> &Path {
        &self.plist
    }

    fn render(&self, Launch { program, arguments, environment }: &Launch) -> String {
        let command = [program.as_str()].into_iter().chain(arguments.iter().copied()).map(string);
        let entries = environment.iter().flat_map(|(name, value)| [format!("    <key>{name}</key>"), string(value)]);
        fill(TEMPLATE, &[("@COMMAND@", command.collect()), ("@ENVIRONMENT@", entries.collect())])
    }

    fn enable_command(&self) -> String {
        let enable = self.launchctl.as_typed(&["enable", &self.target()]);
        format!("{enable} && {}", self.launchctl.as_typed(&["bootstrap", &self.domain, &self.plist.to_string_lossy()]))
    }

    fn advice(&self) -> Option<&'static str> {
        Some(PERMISSION)
    }

    fn is_enabled(&self) -> bool {
        self.is_loaded()
    }

    fn is_running(&self) -> bool {
        self.tell("print").is_ok_and(|job| job.contains("state = running"))
    }

    fn enable(&self) -> Result<()> {
        if self.is_running() {
            return Ok(());
        }
        self.restart()
    }

    fn restart(&self) -> Result<()> {
        self.disable()?;
        // launchd remembers that a job was once disabled, even if its file was deleted since, and would not load it.
        let load = |_| self.launchctl.run(&["bootstrap", &self.domain, &self.plist.to_string_lossy()]);
        let loaded = self.tell("enable").and_then(load);
        loaded.map(drop).map_err(|error| {
            anyhow!("{error}\nLog in at the Mac's screen, and allow agentgem under System Settings > Login Items.")
        })
    }

    fn disable(&self) -> Result<()> {
        if !self.is_loaded() {
            return Ok(());
        }
        self.tell("bootout")?;
        // It returns before the job has gone, and until then the job cannot be loaded again.
        let start = Instant::now();
        while self.is_loaded() {
            ensure!(start.elapsed() < STOP_TIMEOUT, "launchd has not stopped {LABEL}; try again in a moment");
            std::thread::sleep(Duration::from_millis(100));
        }
        Ok(())
    }
}
