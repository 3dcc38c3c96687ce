//! The scorecard and the insights.

use jiff::SignedDuration;
use serde_json::json;

use super::SHOP;
use crate::support::{Claude, Home};

#[test]
fn the_scorecard_has_shares_compactions_and_weeks() {
    let home = Home::new();
    let old = Claude { age: SignedDuration::from_hours(24 * 14), ..Claude::new(&home, SHOP) };
    old.add(&[old.reply(160_000), old.compaction(167_000), old.reply(20_000)]);
    let new = Claude::new(&home, SHOP);
    new.add(&[new.call(20_000, "Write", json!({ "file_path": format!("{SHOP}/a.py"), "content": "" }))]);
    let card = home.json(&["scorecard"])["projects"][0].take();
    assert_eq!(card["verdicts"], json!({ "bounded": 0.5, "mixed": 0.0, "bloated": 0.5 }));
    assert_eq!(
        [&card["compactions"], &card["process_score"], &card["weeks"][0]["score"], &card["weeks"][1]["score"]],
        [1, 95, 45, 100]
    );
    insta::assert_snapshot!(home.text(&["scorecard"]));
}

#[test]
fn each_habit_costs_its_size_at_every_later_turn() {
    let home = Home::new();
    let mut log = Claude { age: SignedDuration::from_mins(20), ..Claude::new(&home, SHOP) };
    let read = || ("Read", json!({ "file_path": format!("{SHOP}/big.rs") }), 4_000);
    for ((tool, input, bytes), tokens) in
        [read(), read(), ("Bash", json!({ "command": "make" }), 28_000)].into_iter().zip([30_000, 31_000, 32_000])
    {
        let call = log.call(tokens, tool, input);
        log.add(&[call.clone(), log.result(&call, &"x".repeat(bytes))]);
    }
    log.add(&[log.reply(140_000), log.reply(141_000)]);
    log.age = SignedDuration::ZERO;
    let mut cold = log.reply(142_000);
    cold["message"]["usage"] = json!({ "cache_creation_input_tokens": 142_000 });
    log.add(&[cold]);

    let insights = home.json(&["insights"])["insights"].take();
    let ranked: Vec<_> =
        insights.as_array().unwrap().iter().map(|insight| json!([insight["id"], insight["tokens"]])).collect();
    let expected = json!([
        // Fewer tokens than the next, but they are written to the cache, at twelve times the price of a read.
        ["lapsed-cache", 141_000],
        ["uncut-sessions", 220_000],
        ["startup-overhead", 60_000],
        ["huge-output", 15_000],
        ["repeated-reads", 4_000],
    ]);
    assert_eq!(json!(ranked), expected);
    assert_eq!(insights[4]["evidence"][0]["detail"], "Read big.rs");
}

#[test]
fn a_habit_names_its_files_commands_skills_and_servers() {
    let home = Home::new();
    let log = Claude::new(&home, SHOP);
    let attach = |attachment| log.record("attachment", json!({ "attachment": attachment }));
    log.add(&[
        attach(json!({ "type": "skill_listing", "content": "- deploy: Ships it.\n- lint: Checks it." })),
        attach(json!({ "type": "mcp_instructions_delta", "addedNames": ["tickets"], "addedBlocks": ["Use me."] })),
    ]);
    let read = ("Read", json!({ "file_path": format!("{SHOP}/big.rs") }));
    let command = ("Bash", json!({ "command": "cd api && cargo test --all" }));
    let skill = ("Skill", json!({ "skill": "lint" }));
    for (tool, input) in [read.clone(), read, command, ("mcp__wiki__page", json!({})), skill] {
        let call = log.call(50_000, tool, input);
        log.add(&[call.clone(), log.result(&call, &"x".repeat(28_000))]);
    }
    log.turn(60_000);

    let insights = home.json(&["insights"])["insights"].take();
    let culprits = insights.as_array().unwrap().iter().flat_map(|insight| insight["culprits"].as_array().unwrap());
    let mut named: Vec<_> = culprits.map(|it| [&it["kind"], &it["name"]].map(|text| text.as_str().unwrap())).collect();
    named.sort();
    let expected = [
        ["command", "cargo test"],
        ["file", "big.rs"],
        ["mcp_server", "wiki"],
        ["unused_mcp_server", "tickets"],
        ["unused_skill", "deploy"],
    ];
    assert_eq!(named, expected);
    assert!(home.text(&["insights"]).contains("cargo test"));
}
