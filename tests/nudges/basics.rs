//! What a notification says, and when it comes.

use jiff::SignedDuration;
use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::{Claude, Desktop, Gptme, Home, until, until_some};

#[test]
fn five_sessions_of_one_project_can_be_told_apart() {
    let home = Home::new();
    let desktop = Desktop::start(&home);
    let _daemon = home.daemon(&["--nudge"]);
    let logs: Vec<Claude> = (1..=5).map(|_| Claude::new(&home, "/home/dev/shop")).collect();
    for (index, log) in logs.iter().enumerate() {
        log.add(&[log.prompt(&format!("Task {index}")), log.reply(130_000), log.reply(135_000)]);
        let shown = desktop.expect(index + 1).remove(index);
        assert_eq!((shown.title.as_str(), shown.replaces), ("AgentGem — context is heavy", 0));
        let expected = format!(
            "Now mixed: 135k of 167k tokens (81%), about 6 turns left.\nshop · Task {index} · Claude Code {}.",
            &log.id[..8]
        );
        assert!(shown.body.starts_with(&expected), "{}", shown.body);
    }
    logs[2].turn(160_000);
    desktop.expect_closed(&[desktop.expect(6)[2].id]);
}

#[test]
fn only_a_worsening_is_told_and_only_once() {
    let home = Home::new();
    let desktop = Desktop::start(&home);
    let old = Claude { age: SignedDuration::from_hours(1), ..Claude::new(&home, "/home/dev/old") };
    old.turn(160_000);
    let daemon = home.daemon(&["--nudge"]);
    let log = Claude::new(&home, "/home/dev/shop");
    for tokens in [20_000, 136_000, 130_000, 137_000] {
        log.turn(tokens);
        home.settle(&log.id, tokens);
    }
    desktop.expect(1);
    assert!(daemon.stop(Signal::TERM).success());

    std::fs::remove_dir_all(home.path(".cache")).unwrap();
    let daemon = home.daemon(&["--nudge"]);
    log.add(&[log.compaction(167_000), log.reply(30_000), log.reply(160_000)]);
    assert!(desktop.expect(2)[1].body.contains("Now bloated"));
    assert!(daemon.stop(Signal::INT).success());
    let verdicts: Vec<Value> =
        home.json(&["nudges"])["nudges"].as_array().unwrap().iter().map(|nudge| nudge["verdict"].clone()).collect();
    assert_eq!(verdicts, ["bloated", "mixed"]);
}

#[test]
fn a_gptme_log_that_is_written_again_whole_is_no_news() {
    let home = Home::new();
    let desktop = Desktop::start(&home);
    let _daemon = home.daemon(&["--nudge"]);
    let mut chat = Gptme::new(&home, "quiet-otter", "markdown");
    chat.reply(110_000, "Working.").rewrite_in_place();
    desktop.expect(1);
    chat.reply(111_000, "Working.").rewrite_in_place();
    chat.reply(112_000, "Working.").replace();
    home.settle(&chat.id, 112_000);
    chat.reply(126_000, "Working.").replace();
    assert!(desktop.expect(2)[1].body.contains("126k of 135k"));
}

#[test]
fn names_reach_the_screen_as_text() {
    let home = Home::new();
    let desktop = Desktop::start(&home);
    let _daemon = home.daemon(&["--nudge"]);
    let log = Claude { branch: "<b>x</b>\0\u{1b}".into(), ..Claude::new(&home, "/home/dev/R&D") };
    let call = log.call(20_000, "Bash", json!({ "command": "cat <big" }));
    log.add(&[call.clone(), log.result(&call, &"word ".repeat(80_000)), log.reply(140_000)]);
    let body = desktop.expect(1).remove(0).body;
    assert!(body.contains("\nR&amp;D · &lt;b&gt;x&lt;/b&gt; · "), "{body}");
    assert!(body.contains("Bash results hold 120k (120k from cat &lt;big)"), "{body}");
}

#[test]
fn a_channel_that_failed_is_tried_again_and_the_others_are_not() {
    let home = Home::new();
    home.configure("[nudge]\ncommand = 'cat >> ~/received'");
    let _daemon = home.daemon(&["--nudge"]);
    let log = Claude::new(&home, "/home/dev/$(touch pwned)");
    log.turn(140_000);
    let received = || std::fs::read_to_string(home.path("received")).unwrap_or_default();
    let nudge: Value = until_some("the command", || serde_json::from_str(&received()).ok());
    assert_eq!((&nudge["session"], &nudge["tokens"], &nudge["schema"]), (&json!(log.id), &json!(140_000), &json!(1)));
    until("the failure to show", || home.json(&["status"])["problems"][0]["id"] == "desktop");

    Desktop::start(&home).expect(1);
    assert_eq!(received().lines().count(), 1);
    assert!(!home.path("pwned").exists());
}

#[test]
fn a_frozen_desktop_stalls_nothing_and_gets_its_nudge_once_it_thaws() {
    let home = Home::new();
    let desktop = Desktop::start(&home);
    let _daemon = home.daemon(&["--nudge"]);
    desktop.bus.signal(Signal::STOP);
    let log = Claude::new(&home, "/home/dev/shop");
    for tokens in [140_000, 141_000] {
        log.turn(tokens);
        home.settle(&log.id, tokens);
    }
    desktop.bus.signal(Signal::CONT);
    desktop.expect(1);
    log.turn(160_000);
    assert!(desktop.expect(2)[1].body.contains("160k"));
}
