//! A unit of `systemd --user`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use settings::Folders;

use super::launch::Launch;
use super::manager::{Manager, fill};
use super::tool::Tool;

const TEMPLATE: &str = include_str!("../../../../systemd/agentgem-warm.service");
const UNIT: &str = "agentgem-warm.service";
const ENABLE: [&str; 4] = ["--user", "enable", "--now", UNIT];
/// Older versions warn of these keys, and keep to one pause between restarts.
const BACK_OFF: [&str; 2] = ["RestartSteps=5", "RestartMaxDelaySec=10min"];
const BACK_OFF_SINCE: u32 = 254;

pub(super) struct Systemd {
    systemctl: Tool,
    unit: PathBuf,
    /// Where the first release put it.
    unit_by_shell: PathBuf,
}

impl Systemd {
    pub(super) fn find(folders: &Folders) -> Option<Self> {
        let systemctl = Tool::find("systemctl")?;
        let unit_by_shell = folders.config.with_file_name("systemd/user").join(UNIT);
        let unit = match unit_folder(&systemctl) {
            Some(folder) => folder.join(UNIT),
            // With nobody to ask, a unit that is there may well be in its right place.
            None if unit_by_shell.exists() => unit_by_shell.clone(),
            None => folders.home.join(".config/systemd/user").join(UNIT),
        };
        Some(Self { systemctl, unit, unit_by_shell })
    }

    fn version(&self) -> Option<u32> {
        self.systemctl.run(&["--version"]).ok()?.split_whitespace().nth(1)?.parse().ok()
    }

    fn tell(&self, verb: &str) -> Result<()> {
        self.systemctl.run(&["--user", verb, UNIT]).map(drop)
    }

    fn reload(&self) -> Result<()> {
        self.systemctl.run(&["--user", "daemon-reload"]).map_err(|error| {
            anyhow!("{error}\nWhere `systemd --user` does not run, start `agentgem warm --watch --nudge` yourself.")
        })?;
        // A unit that has failed too often would refuse to start. One that is not loaded has nothing to reset.
        let _ = self.tell("reset-failed");
        Ok(())
    }
}

/// systemd goes by the environment that it was started in, which need not have the shell's `XDG_CONFIG_HOME`.
fn unit_folder(systemctl: &Tool) -> Option<PathBuf> {
    let searched = shlex::split(&systemctl.run(&["--user", "show", "--property=UnitPath", "--value"]).ok()?)?;
    let mut folders = searched.iter().map(Path::new);
    // The first of this name is in the config folder, beside the one for the user's own units.
    Some(folders.find(|folder| folder.ends_with("systemd/user.control"))?.with_file_name("user"))
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('%', "%%"))
}

fn exec_start(Launch { program, arguments, .. }: &Launch) -> String {
    // In a program's path, systemd refuses quotes and backslashes and has no escape for `$`. An argument may hold all.
    let start = if program.contains(['"', '\'', '\\', '$']) {
        format!("/bin/sh -c {} {}", quoted(r#"exec "$0" "$@""#), quoted(program)).replace('$', "$$")
    } else {
        quoted(program)
    };
    format!("ExecStart={start} {}", arguments.join(" "))
}

impl Manager for Systemd {
    fn name(&self) -> &'static str {
        "systemd"
    }

    fn unit_path(&self) -> &Path {
        &self.unit
    }

    fn links(&self) -> Vec<PathBuf> {
        vec![self.unit.with_file_name("default.target.wants").join(UNIT)]
    }

    fn misplaced_unit(&self) -> Option<&Path> {
        let is_other = self.unit_by_shell.canonicalize().ok()? != self.unit.canonicalize().unwrap_or_default();
        is_other.then_some(&self.unit_by_shell)
    }

    fn render(&self, launch: &Launch) -> String {
        let assignment = |(name, value): &(&str, String)| format!("Environment={}", quoted(&format!("{name}={value}")));
        let back_off =
            if self.version() >= Some(BACK_OFF_SINCE) { BACK_OFF.map(Into::into).into() } else { Vec::new() };
        let slots = [
            ("@COMMAND@", vec![exec_start(launch)]),
            ("@ENVIRONMENT@", launch.environment.iter().map(assignment).collect()),
            ("@BACK_OFF@", back_off),
        ];
        fill(TEMPLATE, &slots)
    }

    fn enable_command(&self) -> String {
        self.systemctl.as_typed(&ENABLE)
    }

    fn advice(&self) -> Option<&'static str> {
        let user = rustix::process::getuid().as_raw().to_string();
        let answer = Tool::find("loginctl").and_then(|tool| tool.run(&["show-user", &user, "-p", "Linger"]).ok());
        answer.is_none_or(|answer| answer.trim() != "Linger=yes").then_some(
            "The service stops when your last login ends. To have it outlive an SSH login, run `loginctl enable-linger`.",
        )
    }

    fn is_enabled(&self) -> bool {
        self.tell("is-enabled").is_ok()
    }

    fn is_running(&self) -> bool {
        self.tell("is-active").is_ok()
    }

    fn enable(&self) -> Result<()> {
        self.reload()?;
        self.systemctl.run(&ENABLE).map(drop)
    }

    fn restart(&self) -> Result<()> {
        self.reload()?;
        self.tell("restart")
    }

    fn disable(&self) -> Result<()> {
        self.systemctl.run(&["--user", "disable", "--now", UNIT]).map(drop)
    }

    fn forget(&self) {
        // The link is still there if the manager could not be reached.
        self.links().into_iter().for_each(|link| _ = fs::remove_file(link));
        let _ = self.reload();
    }
}
