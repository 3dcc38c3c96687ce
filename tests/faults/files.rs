//! The agents' folders cannot be watched, move about, or hold things that are no logs.

use std::fs;
use std::os::unix::fs::symlink;

use rustix::fs::{CWD, Mode, mkfifoat};
use serde_json::json;

use super::rig::{BLOATED, Rig, memory};
use crate::support::{Codex, LongRead, append, until};

const ROOT: &str = ".claude/projects";

fn polls_without(resource: &str, allowed: u32, history: usize) {
    let rig = Rig::new();
    rig.history(history);
    rig.warm();
    let _daemon = rig.start_confined(&format!("echo {allowed} > /proc/sys/user/max_inotify_{resource}"));
    assert!(rig.await_problem("watches").contains("fs.inotify.max_user_watches"));
    rig.provoke("shop").turn(BLOATED);
    rig.assert_recovered(history + 1, 2);
    assert_eq!(rig.json(&["status"])["daemon"]["polling"], true);
    rig.assert_logged_once("polling for changes");
}

#[test]
fn with_too_few_watches_it_polls_and_says_so() {
    polls_without("watches", 3, 20);
}

#[test]
fn with_no_inotify_at_all_it_polls_and_says_so() {
    // So many that a scan outlasts the first wait of a command.
    polls_without("instances", 0, 1000);
}

#[test]
fn a_root_that_is_deleted_and_made_again_is_watched_again() {
    let rig = Rig::new();
    let _daemon = rig.start();
    for _ in 0..3 {
        rig.provoke("shop");
        fs::remove_dir_all(rig.path(ROOT)).unwrap();
        // Long enough for the daemon to see it gone, and mostly too short for its next look at the roots.
        rig.assert_agrees(0);
    }
    rig.assert_recovered(0, 3);
}

#[test]
fn a_root_that_is_a_link_is_followed_wherever_it_points() {
    let rig = Rig::new();
    fs::create_dir(rig.path(".claude")).unwrap();
    let point_at = |target: &str| {
        symlink(rig.path(target), rig.path("link")).unwrap();
        fs::rename(rig.path("link"), rig.path(ROOT)).unwrap();
    };
    point_at(ROOT);
    let _daemon = rig.start();
    for disk in ["first", "second"] {
        fs::create_dir(rig.path(disk)).unwrap();
        point_at(disk);
        rig.provoke("shop");
        rig.assert_agrees(1);
    }
    rig.assert_recovered(1, 2);
}

#[test]
fn links_that_loop_or_double_a_folder_hide_nothing() {
    let rig = Rig::new();
    let _daemon = rig.start();
    let log = rig.provoke("shop");
    let links = [("loop", "."), ("twin", "-home-dev-shop"), ("itself", "itself")];
    links.iter().for_each(|(name, target)| symlink(target, rig.path(ROOT).join(name)).unwrap());
    rig.provoke("shop");
    rig.assert_agrees(2);
    links.iter().for_each(|(name, _)| fs::remove_file(rig.path(ROOT).join(name)).unwrap());
    log.turn(BLOATED);
    rig.assert_agrees(2);
    rig.provoke("shop");
    rig.assert_recovered(3, 4);
}

#[test]
fn a_fifo_named_like_a_log_is_reported_and_blocks_nothing() {
    let rig = Rig::new();
    let _daemon = rig.start();
    let fifo = rig.provoke("shop").path.with_file_name("00000000-0000-4000-8000-000000000000.jsonl");
    mkfifoat(CWD, &fifo, Mode::RWXU).unwrap();
    assert!(rig.await_problem("logs").contains("not a regular file"));
    rig.assert_recovered(1, 1);
    rig.assert_logged_once("not a regular file");
    fs::remove_file(fifo).unwrap();
    until("the problem to end", || rig.problem("logs").is_none());
}

#[test]
fn a_log_of_two_gigabytes_is_read_in_little_memory() {
    let rig = Rig::new();
    let log = rig.session("huge", 20_000);
    // A hole takes no space, and reads as one line of zeros.
    let pad_to = |size: u64| {
        fs::File::options().write(true).open(&log.path).unwrap().set_len(size).unwrap();
        append(&log.path, "\n");
    };
    pad_to(2 << 30);
    // A command does the first read, since a busy machine leaves the daemon's background threads too little time.
    let cap = format!("--data={}", 400 << 20);
    rig.require(&["prlimit", &cap, rig.watcher().get_program().to_str().unwrap(), "warm"], "install util-linux");
    let daemon = rig.start_limited(&cap);
    pad_to((2 << 30) + (70 << 20));
    log.turn(BLOATED);
    rig.assert_recovered(1, 1);
    assert_eq!(rig.json(&["status"])["reading"]["skipped_lines"], 2);
    assert!(memory(&daemon, "VmHWM") < 150_000);
}

#[test]
fn a_new_root_is_noticed_during_the_first_catch_up() {
    let rig = Rig::new();
    let history = rig.history(1).remove(0);
    let codex = Codex::new(&rig, "/home/dev/shop");
    let long_read = LongRead::prepare(&history.path);
    let _daemon = rig.spawn(&mut rig.watcher());
    // A command that came before the daemon would begin the long read itself.
    until("the daemon's socket", || {
        fs::read(rig.path(".local/share/agentgem/daemon.lock")).is_ok_and(|note| !note.is_empty())
    });
    long_read.await_start(&rig);

    let codex = codex.begin(json!({}));
    codex.turn(230_000);
    until("a nudge", || rig.received().iter().any(|(session, _)| *session == codex.id));
    assert_eq!(rig.json(&["status"])["daemon"]["ready"], false);
}
