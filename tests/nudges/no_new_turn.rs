//! Nothing but a new turn brings a nudge, and none comes for a session that has recovered.

use std::fs;

use jiff::SignedDuration;
use rustix::process::Signal;
use serde_json::json;

use super::rig::{BY_COMMAND, Rig};
use crate::support::{Claude, Gptme, append, until};

const SHOP: &str = "/home/dev/shop";

#[test]
fn a_lower_limit_of_ours_or_the_agents_waits_for_a_turn() {
    let by_budget = |rig: &Rig| rig.configure(format!("budget = 127_000\n{BY_COMMAND}"));
    let window = json!({ "env": { "CLAUDE_CODE_AUTO_COMPACT_WINDOW": "160000" } });
    let by_window = |rig: &Rig| drop(rig.write(".claude/settings.json", window.to_string()));
    for (lower, is_restarted) in [(&by_budget as &dyn Fn(&Rig), false), (&by_window, false), (&by_budget, true)] {
        let rig = Rig::new();
        let (mut daemon, log) = (rig.start(), Claude::new(&rig, SHOP));
        log.turn(110_000);
        rig.expect(&[]);
        assert!(!rig.hook(&log));
        if is_restarted {
            daemon.stop(Signal::KILL);
            fs::remove_dir_all(rig.path(".cache")).unwrap();
            lower(&rig);
            daemon = rig.start();
        } else {
            lower(&rig);
        }
        rig.await_limit(&log.id, 127_000);
        rig.expect(&[]);
        assert!(!rig.hook(&log));

        log.turn(111_000);
        rig.expect(&[111_000]);
        assert!(rig.hook(&log));
        drop(daemon);
    }
}

#[test]
fn a_limit_that_moves_the_first_heavy_turn_repeats_nothing() {
    let rig = Rig::new();
    let (_daemon, log) = (rig.start(), Claude::new(&rig, SHOP));
    for tokens in [134_000, 139_000] {
        log.turn(tokens);
        rig.expect(&[134_000]);
        assert_eq!(rig.hook(&log), tokens == 134_000);
    }
    rig.configure(format!("limits.claude-sonnet-4-6 = 170_000\n{BY_COMMAND}"));
    rig.await_limit(&log.id, 170_000);
    log.turn(140_000);
    rig.expect(&[134_000]);
    assert!(!rig.hook(&log));
}

#[test]
fn a_renamed_conversation_repeats_nothing_even_at_its_next_turn() {
    let rig = Rig::new();
    let (_daemon, mut chat) = (rig.start(), Gptme::new(&rig, "quiet-otter", "markdown"));
    chat.reply(110_000, "Working.").replace();
    rig.expect(&[110_000]);
    let folder = chat.path.parent().unwrap().to_owned();
    fs::rename(&folder, folder.with_file_name("tidy")).unwrap();
    chat.path = folder.with_file_name("tidy/conversation.jsonl");
    rig.settle("tidy", 110_000);
    chat.reply(111_000, "Working.").replace();
    rig.settle("tidy", 111_000);
    chat.reply(126_000, "Working.").replace();
    rig.expect(&[110_000, 126_000]);
}

#[test]
fn nor_does_one_that_was_renamed_after_many_turns_that_no_daemon_saw() {
    let rig = Rig::new();
    let (daemon, mut chat) = (rig.start(), Gptme::new(&rig, "quiet-otter", "markdown"));
    chat.reply(110_000, "Working.").replace();
    rig.expect(&[110_000]);
    daemon.stop(Signal::TERM);
    (1..=20).for_each(|turn| chat.reply(110_000 + turn, "Working.").replace());
    let folder = chat.path.parent().unwrap();
    fs::rename(folder, folder.with_file_name("tidy")).unwrap();
    let _daemon = rig.start();
    rig.settle("tidy", 110_020);
    rig.expect(&[110_000]);
}

#[test]
fn a_copy_stays_silent_when_its_source_is_removed() {
    let rig = Rig::new();
    let (_daemon, source, copy) = (rig.start(), Claude::new(&rig, SHOP), Claude::new(&rig, SHOP));
    source.turn(140_000);
    rig.expect(&[140_000]);
    assert!(rig.hook(&source));
    append(&copy.path, fs::read_to_string(&source.path).unwrap().replace(&source.id, &copy.id));
    fs::remove_file(&source.path).unwrap();
    rig.settle(&copy.id, 140_000);
    rig.expect(&[140_000]);
    assert!(!rig.hook(&copy));
}

#[test]
fn a_fork_from_a_heavy_turn_that_was_never_the_last_waits_for_a_turn_of_its_own() {
    let rig = Rig::new();
    let (source, fork) = (Claude::new(&rig, SHOP), Claude::new(&rig, SHOP));
    source.turn(140_000);
    let early = fs::read_to_string(&source.path).unwrap();
    source.add(&[source.compaction(141_000), source.reply(30_000)]);
    let _daemon = rig.start();
    rig.expect(&[]);
    append(&fork.path, early.replace(&source.id, &fork.id));
    rig.settle(&fork.id, 140_000);
    rig.expect(&[]);
    fork.turn(141_000);
    rig.expect(&[141_000]);
}

#[test]
fn old_logs_with_fresh_file_times_are_history() {
    let rig = Rig::new();
    let _daemon = rig.start();
    let log = Claude { age: SignedDuration::from_hours(1), ..Claude::new(&rig, SHOP) };
    log.turn(140_000);
    for minutes in [100, 24 * 60] {
        let mut chat = Gptme::new(&rig, &format!("restored-{minutes}"), "markdown");
        chat.reply(110_000, "Working.").shift_times(SignedDuration::from_mins(-minutes)).replace();
    }
    until("all to be read", || rig.json(&["sessions"])["total"] == 3);
    rig.expect(&[]);
    assert!(!rig.hook(&log));
}

#[test]
fn a_session_that_recovered_while_it_was_snoozed_is_not_called_heavy() {
    let rig = Rig::new();
    rig.text(&["snooze", "1h"]);
    let (_daemon, log) = (rig.start(), Claude::new(&rig, SHOP));
    log.turn(160_000);
    until("the silenced nudge", || rig.text(&["nudges"]).contains("snoozed"));
    rig.text(&["snooze", "--off"]);
    log.turn(110_000);
    rig.expect(&[]);
    assert!(!rig.hook(&log));
    log.turn(140_000);
    rig.expect(&[140_000]);
    assert_eq!(rig.json(&["nudges", "--project", "shop"])["nudges"][0]["verdict"], "mixed");
}

#[test]
fn a_send_that_failed_is_dropped_if_the_session_recovered_while_no_daemon_ran() {
    let rig = Rig::new();
    rig.configure("[nudge]\ndesktop = false\ncommand = 'false'");
    let (daemon, log) = (rig.start(), Claude::new(&rig, SHOP));
    log.turn(140_000);
    until("the failure", || rig.text(&["nudges"]).contains("missed by command"));
    daemon.stop(Signal::TERM);
    log.turn(110_000);
    rig.configure(BY_COMMAND);
    let _daemon = rig.start();
    rig.expect(&[]);
}

#[test]
fn the_record_of_the_first_release_still_stops_a_repeat() {
    let rig = Rig::new();
    let (log, copy) = (Claude::new(&rig, SHOP), Claude::new(&rig, SHOP));
    let reply = log.reply(140_000);
    log.add(&[log.reply(20_000), reply.clone()]);
    append(&copy.path, fs::read_to_string(&log.path).unwrap().replace(&log.id, &copy.id));
    (0..20).for_each(|_| log.turn(141_000));
    let at = &reply["timestamp"];
    for channel in ["command", "hook"] {
        let nudge = json!({ "agent": "claude", "session": log.id, "project": SHOP, "branch": null, "turn": 2, "turn_at": at,
            "verdict": "mixed", "tokens": 140_000, "limit": 167_000, "turns_left": 9, "title": "t", "body": "b" });
        let entry =
            json!({ "format": 1, "at": at, "channel": channel, "outcome": "sent", "reason": null, "nudge": nudge });
        append(&rig.path(".local/share/agentgem/nudges.jsonl"), format!("{entry}\n"));
    }
    let _daemon = rig.start();
    rig.expect(&[]);
    assert!(!rig.hook(&copy) && !rig.hook(&log));
    log.turn(160_000);
    rig.expect(&[160_000]);
}

#[test]
fn many_turns_while_no_daemon_ran_repeat_nothing() {
    let rig = Rig::new();
    let (daemon, log) = (rig.start(), Claude::new(&rig, SHOP));
    log.turn(140_000);
    rig.expect(&[140_000]);
    daemon.stop(Signal::TERM);
    (0..40).for_each(|_| log.turn(141_000));
    let _daemon = rig.start();
    rig.expect(&[140_000]);
}
