//! The daemon is killed, stopped, or wakes at another time.

use std::collections::HashMap;
use std::time::Duration;

use jiff::SignedDuration;
use rustix::process::Signal;

use super::rig::{BLOATED, MIXED, Rig};
use crate::support::{Claude, append, until};

#[test]
fn a_kill_at_any_moment_loses_nothing_and_repeats_nothing_that_was_recorded() {
    let rig = Rig::new();
    let history = rig.history(300);
    let times_sent = |log: &Claude| rig.received().iter().filter(|(session, _)| *session == log.id).count();
    let (mut live, mut when_recorded) = (Vec::new(), HashMap::new());
    // The pauses choose the moments of the kills: from before the cache is open to after the backfill.
    for pause in [0, 3, 8, 15, 25, 40, 60, 90, 140, 220, 350, 600] {
        history.iter().step_by(3).for_each(|log| log.turn(MIXED + pause));
        let daemon = rig.spawn(&mut rig.watcher());
        live.push(rig.session("shop", MIXED));
        std::thread::sleep(Duration::from_millis(pause));
        daemon.stop(Signal::KILL);
        let record = std::fs::read_to_string(rig.path(".local/share/agentgem/nudges.jsonl")).unwrap_or_default();
        for (index, log) in live.iter().enumerate().filter(|(_, log)| record.contains(&log.id)) {
            when_recorded.entry(index).or_insert_with(|| times_sent(log));
        }
    }
    let _daemon = rig.start();
    live.iter().for_each(|log| rig.await_nudge(log, "mixed"));
    rig.provoke("afterwards");
    rig.assert_agrees(300 + live.len() + 1);
    when_recorded.into_iter().for_each(|(index, times)| assert_eq!(times_sent(&live[index]), times));
}

#[test]
fn what_happens_while_it_is_stopped_and_its_events_overflow_is_found() {
    let rig = Rig::new();
    let history = rig.history(1000);
    rig.warm();
    let daemon = rig.start();
    let known = rig.provoke("shop");
    daemon.signal(Signal::STOP);
    let queue = std::fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap();
    // The kernel merges an event only with the one before it.
    history.iter().cycle().take(queue.trim().parse::<usize>().unwrap() + 1).for_each(|log| append(&log.path, "\n"));
    history[..100].iter().for_each(|log| std::fs::remove_file(&log.path).unwrap());
    history[100..].iter().for_each(|log| log.turn(BLOATED));
    known.turn(BLOATED);
    let unannounced = rig.session("unannounced", MIXED);
    daemon.signal(Signal::CONT);
    rig.await_nudge(&unannounced, "mixed");
    // Only a watch on the folder whose event was lost can find this one.
    rig.provoke("unannounced");
    rig.assert_recovered(903, 4);
}

#[test]
fn a_clock_that_jumps_either_way_silences_nothing() {
    let rig = Rig::new();
    let library = rig.require(&["faketime", "-m", "-f", "+0", "printenv", "LD_PRELOAD"], "install faketime");
    let clock = rig.write("clock", "+0");
    let mut command = rig.watcher();
    command.env("LD_PRELOAD", library.trim()).env("FAKETIME_TIMESTAMP_FILE", clock);
    command.envs(["FAKETIME_NO_CACHE", "FAKETIME_DONT_FAKE_MONOTONIC", "NO_FAKE_STAT"].map(|name| (name, "1")));
    let _daemon = rig.await_daemon(rig.spawn(&mut command));
    // A heavy session that waited would stay listed.
    let before = rig.provoke("before");
    before.add(&[before.prompt("Carry on.")]);

    rig.write("clock", "+8h");
    until("the session to end", || rig.json(&["status"])["sessions"].as_array().unwrap().is_empty());
    let mut log = Claude { age: SignedDuration::from_hours(-8), ..Claude::new(&rig, "/home/dev/shop") };
    log.turn(MIXED);
    rig.await_nudge(&log, "mixed");

    rig.write("clock", "+0");
    log.age = SignedDuration::ZERO;
    log.turn(BLOATED);
    rig.assert_recovered(2, 3);
}
