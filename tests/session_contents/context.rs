//! What fills the window, and the brief for a fresh session.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::{SHOP, run};
use crate::support::{Claude, Home, Pi};

fn share(context: &Value, name: &str) -> u64 {
    let mut categories = context["categories"].as_array().unwrap().iter();
    categories.find(|category| category["name"] == name).map_or(0, |category| category["tokens"].as_u64().unwrap())
}

fn sum(context: &Value) -> u64 {
    context["categories"].as_array().unwrap().iter().map(|category| category["tokens"].as_u64().unwrap()).sum()
}

#[test]
fn logged_growth_is_shared_out_and_what_no_text_explains_is_unattributed() {
    let home = Home::new();
    let log = Claude::new(&home, SHOP);
    log.add(&[log.prompt("Go.")]);
    run(&log, 20_000, "Read", json!({ "file_path": format!("{SHOP}/src/schema.rs") }), &"x".repeat(80_000));
    log.add(&[log.reply(50_000), log.prompt("On."), log.reply(60_000)]);
    let context = home.json(&["context"]);
    assert_eq!((context["tokens"].as_u64(), sum(&context)), (Some(60_000), 60_000));
    assert!((29_500..30_000).contains(&share(&context, "tool_results")), "{context:#}");
    assert!((9_500..10_000).contains(&share(&context, "unattributed")), "{context:#}");
    assert_eq!(context["largest"][0]["label"], "Read src/schema.rs");
}

#[test]
fn what_was_cleared_or_compacted_no_longer_counts() {
    let home = Home::new();
    let log = Claude::new(&home, SHOP);
    let call = log.call(20_000, "Bash", json!({ "command": "make" }));
    let cleared = json!({ "compactedToolIds": [call["message"]["content"][0]["id"]] });
    let clearing = log.record("system", json!({ "subtype": "microcompact_boundary", "microcompactMetadata": cleared }));
    log.add(&[call.clone(), log.result(&call, &"x".repeat(40_000)), log.reply(30_000), clearing, log.reply(20_300)]);
    let context = home.json(&["context"]);
    assert_eq!((share(&context, "tool_results"), sum(&context), &context["savings"]["count"]), (0, 20_300, &json!(0)));

    log.add(&[log.compaction(20_300)]);
    assert_eq!(home.json(&["context"])["tokens"], Value::Null);
    assert!(home.text(&["context"]).contains("not known until"));
}

#[test]
fn an_abandoned_branch_leaves_the_window() {
    let home = Home::new();
    let mut log = Pi::new(&home, SHOP);
    let fork_point = log.turn(5_000);
    log.call(5_100, "bash", json!({ "command": "cat big" }), &"x".repeat(40_000));
    log.turn(15_200);
    log.leaf = fork_point;
    log.turn(5_050);
    let context = home.json(&["context"]);
    assert_eq!((share(&context, "tool_results"), sum(&context)), (0, 5_050));
}

#[test]
fn the_cache_lapses_by_the_lifetime_that_the_session_wrote() {
    let home = Home::new();
    let log = Claude::new(&home, SHOP);
    let mut reply = log.reply(100_000);
    reply["message"]["usage"]["cache_creation"] = json!({ "ephemeral_1h_input_tokens": 1000 });
    log.add(std::slice::from_ref(&reply));
    let cache = home.json(&["context"])["cache"].take();
    let time = |value: &Value| value.as_str().unwrap().parse::<Timestamp>().unwrap();
    assert_eq!(time(&cache["lapses_at"]).duration_since(time(&reply["timestamp"])).as_hours(), 1);
    assert_eq!((&cache["rewrite_tokens"], &cache["rewrite_cost_usd"]), (&json!(100_000), &json!(0.6)));
}

#[test]
fn history_that_the_log_lacks_is_not_passed_off_as_start_up() {
    let home = Home::new();
    let log = Claude::new(&home, SHOP);
    let mut reply = log.reply(70_000);
    reply["parentUuid"] = json!("in another log");
    log.add(&[reply]);
    assert_eq!(share(&home.json(&["context"]), "unattributed"), 70_000);
}
