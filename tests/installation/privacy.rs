//! Under launchd, a look at a project in Documents blocks until a dialog is answered. strace plays that dialog.

use std::fs;

use jiff::SignedDuration;
use rustix::process::{Pid, Signal, kill_process};

use super::manager::home_with;
use crate::support::{Claude, Desktop, Home, Process, until};

/// Its project's settings give it a limit of 157,000.
fn session(home: &Home, name: &str, age: SignedDuration) -> Claude {
    home.write(&format!("Documents/{name}/.claude/settings.json"), r#"{ "autoCompactWindow": 190000 }"#);
    Claude { age, ..Claude::new(home, home.path("Documents").join(name).to_str().unwrap()) }
}

/// It is killed with its daemon, whose threads it may hold.
struct Dialog(Pid);

impl Drop for Dialog {
    fn drop(&mut self) {
        let _ = kill_process(self.0, Signal::KILL);
    }
}

fn start_behind_dialog(home: &Home, logs: [&Claude; 2]) -> (Process, Dialog) {
    let mut strace = home.program("strace");
    strace.args(["-D", "-f", "-o", "looks", "-e", "trace=%file", "-e", "inject=%file:delay_enter=600s"]);
    for log in logs {
        strace.args([".git", ".claude/settings.json"].map(|file| format!("--trace-path={}/{file}", log.project)));
    }
    strace.arg(home.command(&[]).get_program()).args(["warm", "--watch", "--nudge"]);
    let daemon = home.spawn(strace.env("XPC_SERVICE_NAME", "agentgem-warm"));
    // A command that found no daemon would fill the cache by itself.
    until("the daemon", || home.stderr().contains("watching"));
    let status = fs::read_to_string(format!("/proc/{}/status", daemon.0.id())).unwrap();
    let tracer = status.lines().find_map(|line| line.strip_prefix("TracerPid:")).unwrap().trim().parse().unwrap();
    (daemon, Dialog(Pid::from_raw(tracer).unwrap()))
}

#[test]
fn no_nudge_waits_for_the_dialog_and_an_old_project_is_opened_only_when_asked_about() {
    let home = Home::new();
    let desktop = Desktop::start(&home);
    let (old, live) =
        (session(&home, "old", SignedDuration::from_hours(3)), session(&home, "shop", SignedDuration::ZERO));
    old.turn(20_000);
    let (_daemon, dialog) = start_behind_dialog(&home, [&old, &live]);
    let limit_of = |log: &Claude| {
        let sessions = home.json(&["sessions"])["sessions"].take();
        sessions.as_array().unwrap().iter().find(|session| session["id"] == log.id).unwrap()["context"]["limit"].clone()
    };
    assert_eq!((limit_of(&old), &home.json(&["status"])["problems"][0]), (167_000.into(), &serde_json::Value::Null));

    live.turn(140_000);
    assert!(desktop.expect(1)[0].body.contains("of 167k"));
    assert!(String::from_utf8(home.run(&["doctor"]).stdout).unwrap().contains("macOS is asking"));

    drop(dialog);
    until("the project's own limit", || limit_of(&live) == 157_000);
    assert_eq!(limit_of(&old), 167_000);
    assert_eq!(home.json(&["report", &old.id])["context"]["limit"], 157_000);
}

#[test]
fn the_doctor_explains_the_dialog_where_there_is_launchd() {
    let explains =
        |manager| String::from_utf8(home_with(&[manager]).run(&["doctor"]).stdout).unwrap().contains("Documents");
    assert_eq!(["launchctl", "systemctl"].map(explains), [true, false]);
}
