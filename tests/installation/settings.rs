//! A config that changes, and a daemon that is older than the command.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixListener;

use super::BROKEN_CONFIG;
use crate::support::{Claude, Desktop, Home, until};

const MINIMAL: &str = "[nudge]\nminimal = true";
const MINIMAL_BODY: &str =
    "Now mixed: 140k of 167k tokens (84%).\nRun `agentgem handoff --copy`, then run /clear and paste.";

#[test]
fn a_bad_config_is_reported_and_the_last_good_one_stays() {
    let home = Home::new();
    home.configure(MINIMAL);
    let desktop = Desktop::start(&home);
    let _daemon = home.daemon(&["--nudge"]);
    home.configure(BROKEN_CONFIG);
    until("the report", || home.stderr().contains("line 2, at `nudge.minimal`"));
    assert!(home.error(&["status"], 1).contains("line 2"));
    Claude::new(&home, "/home/dev/shop").turn(140_000);
    assert_eq!(desktop.expect(1)[0].body, MINIMAL_BODY);
}

#[test]
fn the_daemon_starts_despite_a_bad_config_and_loads_the_corrected_one() {
    let home = Home::new();
    home.configure("budget = 'plenty'");
    let desktop = Desktop::start(&home);
    let daemon = home.spawn(&mut home.command(&["warm", "--watch", "--nudge"]));
    until("the report", || home.stderr().contains("line 1, at `budget`"));
    home.configure(MINIMAL);
    let _daemon = home.await_daemon(daemon);
    until("the reload", || home.stderr().contains("the settings have changed"));
    Claude::new(&home, "/home/dev/shop").turn(140_000);
    assert_eq!(desktop.expect(1)[0].body, MINIMAL_BODY);
}

#[test]
fn a_command_that_meets_an_older_daemon_answers_and_says_how_to_restart_it() {
    let home = Home::new();
    Claude::new(&home, "/home/dev/shop").turn(20_000);
    let socket = home.path("run/old.sock");
    let listener = UnixListener::bind(&socket).unwrap();
    home.write(".local/share/agentgem/daemon.lock", socket.to_str().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            let _ = stream.write_all(b"HTTP/1.0 200 OK\r\nagentgem-version: 0.0.1\r\ncontent-length: 2\r\n\r\n{}");
        }
    });
    assert_eq!(home.json(&["sessions"])["total"], 1);
    let warning = home.error(&["sessions"], 0);
    assert!(warning.contains("version 0.0.1") && warning.contains("agentgem service restart"), "{warning}");
}
