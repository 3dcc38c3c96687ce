use std::path::Path;

use serde_json::{Value, json};

use super::{NAME_LINE, idle, listing, pause, reading};
use crate::support::{Claude, Home, Pi};

fn replay(home: &Home, log: &Path, flags: &[&str]) -> Value {
    home.json(&[&["guard", "replay", log.to_str().unwrap()], flags].concat())
}

/// The turn and the kept lines of each edit.
fn edits(replay: &Value) -> Value {
    replay["edits"].as_array().unwrap().iter().map(|edit| json!([edit["turn"], edit["kept_lines"]])).collect()
}

fn say(pi: &mut Pi, text: &str) {
    pi.reply(17_000, "stop", json!({ "type": "text", "text": text }));
}

#[test]
fn old_output_keeps_its_names_and_a_name_written_after_its_removal_is_lost() {
    let home = Home::new();
    let (mut pi, _) = reading(&home);
    idle(&mut pi, 10, 17_000);
    let answer = replay(&home, &pi.path, &["--no-gate"]);
    assert_eq!(edits(&answer), json!([[5, [[NAME_LINE, NAME_LINE]]]]));
    assert_eq!(answer["curve"][4]["guarded_tokens"], 17_000);
    assert!(answer["curve"][5]["guarded_tokens"].as_u64().unwrap() < 7_000);

    for (wait, lost) in [(10, 0), (90, 1)] {
        let mut pi = Pi::new(&home, "/home/dev/shop");
        let names: String = (0..30).map(|number| format!("fn discount_{number}() {{}}\n")).collect();
        pi.call(5_000, "read", json!({ "path": "cart.rs" }), &(listing() + &names));
        idle(&mut pi, wait, 17_000);
        say(&mut pi, "Call discount_7.");
        let answer = replay(&home, &pi.path, &["--no-gate"]);
        assert_eq!([&answer["needed_words"], &answer["lost_words"]], [1, lost]);
        assert_eq!(answer["edits"].as_array().unwrap().len(), 1 + lost as usize, "shortened again as it ages");
    }
}

#[test]
fn edits_diffs_recalls_and_small_output_are_left_alone() {
    let home = Home::new();
    let mut pi = Pi::new(&home, "/home/dev/shop");
    pi.call(5_000, "write", json!({ "path": "a", "content": "" }), &listing());
    pi.call(17_000, "recall", json!({ "id": "a" }), &listing());
    pi.call(17_000, "agentgem_recall", json!({ "id": "a" }), &listing());
    pi.call(29_000, "bash", json!({ "command": "cd app && git diff" }), &format!("@@ -1 +1 @@\n{}", listing()));
    pi.call(29_000, "bash", json!({ "command": "agentgem recall a" }), &listing());
    pi.call(41_000, "bash", json!({ "command": "ls" }), &listing()[..399]);
    idle(&mut pi, 10, 42_000);
    assert_eq!(edits(&replay(&home, &pi.path, &["--no-gate"])), json!([]));
}

#[test]
fn the_gate_waits_for_a_lapsed_cache_where_an_edit_would_be_a_loss() {
    let home = Home::new();
    let (mut pi, _) = reading(&home);
    idle(&mut pi, 10, 100_000);
    assert_eq!(edits(&replay(&home, &pi.path, &[])), json!([]));
    assert!(replay(&home, &pi.path, &["--no-gate"])["net_cost_usd"].as_f64().unwrap() > 0.05);
    let view = home.text(&["guard", "replay", "--no-gate"]);
    assert!(view.contains("$0.09 more, net of cache rewrites") && view.contains('░'), "{view}");

    pause(&pi);
    pi.turn(100_000);
    assert_eq!(edits(&replay(&home, &pi.path, &[])), json!([[11, [[NAME_LINE, NAME_LINE]]]]));
}

#[test]
fn the_newest_claude_models_get_no_edit_ahead_of_signed_thinking() {
    for (model, count) in [("claude-opus-4-8", 1), ("claude-opus-5-5", 0)] {
        let home = Home::new();
        let (mut pi, _) = reading(&home);
        pi.model = model.into();
        pi.reply(17_000, "stop", json!({ "type": "thinking", "thinking": "", "thinkingSignature": "c2lnbmVk" }));
        idle(&mut pi, 5, 17_000);
        pause(&pi);
        pi.turn(17_000);
        assert_eq!(replay(&home, &pi.path, &[])["edits"].as_array().unwrap().len(), count, "{model}");
    }
}

/// Bills the last 12,000 tokens of a request, about one listing, as written to the cache.
fn with_fresh_tail(mut reply: Value) -> Value {
    let usage = &mut reply["message"]["usage"];
    let read = usage["cache_read_input_tokens"].as_u64().unwrap();
    let moved = read.min(11_000);
    usage["cache_read_input_tokens"] = json!(read - moved);
    usage["cache_creation_input_tokens"] = json!(1_000 + moved);
    reply
}

#[test]
fn claude_code_is_replayed_on_arrival_for_successful_commands_only() {
    let home = Home::new();
    let claude = Claude::new(&home, "/home/dev/shop");
    let calls = [(5_000, "Bash"), (17_000, "Read"), (29_000, "Bash")]
        .map(|(tokens, tool)| claude.call(tokens, tool, json!({ "command": "make", "file_path": "a" })));
    for (index, call) in calls.iter().enumerate() {
        let mut result = claude.result(call, &listing());
        result["message"]["content"][0]["is_error"] = json!(index == 2);
        claude.add(&[with_fresh_tail(call.clone()), result]);
    }
    claude.add(&[with_fresh_tail(claude.reply(41_000))]);
    let answer = replay(&home, &claude.path, &[]);
    let [edit] = &answer["edits"].as_array().unwrap()[..] else { panic!("{answer}") };
    assert_eq!([&edit["turn"], &edit["call_id"]], [&json!(1), &calls[0]["message"]["content"][0]["id"]]);
    assert!(answer["net_cost_usd"].as_f64().unwrap() < 0.0);
    assert_eq!(replay(&home, &claude.path, &["--as", "codex"])["edits"].as_array().unwrap().len(), 2);
}

#[test]
fn each_agent_has_a_result_of_its_own() {
    let home = Home::new();
    idle(&mut reading(&home).0, 30, 17_000);
    Claude::new(&home, "/home/dev/shop").turn(20_000);
    let [all, pi] = ["--all", "--agent=pi"].map(|flag| home.json(&["guard", "replay", flag]));
    assert_eq!([&all["agents"][0]["agent"], &all["agents"][0]["mode"]], ["claude", "hook"]);
    assert_eq!(pi["agents"], json!([all["agents"][1]]));
    assert!(pi["saved_share"] == pi["agents"][0]["saved_share"] && pi["saved_share"] != all["saved_share"]);
    let view = home.text(&["guard", "replay", "--all"]);
    assert!(view.contains("claude, shortening oversized") && view.contains("The baseline is"), "{view}");
    assert!(home.text(&["guard", "replay", "--agent", "codex"]).contains("No session of codex"));
}

#[test]
fn all_sessions_add_up_and_nothing_is_saved_to_disk() {
    let home = Home::new();
    let mut saved = 0;
    for model in ["claude-haiku-4-5", "home-made"] {
        let (mut pi, _) = reading(&home);
        pi.model = model.into();
        idle(&mut pi, 30, 17_000);
        saved += replay(&home, &pi.path, &[])["saved_tokens"].as_u64().unwrap();
    }
    assert!(saved > 0);
    assert_eq!(home.json(&["guard", "replay", "--all"])["saved_tokens"], saved);
    assert!(home.text(&["guard", "replay", "--all"]).contains("1 cheaper"));
    assert_eq!(home.json(&["savings"])["savings"]["count"], 0);
}
