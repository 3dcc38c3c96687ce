//! A channel or the record hangs, or a turn has no time to be known by.

use std::fs;

use rustix::process::Signal;
use serde_json::Value;

use super::rig::{BLOATED, MIXED, Rig};
use crate::support::{Claude, Desktop, until};

#[test]
fn a_frozen_desktop_is_reported_and_holds_up_no_other_channel() {
    let rig = Rig::new();
    rig.configure("[nudge]\ncommand = 'cat >> ~/received'");
    let desktop = Desktop::start(&rig);
    let _daemon = rig.start();
    desktop.bus.signal(Signal::STOP);
    (0..6).for_each(|_| drop(rig.provoke("shop")));
    assert!(rig.await_problem("desktop").contains("does not answer"));
    rig.assert_logged_once("could not be shown");
    desktop.bus.signal(Signal::CONT);
    rig.assert_recovered(6, 6);
    desktop.expect(7);
}

#[test]
fn a_command_that_hangs_is_run_only_a_few_times_at_once() {
    let rig = Rig::new();
    rig.nudge_with("echo >> ~/started; flock -s ~/gate cat >> ~/received");
    let gate = fs::File::create(rig.path("gate")).unwrap();
    gate.lock().unwrap();
    let _daemon = rig.start();
    (0..20).for_each(|_| drop(rig.session("shop", MIXED)));
    let started = || fs::read(rig.path("started")).unwrap_or_default().len();
    until("the first commands", || started() >= 4);
    rig.assert_agrees(20);
    assert_eq!(started(), 4);
    gate.unlock().unwrap();
    rig.assert_recovered(20, 20);
}

#[test]
fn a_record_that_another_process_has_locked_is_written_later() {
    let rig = Rig::new();
    let lock = fs::File::open(rig.write(".local/share/agentgem/nudges.lock", "")).unwrap();
    lock.lock().unwrap();
    let _daemon = rig.start();
    rig.provoke("shop");
    assert!(rig.await_problem("record").contains("another process holds"));
    lock.unlock().unwrap();
    until("the record", || rig.json(&["nudges"])["nudges"].as_array().unwrap().len() == 1);
    rig.assert_recovered(1, 1);
}

fn undated_turn(log: &Claude, tokens: u64) {
    let undated = |mut record: Value| {
        record.as_object_mut().unwrap().remove("timestamp");
        record
    };
    log.add(&[log.prompt("Carry on."), log.reply(tokens)].map(undated));
}

#[test]
fn a_turn_without_a_time_is_told_once() {
    let rig = Rig::new();
    let daemon = rig.start();
    let never_dated = Claude::new(&rig, "/home/dev/shop");
    undated_turn(&never_dated, MIXED);
    rig.await_nudge(&never_dated, "mixed");
    let once_dated = rig.session("shop", 20_000);
    once_dated.turn(MIXED);
    rig.await_nudge(&once_dated, "mixed");
    undated_turn(&once_dated, BLOATED);
    rig.await_nudge(&once_dated, "bloated");
    assert!(daemon.stop(Signal::TERM).success());

    undated_turn(&never_dated, MIXED + 1000);
    let _daemon = rig.start();
    rig.assert_recovered(2, 3);
}
