//! Delivery in Codex, Pi and gptme.

use serde_json::{Value, json};

use super::client::{CODEX_HOOKS, Client, GPTME_PLUGIN, PI_EXTENSION, answer, brief, set_up, text_of};
use super::{LEAN, SHOP};
use crate::support::{Codex, Gptme, Home, Pi, append, lines};

/// Calls the program that the installed `file` names, as that file does.
fn call(home: &Home, file: &str, agent: &str, input: &Value) -> Value {
    let source = text_of(home, file);
    let program = source.split_once("PROGRAM = \"").unwrap().1.split('"').next().unwrap();
    answer(home.program(program).args(["hook", "--carry", "--agent", agent]), input.to_string())
}

#[test]
fn codex_gets_a_brief_after_a_compaction_only() {
    let home = set_up("codex");
    let log = Codex::new(&home, SHOP).begin(json!({}));
    log.add(&[log.message("user", "Mend the zebra importer.")]);
    log.turn(230_000);
    let client = Client { hooks: CODEX_HOOKS, ..Client::new(&home, 101) };
    let answer = client.start(&log.path, "compact");
    assert!(brief(&answer).contains("zebra"));
    // Codex drops an answer that has a key it does not know.
    assert_eq!(answer.as_object().unwrap().keys().collect::<Vec<_>>(), ["systemMessage", "hookSpecificOutput"]);
    assert_eq!(client.start(&log.path, "clear"), Value::Null);
    assert_eq!(client.fire(&log.path, "SessionStart", json!({ "source": "compact", "agent_id": "a1" })), Value::Null);
}

#[test]
fn codex_gets_the_brief_that_it_missed_by_being_closed_after_a_compaction() {
    let home = set_up("codex");
    let (log, client) =
        (Codex::new(&home, SHOP).begin(json!({})), Client { hooks: CODEX_HOOKS, ..Client::new(&home, 101) });
    log.add(&[log.message("user", "Mend the zebra importer.")]);
    log.turn(230_000);
    assert_eq!(client.start(&log.path, "resume"), Value::Null);
    log.add(&[log.record("compacted", json!({ "message": "So far." }))]);
    assert!(brief(&client.start(&log.path, "resume")).contains("zebra"));
    log.turn(LEAN);
    assert_eq!(client.start(&log.path, "resume"), Value::Null);
}

#[test]
fn codex_gets_one_brief_for_each_compaction_though_both_events_come() {
    let home = set_up("codex");
    let (log, client) =
        (Codex::new(&home, SHOP).begin(json!({})), Client { hooks: CODEX_HOOKS, ..Client::new(&home, 101) });
    log.add(&[log.message("user", "Mend the zebra importer.")]);
    for [first, second] in [["resume", "compact"], ["compact", "resume"]] {
        log.turn(230_000);
        log.add(&[log.record("compacted", json!({ "message": "So far." }))]);
        let answer = client.start(&log.path, first);
        assert!(brief(&answer).contains("zebra"));
        log.add(&[log.message("developer", brief(&answer))]);
        assert_eq!(client.start(&log.path, second), Value::Null);
    }
}

#[test]
fn pi_gets_one_after_a_compaction_and_after_a_fresh_start_that_follows_a_nudge() {
    let home = set_up("pi");
    let mut log = Pi::new(&home, SHOP);
    log.add("message", json!({ "message": { "role": "user", "content": "Mend the zebra importer." } }));
    log.turn(LEAN);
    let (compacted, fresh) =
        (json!({ "event": "compacted", "log": log.path }), json!({ "event": "fresh", "previous": log.path }));
    assert!(call(&home, PI_EXTENSION, "pi", &compacted)["brief"].as_str().unwrap().contains("zebra"));
    assert_eq!(call(&home, PI_EXTENSION, "pi", &fresh), Value::Null);
    log.turn(170_000);
    let answer = call(&home, PI_EXTENSION, "pi", &fresh);
    assert!(answer["brief"].as_str().unwrap().contains("zebra"));
    assert!(answer["notice"].as_str().unwrap().ends_with("Run /new again for a blank start."));
}

#[test]
fn gptme_gets_one_after_a_compaction_that_left_no_turn_in_its_log() {
    let home = set_up("gptme");
    let mut chat = Gptme::new(&home, "tidy", "markdown");
    append(&chat.path.with_file_name("lossless.jsonl"), lines(&chat.reply(LEAN, "Done.").messages));
    chat.messages.truncate(2);
    chat.say("system", "A summary.");
    chat.replace();
    let answer = call(&home, GPTME_PLUGIN, "gptme", &json!({ "event": "compacted", "log": chat.path }));
    assert!(answer["brief"].as_str().unwrap().contains("Tidy the blog."));
}
