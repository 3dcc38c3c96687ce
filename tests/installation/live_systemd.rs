//! The service under a real `systemd --user`, which has a control group and a mount namespace of its own.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use super::manager::{UNIT, real};
use crate::support::{Claude, Desktop, Finish, Home, Process, until, until_some};

const MANAGER: &str = "/lib/systemd/systemd";

/// Whatever still runs in it is killed at the end.
struct ControlGroup(PathBuf);

impl ControlGroup {
    /// `None` unless the machine lets us make one, and start systemd in it.
    fn make(home: &Home) -> Option<Self> {
        let may_unshare = home.program("unshare").args(["--mount", "--cgroup", "true"]).finish().status.success();
        let mounts = fs::read_to_string("/proc/mounts").ok().filter(|_| may_unshare && Path::new(MANAGER).exists())?;
        let root = mounts.lines().find(|mount| mount.contains(" cgroup2 "))?.split(' ').nth(1)?;
        let groups = fs::read_to_string("/proc/self/cgroup").ok()?;
        let own = groups.lines().find_map(|line| line.strip_prefix("0::"))?;
        let group = PathBuf::from(format!("{root}{own}/agentgem-{}", std::process::id()));
        fs::create_dir(&group).ok().map(|()| Self(group))
    }

    fn remove(group: &Path) -> bool {
        let inner = fs::read_dir(group).into_iter().flatten().flatten().filter(|entry| entry.path().is_dir());
        inner.filter(|entry| !Self::remove(&entry.path())).count() == 0 && fs::remove_dir(group).is_ok()
    }
}

impl Drop for ControlGroup {
    fn drop(&mut self) {
        if fs::write(self.0.join("cgroup.kill"), "1").is_ok() {
            until("the control group to be empty", || Self::remove(&self.0));
        }
    }
}

/// Starts the manager, and has the home's `systemctl` reach it.
fn log_in(home: &mut Home, group: &ControlGroup) -> Process {
    let inside = format!(
        "mount -t cgroup2 none /sys/fs/cgroup && mount -t tmpfs none /run && mkdir -p /run/systemd/system && exec {MANAGER} --user"
    );
    let enter = r#"echo $$ > "$0/cgroup.procs" && exec unshare --mount --cgroup sh -c "$1""#;
    let manager = home.spawn(home.program("sh").args(["-c", enter]).arg(&group.0).arg(inside));
    let script =
        format!("#!/bin/sh\nexec nsenter --target {} --mount {} \"$@\"\n", manager.0.id(), real("systemctl").display());
    fs::set_permissions(home.write("bin/systemctl", script), fs::Permissions::from_mode(0o755)).unwrap();
    let search_path = format!("{}:{}", home.path("bin").display(), home.env["PATH"]);
    home.env.insert("PATH", search_path);
    until("the manager", || home.path("run/bus").exists() && systemctl(home, &["is-active", "default.target"]));
    manager
}

fn systemctl(home: &Home, arguments: &[&str]) -> bool {
    home.program(home.path("bin/systemctl")).arg("--user").args(arguments).finish().status.success()
}

fn await_daemon(home: &Home, other_than: i64) -> i64 {
    until_some("the service", || {
        let daemon = home.json(&["status"])["daemon"].take();
        daemon["pid"].as_i64().filter(|&pid| pid != other_than && daemon["ready"] == true)
    })
}

#[test]
fn it_starts_nudges_takes_clicks_outlives_a_kill_and_goes() {
    let mut home = Home::new();
    let Some(group) = ControlGroup::make(&home) else {
        return eprintln!("skipped: a real systemd needs root and a control group of version 2");
    };
    fs::set_permissions(home.path("run"), fs::Permissions::from_mode(0o700)).unwrap();
    home.write(&format!("{UNIT}.d/quick.conf"), "[Service]\nRestartSec=100ms\n");
    // Nothing else that the machine starts at a login is wanted.
    for unit in ["dunst.service", "at-spi-dbus-bus.service"] {
        symlink("/dev/null", home.path(UNIT).with_file_name(unit)).unwrap();
    }
    let manager = log_in(&mut home, &group);
    let desktop = Desktop::on(manager, &home);

    // Only the shell has these.
    for (name, folder) in [("XDG_CONFIG_HOME", "my config"), ("XDG_DATA_HOME", "my $data")] {
        home.env.insert(name, home.path(folder).to_str().unwrap().into());
    }
    home.text(&["service", "install", "--now"]);
    let first = await_daemon(&home, 0);
    assert!(home.path(UNIT).exists() && home.json(&["service", "status"])["enabled"] == true);

    let mut log = Claude::new(&home, "/home/dev/shop");
    log.path = home.path(&format!(".claude/projects/${{HOME}} %h/{}.jsonl", log.id));
    log.turn(140_000);
    desktop.click(&desktop.expect(1)[0], "mute");
    until("the mute", || home.json(&["status"])["muted"] == json!([log.id]));
    home.text(&["mute", "--off", &log.id]);

    kill_process(Pid::from_raw(first as i32).unwrap(), Signal::KILL).unwrap();
    let second = await_daemon(&home, first);
    log.turn(160_000);
    desktop.expect(2);
    home.text(&["service", "restart"]);
    await_daemon(&home, second);

    home.text(&["uninstall"]);
    assert_eq!(home.json(&["status"])["daemon"]["running"], false);
    assert!(!home.path(UNIT).exists() && !systemctl(&home, &["is-enabled", "agentgem-warm.service"]));
    desktop.expect(2);
}
