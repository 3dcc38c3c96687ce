//! An archived session answers as its log did.

use std::fs;

use jiff::SignedDuration;
use serde_json::{Value, json};

use super::{ARCHIVE, SHOP, ids, packed_files, session, session_of, subagent_of};
use crate::support::{Claude, Codex, Desktop, Gptme, Home, Pi, Socket, append, until};

/// Takes out what is meant to differ, and what moves with the clock.
fn comparable(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|key, _| !["archived", "state", "waiting_for", "cache"].contains(&key.as_str()));
            fields.values_mut().for_each(comparable);
        }
        Value::Array(items) => items.iter_mut().for_each(comparable),
        _ => {}
    }
}

fn answers(home: &Home) -> Vec<Value> {
    let lists: [&[&str]; 7] = [
        &["sessions"],
        &["usage"],
        &["usage", "--by", "session"],
        &["savings"],
        &["scorecard"],
        &["insights"],
        &["search", "okapi"],
    ];
    let mut answers: Vec<Value> = lists.iter().map(|command| home.json(command)).collect();
    for id in ids(home) {
        answers.extend(["report", "context", "show", "handoff"].map(|command| home.json(&[command, &id])));
        answers.push(home.text(&["show", &id, "--raw"]).into());
    }
    answers.iter_mut().for_each(comparable);
    answers
}

/// Each agent's session takes something from outside its log.
fn write_history(home: &Home) {
    let claude = session_of(home, SHOP, 2_500_000);
    claude.add(&[claude.prompt("Where is the okapi?"), claude.reply(70_000)]);
    subagent_of(&claude, "An okapi for the subagent.");
    home.write(".claude/settings.json", r#"{ "autoCompactWindow": 120000 }"#);
    append(&claude.path.with_extension("").join("custom-title.json"), r#"{ "customTitle": "Named aside" }"#);

    let codex = Codex::new(home, SHOP).begin(json!({}));
    codex.turn(50_000);
    home.write(".codex/config.toml", "model_auto_compact_token_limit = 60000");
    home.write(".codex/session_index.jsonl", json!({ "id": codex.id, "thread_name": "A thread" }).to_string());

    let worktree = home.write("tree/.git", format!("gitdir: {}", home.path("repo/.git/worktrees/tree").display()));
    home.write("repo/.git/worktrees/tree/HEAD", "ref: refs/heads/feature");
    Pi::new(home, worktree.parent().unwrap().to_str().unwrap()).call(
        5_000,
        "bash",
        json!({ "command": "ls" }),
        "okapi",
    );
    home.write(".pi/agent/settings.json", r#"{ "compaction": { "reserveTokens": 50000 } }"#);

    let mut gptme = Gptme::new(home, "otter", "markdown");
    gptme.say("user", "Never touch the lockfile.");
    gptme.reply(9_000, "An okapi.").replace();
    fs::rename(&gptme.path, gptme.path.with_file_name("lossless.jsonl")).unwrap();
    gptme.messages.remove(3);
    gptme.replace();
    append(&gptme.path.with_file_name("context-savings.jsonl"), "{\"source\": \"shell\", \"saved_tokens\": 1234}\n");
}

#[test]
fn every_answer_is_the_same_once_the_logs_their_settings_and_our_caches_are_gone() {
    let home = Home::new();
    write_history(&home);
    let before = answers(&home);
    for part in ["Named aside", "A thread", "feature", "1234", "lockfile", "87000"] {
        assert!(json!(before).to_string().contains(part), "{part}");
    }
    home.text(&["archive", "on"]);
    assert!(answers(&home) == before, "a copy counts beside its log");

    for folder in [".claude", ".codex", ".pi", ".local/share/gptme", "tree", "repo"] {
        fs::remove_dir_all(home.path(folder)).unwrap();
    }
    answers(&home).iter().zip(&before).for_each(|(after, before)| assert!(after == before, "{after:.600}"));
    fs::remove_dir_all(home.path(".cache")).unwrap();
    home.text(&["archive", "off"]);
    assert!(answers(&home) == before);
    assert_eq!(home.text(&["sessions"]).matches(" archived ").count(), 4);
    assert_eq!(home.json(&["archive", "status"])["archived_sessions"], 4);
}

#[test]
fn nothing_is_copied_until_it_is_asked_for_or_after_it_is_turned_off() {
    let home = Home::new();
    session_of(&home, SHOP, 0);
    home.text(&["warm"]);
    assert!(!home.path(ARCHIVE).exists());
    home.text(&["archive", "on"]);
    home.text(&["archive", "off"]);
    let later = session_of(&home, SHOP, 0);
    home.text(&["warm"]);
    assert!(packed_files(&home, &later.id).is_empty());
}

#[test]
fn the_daemon_follows_a_log_into_the_archive_and_back_and_nudges_only_for_a_new_turn() {
    let home = Home::new();
    let desktop = Desktop::start(&home);
    let _daemon = home.daemon(&["--nudge"]);
    home.text(&["archive", "on"]);
    let log = Claude::new(&home, SHOP);
    log.turn(140_000);
    desktop.expect(1);
    until("the daemon to copy it", || home.json(&["archive", "status"])["sessions"] == 1);

    let (content, socket) = (fs::read(&log.path).unwrap(), Socket::of(&home));
    let listed = || socket.get("/v1/sessions").1;
    fs::remove_dir_all(log.path.parent().unwrap()).unwrap();
    until("it to be archived", || listed()["sessions"][0]["archived"] == true);
    assert_eq!(session(&home, &log.id)["state"], "ended");
    assert_eq!(home.json(&["status"])["sessions"], json!([]));
    assert_eq!(home.report(&log.path)["turns"], 1);

    append(&log.path, content);
    until("it to be back", || listed()["sessions"][0]["archived"] == false);
    log.turn(160_000);
    assert!(desktop.expect(2)[1].body.contains("160k"));
    assert_eq!((&listed()["total"], &home.json(&["usage"])["totals"]["requests"]), (&json!(1), &json!(2)));
}

#[test]
fn a_heavy_session_that_was_archived_a_moment_ago_does_not_nudge() {
    let home = Home::new();
    let gone = Claude { age: SignedDuration::from_secs(5), ..Claude::new(&home, SHOP) };
    gone.turn(160_000);
    home.text(&["archive", "on"]);
    fs::remove_file(&gone.path).unwrap();
    let desktop = Desktop::start(&home);
    let _daemon = home.daemon(&["--nudge"]);
    Claude::new(&home, SHOP).turn(140_000);
    assert!(desktop.expect(1)[0].body.contains("140k"));
}

#[test]
fn the_archive_can_move_to_another_home_but_shows_only_what_lay_under_the_roots() {
    let (old, mut new) = (Home::new(), Home::new());
    let log = session_of(&old, SHOP, 0);
    old.text(&["archive", "on"]);
    fs::rename(old.path(".local"), new.path(".local")).unwrap();
    assert_eq!(ids(&new), [log.id]);
    new.env.insert("CLAUDE_CONFIG_DIR", new.path("work").display().to_string());
    assert!(ids(&new).is_empty());
    assert!(new.text(&["archive", "status"]).contains("[roots]"));
}
