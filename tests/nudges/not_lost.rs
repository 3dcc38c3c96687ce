//! A nudge that is owed arrives, whatever the clock, the zone, the disk or the channel does.

use std::fs::{self, File};

use jiff::SignedDuration;
use rustix::process::Signal;
use serde_json::{Value, json};

use super::rig::Rig;
use crate::support::{Claude, Desktop, Gptme, Home, Process, until};

const SHOP: &str = "/home/dev/shop";

#[test]
fn a_turn_counts_whichever_way_its_date_has_stepped() {
    let rig = Rig::new();
    let (_daemon, mut sizes) = (rig.start(), Vec::new());
    for seconds in [20, 7_200, -7_200] {
        let mut log = Claude::new(&rig, SHOP);
        for (age, tokens) in [(0, 140_000), (seconds, 160_000)] {
            log.age = SignedDuration::from_secs(age);
            log.turn(tokens);
            sizes.push(tokens);
            rig.expect(&sizes);
            assert!(rig.hook(&log));
        }
    }
}

#[test]
fn a_gptme_conversation_in_any_other_zone_is_live_and_told_of_once() {
    let mut rig = Rig::new();
    let (daemon, mut sizes) = (rig.start(), Vec::new());
    for minutes in [-8 * 60, 5 * 60 + 45, 13 * 60] {
        let mut chat = Gptme::new(&rig, &format!("zone{minutes}"), "markdown");
        chat.reply(110_000, "Working.").shift_times(SignedDuration::from_mins(minutes)).replace();
        sizes.push(110_000);
        rig.expect(&sizes);
        let last_active: jiff::Timestamp = rig.report(&chat.path)["last_active"].as_str().unwrap().parse().unwrap();
        assert!(last_active.duration_until(jiff::Timestamp::now()).as_mins().abs() < 30);
    }
    daemon.stop(Signal::TERM);
    fs::remove_dir_all(rig.path(".cache")).unwrap();
    rig.0.env.insert("TZ", "JST-9".into());
    let _daemon = rig.start();
    rig.expect(&sizes);
}

#[test]
fn a_call_that_makes_its_own_turn_heavier_is_news() {
    let rig = Rig::new();
    rig.configure("thresholds.sprawl_areas = 2\nweights.task-sprawl = 30");
    let log = Claude::new(&rig, SHOP);
    let first = log.call(20_000, "Read", json!({ "file_path": format!("{SHOP}/a/x") }));
    let mut second = log.call(20_000, "Read", json!({ "file_path": format!("{SHOP}/b/x") }));
    second["message"]["id"] = first["message"]["id"].clone();
    let shown = [first, second].map(|line| {
        log.add(&[line]);
        rig.hook(&log)
    });
    assert_eq!(shown, [false, true]);
}

#[test]
fn the_hook_shows_a_nudge_once_when_no_file_can_grow_or_its_folder_is_unusable() {
    for has_data_folder in [true, false] {
        let rig = Rig::new();
        if !has_data_folder {
            rig.write(".local/share/agentgem", "");
        }
        let log = Claude::new(&rig, SHOP);
        let shown = [140_000, 141_000, 160_000].map(|tokens| {
            log.turn(tokens);
            [(); 2].map(|()| {
                let mut hook = rig.program("prlimit");
                hook.arg("--fsize=0").arg(rig.command(&[]).get_program()).arg("hook");
                rig.hook_through(hook, &log)
            })
        });
        assert_eq!(shown, [[true, false], [false, false], [true, false]]);
        log.turn(161_000);
        assert!(!rig.hook(&log));
    }
}

#[test]
fn unanswered_notifications_hold_up_no_others_and_are_not_repeated() {
    let home = Home::new();
    let desktop = Desktop::start(&home);
    desktop.stop_answering();
    let daemon = home.daemon(&["--nudge"]);
    let logs: Vec<Claude> = (0..6).map(|_| Claude::new(&home, SHOP)).collect();
    logs.iter().for_each(|log| log.turn(140_000));
    desktop.expect(6);
    logs[0].turn(160_000);
    desktop.expect(7);
    assert!(daemon.stop(Signal::TERM).success());

    let _daemon = home.daemon(&["--nudge"]);
    logs[1].turn(160_000);
    assert!(desktop.expect(8)[7].body.contains("Now bloated"));
}

/// A daemon whose command has begun on a nudge, and goes on when the file that is returned is unlocked.
fn with_a_running_command(rig: &Rig) -> (Process, File) {
    rig.configure("[nudge]\ndesktop = false\ncommand = 'echo >> ~/started; flock -s ~/gate cat >> ~/received'");
    let gate = File::create(rig.path("gate")).unwrap();
    gate.lock().unwrap();
    let daemon = rig.start();
    Claude::new(rig, SHOP).turn(140_000);
    until("the command to start", || rig.path("started").exists());
    (daemon, gate)
}

fn last_try(rig: &Rig) -> Value {
    rig.json(&["nudges", "--project", "shop"])["nudges"][0]["channels"][0].clone()
}

#[test]
fn a_daemon_that_is_stopped_waits_for_its_command() {
    let rig = Rig::new();
    let (mut daemon, gate) = with_a_running_command(&rig);
    daemon.signal(Signal::TERM);
    std::thread::sleep(std::time::Duration::from_secs(2));
    gate.unlock().unwrap();
    assert!(daemon.wait().success());
    assert_eq!(last_try(&rig)["outcome"], "sent");
    let _daemon = rig.start();
    rig.expect(&[140_000]);
}

#[test]
fn a_command_that_outlasts_the_wait_is_ended_and_run_again() {
    let rig = Rig::new();
    let (daemon, gate) = with_a_running_command(&rig);
    assert!(daemon.stop(Signal::TERM).success());
    assert_eq!(last_try(&rig)["reason"], "it was ended because the daemon stopped");
    gate.unlock().unwrap();
    let _daemon = rig.start();
    rig.expect(&[140_000]);
}

#[test]
fn the_next_daemon_waits_for_the_command_of_one_that_was_killed() {
    for ends_before_the_start in [false, true] {
        let rig = Rig::new();
        let (daemon, gate) = with_a_running_command(&rig);
        daemon.stop(Signal::KILL);
        if ends_before_the_start {
            gate.unlock().unwrap();
            until("the command", || rig.path("received").metadata().is_ok_and(|file| file.len() > 0));
        }
        let _daemon = rig.start();
        gate.unlock().unwrap();
        rig.expect(&[140_000]);
        until("its end to be recorded", || last_try(&rig)["reason"] == "it ran on through a restart");
    }
}
