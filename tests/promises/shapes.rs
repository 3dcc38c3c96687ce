//! The keys and types of each command's `--json`.

use serde_json::{Value, json};

use super::json_types::{shape, types_in};
use crate::support::{Claude, Codex, Desktop, Finish, Home, LongRead, Pi, until};

const SHOP: &str = "/home/dev/shop";
const SNAPSHOTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/promises/snapshots");

/// A gain is accepted like any change to a snapshot. A loss fails before insta can write it down.
#[track_caller]
fn assert_shape(name: &str, documents: &[Value]) {
    let shape = shape(documents);
    let snapshot = std::fs::read_to_string(format!("{SNAPSHOTS}/binary__promises__shapes__{name}.snap"));
    let promised = snapshot.expect("for a new command, begin with an empty file in place of its snapshot");
    let lost = &types_in(&promised) - &types_in(&shape);
    assert!(lost.is_empty(), "programs rely on these in the JSON of {name}, so bring them back: {lost:?}");
    insta::assert_snapshot!(name, shape);
}

/// A session that has some of everything, and ends bloated.
fn eventful_session(home: &Home) -> Claude {
    let log = Claude::new(home, SHOP);
    log.add(&[log.prompt("Fix the checkout."), log.reply(160_000), log.compaction(167_000)]);
    let file = |name: &str| json!({ "file_path": format!("{SHOP}/{name}") });
    let listing: String = (0..900).map(|number| format!("compiling part {number}\n")).collect();
    let preview = "<persisted-output>\nOutput too large (100KB). Full output saved to: /tmp/x\n</persisted-output>";
    let mut calls = vec![
        ("Skill", json!({ "skill": "review" }), "Launching skill: review"),
        ("Agent", json!({ "description": "Look around", "prompt": "Look around." }), "Nothing odd."),
        ("mcp__tracker__list", json!({}), "No tickets."),
        ("Bash", json!({ "command": "make" }), &listing),
        ("Bash", json!({ "command": "git log" }), preview),
    ];
    calls.extend(std::iter::repeat_n(("Read", file("api/cart.rs"), "code"), 5));
    calls.extend(std::iter::repeat_n(("Edit", file("web/cart.ts"), "ok"), 5));
    for (tokens, (tool, input, output)) in (30_000..).step_by(9_000).zip(calls) {
        let call = log.call(tokens, tool, input);
        log.add(&[call.clone(), log.result(&call, output)]);
    }
    log.turn(160_000);
    log
}

/// What `show` makes of the events that [`eventful_session`] lacks.
fn transcripts_with_rarer_events() -> Vec<Value> {
    let home = Home::new();
    let claude = Claude::new(&home, SHOP);
    let call = claude.call(20_000, "Bash", json!({ "command": "make" }));
    let (mut failure, mut aside) = (claude.result(&call, "Exit code 2"), claude.reply(5_000));
    failure["message"]["content"][0]["is_error"] = json!(true);
    aside["isSidechain"] = json!(true);
    let notice = claude.record("system", json!({ "subtype": "api_error", "error": { "status": 529 } }));
    claude.add(&[call, failure, aside, notice]);

    let codex = Codex::new(&home, SHOP).begin(json!({}));
    codex.add(&[codex.message("developer", "Be brief.")]);
    let nested = json!({ "type": "CommandExecution", "id": "exec-1", "command": ["make"], "aggregated_output": "ok" });
    codex.call(9_000, "exec", json!("await tools.exec_command({cmd: 'make'})"), &[nested]);

    let mut pi = Pi::new(&home, SHOP);
    let start = pi.reply(5_000, "stop", json!({ "type": "thinking", "thinking": "Hm." }));
    let result = pi.call(6_000, "bash", json!({ "command": "ls" }), "cart.rs");
    for replacement in [json!({ "content": "[cut]" }), Value::Null] {
        pi.add("context_edit", json!({ "targetId": result, "replacement": replacement }));
    }
    pi.leaf = start;
    pi.turn(7_000);
    [claude.id, codex.id, pi.id].iter().map(|id| home.json(&["show", id])).collect()
}

#[test]
fn of_the_commands_that_read_logs() {
    let home = Home::new();
    let Claude { id, path, .. } = eventful_session(&home);
    Claude { model: "unheard-of".into(), ..Claude::new(&home, SHOP) }.turn(20_000);
    assert!(home.program("mkfifo").arg(".claude/projects/-home-dev-shop/pipe.jsonl").finish().status.success());
    // Only a channel that fails has a reason.
    home.configure("[nudge]\ncommand = 'false'");
    let _desktop = Desktop::start(&home);
    let _daemon = home.daemon(&["--nudge"]);
    until("both channels to be tried", || home.json(&["nudges"])["nudges"][0]["channels"][1].is_object());

    let views = ["day", "project", "model", "session", "tool", "skill", "mcp"];
    assert_shape("usage", &views.map(|by| home.json(&["usage", "--by", by])));
    for (name, arguments) in [
        ("sessions", &["sessions"][..]),
        ("report", &["report", &id]),
        ("context", &["context", &id]),
        ("handoff", &["handoff", &id]),
        ("show_map", &["show", "--map", &id]),
        ("savings", &["savings"]),
        ("scorecard", &["scorecard"]),
        ("insights", &["insights"]),
        ("search", &["search", "checkout"]),
        ("nudges", &["nudges"]),
        ("guard_replay", &["guard", "replay", &id]),
        ("guard_replay_all", &["guard", "replay", "--all"]),
        ("console", &["console", "--no-open"]),
    ] {
        assert_shape(name, &[home.json(arguments)]);
    }
    let shown = [vec![home.json(&["show", &id])], transcripts_with_rarer_events()].concat();
    assert_shape("show", &shown);
    for (command, twin) in [("warm", "status"), ("hygiene", "sessions"), ("context-hygiene", "sessions")] {
        assert_eq!(shape(&[home.json(&[command])]), shape(&[home.json(&[twin])]), "{command}");
    }

    home.text(&["archive", "on"]);
    let copy = store::files::list(&home.path(".local/share/agentgem/archive/claude")).remove(0);
    let manifest = std::fs::read(copy.join("manifest.json")).unwrap();
    home.text(&["archive", "off"]);
    std::fs::write(copy.join("manifest.json"), "{").unwrap();
    assert_shape("archive_status", &[home.json(&["archive", "status"])]);
    std::fs::write(copy.join("manifest.json"), manifest).unwrap();

    let mut follower = home.spawn(&mut home.command(&["nudges", "--follow", "--json"]));
    let line = follower.stdout().next().unwrap();
    assert_shape("nudges_follow", &[serde_json::from_str(&line).unwrap()]);

    let at_rest = home.json(&["status"]);
    home.text(&["snooze", "1h"]);
    home.text(&["mute", &id]);
    let _read = LongRead::start(&home, &path);
    assert_shape("status", &[at_rest, home.json(&["status"])]);
}

#[test]
fn of_the_commands_about_the_installation() {
    let mut home = Home::new();
    let mocks = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/installation/mocks");
    home.env.insert("PATH", mocks.into());
    let diagnosis = serde_json::from_slice(&home.run(&["doctor", "--json"]).stdout).unwrap();
    assert_shape("doctor", &[diagnosis]);
    assert_shape("service_status", &[home.json(&["service", "status"])]);
    assert_shape("demo", &[home.json(&["demo", "--fast"])]);
}
