//! Full-text recall.

use serde_json::{Value, json};

use super::SHOP;
use crate::support::{Claude, Codex, Gptme, Home, Pi};

fn hits(home: &Home, query: &str) -> Vec<Value> {
    let answer: Value = serde_json::from_str(&home.text(&["search", "--json", "--", query])).unwrap();
    answer["hits"].as_array().unwrap().clone()
}

#[test]
fn every_agent_s_text_is_found_with_the_turn_that_shows_it() {
    let home = Home::new();
    let claude = Claude::new(&home, SHOP);
    claude.turn(10_000);
    claude.add(&[claude.prompt("Why is the Zébra grey?"), claude.reply(11_000)]);
    Gptme::new(&home, "otter", "markdown").reply(9_000, "The zébra is fine.").replace();
    Codex::new(&home, SHOP).begin(json!({})).call(9_000, "exec_command", json!({ "cmd": "cd zoo\nzébra --feed" }), &[]);
    Pi::new(&home, SHOP).call(5_000, "bash", json!({ "command": "ls" }), &format!("{} zébra", "filler ".repeat(5_000)));

    let found = hits(&home, "zébra");
    let mut kinds: Vec<String> = found
        .iter()
        .map(|hit| format!("{} {}", hit["agent"].as_str().unwrap(), hit["kind"].as_str().unwrap()))
        .collect();
    kinds.sort();
    assert_eq!(kinds, ["claude prompt", "codex call", "gptme reply", "pi result"]);
    for hit in found {
        let [start, end] = [0, 1].map(|end| hit["highlights"][0][end].as_u64().unwrap() as usize);
        let marked: String = hit["snippet"].as_str().unwrap().chars().take(end).skip(start).collect();
        let shown =
            home.text(&["show", hit["session"].as_str().unwrap(), "--full", "--turn", &hit["turn"].to_string()]);
        assert!(marked.to_lowercase() == "zébra" && shown.contains(&marked), "{hit}");
    }
}

#[test]
fn any_text_is_a_query_and_a_deleted_log_leaves_the_index() {
    let home = Home::new();
    let log = Claude::new(&home, SHOP);
    log.add(&[log.prompt("Open foo-bar.rs and NOT the other one."), log.reply(10_000)]);
    for (query, count) in
        [("foo-bar.rs", 1), ("NOT", 1), ("\"other one", 1), ("\"one other\"", 0), ("-*(^:", 0), ("", 0), ("a OR", 0)]
    {
        assert_eq!(hits(&home, query).len(), count, "{query}");
    }
    assert_eq!(home.json(&["search", "foo", "-bar", "--other"])["hits"].as_array().unwrap().len(), 1);
    std::fs::remove_file(&log.path).unwrap();
    assert!(hits(&home, "foo").is_empty());
}

#[test]
fn the_config_keeps_projects_or_everything_out_of_search_but_not_out_of_usage() {
    let home = Home::new();
    [SHOP, "/home/dev/secret"].iter().for_each(|project| Claude::new(&home, project).turn(10_000));
    let _daemon = home.daemon(&[]);
    assert_eq!(hits(&home, "carry").len(), 2);
    home.configure("[search]\nexclude_projects = ['secret']");
    assert_eq!(hits(&home, "carry").iter().map(|hit| &hit["project"]).collect::<Vec<_>>(), [SHOP]);
    home.configure("[search]\nenabled = false");
    assert!(home.error(&["search", "carry"], 1).contains("search is turned off"));
    assert_eq!(home.json(&["usage"])["totals"]["requests"], 2);
}

/// The kind and snippet of the one hit for `query`.
#[track_caller]
fn only_hit(home: &Home, query: &str) -> [String; 2] {
    let found = hits(home, query);
    assert_eq!(found.len(), 1, "{query}: {found:?}");
    ["kind", "snippet"].map(|key| found[0][key].as_str().unwrap().to_owned())
}

#[test]
fn colour_codes_do_not_glue_onto_words() {
    let home = Home::new();
    let mut log = Pi::new(&home, SHOP);
    log.call(5_000, "bash", json!({}), "\u{1b}[31m\u{1b}[1mZebraError\u{1b}[22m: cannot \u{1b}[4mcr\u{1b}[0moss");
    log.call(6_000, "fetch", json!({}), &json!({ "output": "\u{1b}[33mOtter\u{1b}[0m swims" }).to_string());
    log.call(7_000, "bash", json!({}), "^[[32mHeron^[[0m flies");
    log.call(8_000, "bash", json!({}), "Building\u{1b}[2K\u{1b}[1GBadger\u{1b}[12Cdigs");
    assert_eq!(only_hit(&home, "badger"), ["result", "Building Badger digs"]);
    assert_eq!(only_hit(&home, "heron"), ["result", "Heron flies"]);
    assert_eq!(only_hit(&home, "ZebraError cross"), ["result", "ZebraError: cannot cross"]);
    assert_eq!(only_hit(&home, "otter"), ["result", "output: Otter swims"]);
    assert!(hits(&home, "22m").is_empty());
}

#[test]
fn a_command_that_a_script_ran_is_found_however_far_back_the_script_is() {
    let home = Home::new();
    let log = Codex::new(&home, SHOP).begin(json!({}));
    let ran = |command: &str| json!({ "type": "CommandExecution", "id": command, "command": ["bash", "-lc", command] });
    log.call(9_000, "exec", json!("await run(steps)"), &[ran("cargo test checkout")]);
    log.call(9_500, "exec", json!("await run(steps)"), &[ran(&"echo ".repeat(100_000)), ran("cargo test refund")]);
    let check = || {
        assert_eq!(only_hit(&home, "checkout"), ["call", "cargo test checkout"]);
        assert_eq!(only_hit(&home, "refund"), ["call", "cargo test refund"]);
        assert_eq!(hits(&home, "cargo test").len(), 2);
    };
    check();

    let packed = zstd::encode_all(&std::fs::read(&log.path).unwrap()[..], 0).unwrap();
    std::fs::write(log.path.with_extension("jsonl.zst"), packed).unwrap();
    std::fs::remove_file(&log.path).unwrap();
    check();
}

#[test]
fn gptme_s_calls_are_read_again_in_the_chat_s_own_tool_format() {
    let home = Home::new();
    let mut chat = Gptme::new(&home, "otter", "xml");
    chat.reply(9_000, "<tool-use>\n<shell>\nmake walrus\n</shell>\n</tool-use>");
    chat.say("system", "No rule for narwhal");
    chat.replace();
    assert_eq!(only_hit(&home, "walrus"), ["call", "make walrus"]);
    assert_eq!(only_hit(&home, "narwhal"), ["result", "No rule for narwhal"]);
}

#[test]
fn the_exact_phrase_ranks_first_and_a_star_makes_a_prefix() {
    let home = Home::new();
    let (scattered, exact) = (Claude::new(&home, SHOP), Claude::new(&home, SHOP));
    scattered
        .add(&[scattered.prompt("Error: address invalid. Memory error, invalid address."), scattered.reply(9_000)]);
    let call = exact.call(9_000, "Bash", json!({ "command": "go test" }));
    let output = format!("{} invalid memory address", "authentication ".repeat(300));
    exact.add(&[exact.prompt("Mend the crash"), call.clone(), exact.result(&call, &output)]);

    let found = hits(&home, "invalid memory address");
    let titles: Vec<_> = found.iter().map(|hit| hit["title"].as_str().unwrap()).collect();
    assert_eq!(titles, ["Mend the crash", "Error: address invalid. Memory error, invalid address."]);
    for (query, count) in [("authenticat", 0), ("authenticat*", 1), ("\"invalid memory addr*\"", 1), ("*", 0)] {
        assert_eq!(hits(&home, query).len(), count, "{query}");
    }
    let within = home.json(&["search", "invalid", "--session", &scattered.id[..8]])["hits"].take();
    assert_eq!((within.as_array().unwrap().len(), &within[0]["session"]), (1, &json!(scattered.id)));
    assert!(home.text(&["search", "nowhere"]).contains("Quotes make a phrase"));
}
