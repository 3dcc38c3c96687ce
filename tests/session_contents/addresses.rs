//! Every view points to a thing by one address, and names it.

use serde_json::{Value, json};

use super::{SHOP, run};
use crate::support::{Claude, Codex, Gptme, Home, Pi};

fn spelled(thing: &Value) -> String {
    format!("{}.{}", thing["address"]["turn"], thing["address"]["entry"])
}

/// The lines that `show` marks as the entry at the address of `thing`.
fn marked(home: &Home, session: &str, thing: &Value) -> String {
    let shown = home.text(&["show", session, "--turn", &spelled(thing)]);
    shown.lines().filter(|line| line.contains(['▶', '┃'])).collect::<Vec<_>>().join("\n")
}

/// Has `okapi` in its middle, which any folding would hide.
fn long_output() -> String {
    let filler = "a line of no interest\n".repeat(2_000);
    format!("{filler}the okapi is here\n{filler}")
}

#[test]
fn a_jump_its_item_and_a_hit_share_the_address_of_the_cause_in_every_agent() {
    let (home, output) = (Home::new(), long_output());
    let claude = Claude::new(&home, SHOP);
    claude.turn(10_000);
    run(&claude, 11_000, "Bash", json!({ "command": "ls" }), &output);
    claude.turn(33_000);
    let codex = Codex::new(&home, SHOP).begin(json!({}));
    codex.add(&[
        codex.item("function_call", json!({ "name": "exec_command", "call_id": "1", "arguments": r#"{"cmd":"ls"}"# })),
        codex.usage(11_000),
        codex.item("function_call_output", json!({ "call_id": "1", "output": output })),
        codex.count(11_000),
    ]);
    codex.turn(33_000);
    let mut pi = Pi::new(&home, SHOP);
    pi.call(11_000, "bash", json!({ "command": "ls" }), &output);
    pi.turn(33_000);
    let mut gptme = Gptme::new(&home, "otter", "markdown");
    gptme.reply(11_000, "```shell\nls\n```").say("system", &output);
    gptme.reply(33_000, "Done.").replace();

    let hits = home.json(&["search", "okapi"])["hits"].take();
    assert_eq!(hits.as_array().unwrap().len(), 4);
    assert!(home.text(&["search", "the okapi"]).ends_with(" --find 'the okapi'\n"));
    for hit in hits.as_array().unwrap() {
        let session = hit["session"].as_str().unwrap();
        let (jump, item) =
            (&home.json(&["report", session])["jumps"][0], &home.json(&["context", session])["largest"][0]);
        assert_eq!([spelled(jump), spelled(item)], [spelled(hit), spelled(hit)], "{hit}");
        assert_eq!(jump["turn"].as_u64(), hit["address"]["turn"].as_u64().map(|turn| turn + 1), "the turn that grew");
        assert!(marked(&home, session, hit).contains("the okapi is here"), "{hit}");
        let first_screen = home.text(&["show", session, "--turn", &spelled(hit), "--find", "OKAPI"]);
        assert!(first_screen.lines().count() < 24 && first_screen.contains("the okapi is here"), "{first_screen}");
        for view in ["report", "context"] {
            assert!(home.text(&[view, session]).contains(&format!("--turn {}\n", spelled(hit))), "{view} {hit}");
        }
    }
}

#[test]
fn an_address_is_the_same_when_the_log_was_read_in_parts() {
    let home = Home::new();
    let log = Claude::new(&home, SHOP);
    let call = log.call(11_000, "Bash", json!({ "command": "ls" }));
    for record in [log.prompt("Look."), call.clone(), log.result(&call, &long_output()), log.reply(33_000)] {
        log.add(&[record]);
        home.text(&["warm"]);
    }
    assert_eq!(spelled(&home.json(&["search", "okapi"])["hits"][0]), "1.3");
}

#[test]
fn a_finding_leads_to_the_call_that_it_is_about() {
    let home = Home::new();
    let log = Claude::new(&home, SHOP);
    log.turn(10_000);
    for _ in 0..3 {
        run(&log, 11_000, "Read", json!({ "file_path": format!("{SHOP}/again.rs") }), "text");
    }
    log.turn(12_000);
    let finding = &home.json(&["report", &log.id])["now"]["factors"][0];
    assert!(marked(&home, &log.id, finding).contains("again.rs"));
    assert!(home.text(&["report", &log.id]).contains("→ turn 4.1"));
}

#[test]
fn an_address_that_is_not_there_is_named() {
    let home = Home::new();
    let log = Claude::new(&home, SHOP);
    log.turn(10_000);
    assert!(home.error(&["show", &log.id, "--turn", "1.9"], 1).contains("1.9"));
    assert!(home.error(&["show", &log.id, "--turn", "1.x"], 2).contains("1.x"));
}

#[test]
fn items_are_named_by_their_file_or_their_command() {
    let home = Home::new();
    let log = Claude::new(&home, SHOP);
    log.turn(10_000);
    let edited =
        json!({ "type": "edited_text_file", "filename": format!("{SHOP}/cart.rs"), "snippet": "x".repeat(40_000) });
    log.add(&[log.record("attachment", json!({ "attachment": edited }))]);
    let commands = ["cd /home/dev/shop && make all", "cd 'a && b'; cd c &&\n make docs", "cd gone || exit"];
    for (command, bytes) in commands.into_iter().zip([30_000, 20_000, 10_000]) {
        run(
            &log,
            20_000 + (30_000 - bytes) * 3 / 4,
            "Bash",
            json!({ "command": command }),
            &"y".repeat(bytes as usize),
        );
    }
    log.turn(37_500);
    let largest = home.json(&["context", &log.id])["largest"].take();
    let labels: Vec<_> = (0..4).map(|index| largest[index]["label"].as_str().unwrap()).collect();
    assert_eq!(labels, ["edited cart.rs", "Bash make all", "Bash make docs", "Bash cd gone || exit"]);
}

#[test]
fn the_map_keeps_every_prompt_and_marks_a_compaction() {
    let home = Home::new();
    let log = Claude::new(&home, SHOP);
    log.add(&[log.prompt("First"), log.prompt("Second"), log.reply(10_000), log.prompt("Third"), log.reply(11_000)]);
    log.add(&[log.compaction(11_000), log.prompt("Unanswered")]);
    let landmarks = home.json(&["show", &log.id, "--map"])["landmarks"].take();
    let prompts: Vec<_> = landmarks.as_array().unwrap().iter().map(|it| it["prompt"].as_str()).collect();
    assert_eq!(prompts, [Some("First"), Some("Second"), Some("Third"), None, Some("Unanswered")]);
}

#[test]
fn a_report_shows_the_latest_episodes() {
    let home = Home::new();
    let log = Claude::new(&home, SHOP);
    for area in 0..14 {
        for file in 0..6 {
            run(&log, 10_000, "Read", json!({ "file_path": format!("{SHOP}/area{area:02}/{file}.rs") }), "text");
        }
    }
    let report = home.text(&["report", &log.id]);
    let episodes = report.split_once("Episodes").unwrap().1.split("\n\n").next().unwrap();
    assert!(episodes.contains("area13") && !episodes.contains("area00"), "{episodes}");
}

#[test]
fn long_sealed_thinking_is_an_entry_for_its_jump_to_lead_to() {
    let home = Home::new();
    let log = Claude::new(&home, SHOP);
    for (tokens, sealed_bytes) in [(10_000, 500), (10_200, 40_000)] {
        let mut reply = log.reply(tokens);
        reply["message"]["content"][0] =
            json!({ "type": "thinking", "thinking": "", "signature": "A".repeat(sealed_bytes) });
        log.add(&[log.prompt("Think."), reply]);
    }
    log.turn(20_000);
    assert!(marked(&home, &log.id, &home.json(&["report", &log.id])["jumps"][0]).contains("encrypted"));
    assert_eq!(home.text(&["show", &log.id]).matches("encrypted").count(), 1);
}

#[test]
fn a_jump_that_parallel_calls_share_says_so() {
    let home = Home::new();
    let log = Claude::new(&home, SHOP);
    let call = log.call(10_000, "Read", json!({ "file_path": format!("{SHOP}/a.rs") }));
    log.add(&[log.prompt("Read."), call.clone(), log.result(&call, &"x".repeat(30_000))]);
    for id in ["b", "c"] {
        log.add(&[log.result(&json!({ "message": { "content": [{ "id": id }] } }), &"x".repeat(20_000))]);
    }
    log.add(&[log.reply(30_000)]);
    assert_eq!(home.json(&["report", &log.id])["jumps"][0]["label"], "Read a.rs and 2 more");
}
