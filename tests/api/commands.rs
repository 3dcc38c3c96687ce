//! A command prints the same with and without a daemon, and with one it is the daemon that answers.

use std::fs::{self, File};

use serde_json::{Value, json};

use super::SHOP;
use crate::agent_integration::mcp::Mcp;
use crate::support::{Claude, Finish, Home, Proxy, ProxyMode, until};

const MIXED: u64 = 140_000;
const BLOATED: u64 = 160_000;

/// Appends work that changes the answer of every command.
fn work(log: &Claude, tokens: u64) {
    log.add(&[log.prompt(&format!("Fix checkout {tokens}."))]);
    let shortened = "<persisted-output>\nOutput too large (100KB).";
    let read = ("Read", json!({ "file_path": format!("{SHOP}/cart.rs") }), "code");
    for (tool, input, output) in std::iter::repeat_n(read, 5).chain([("Bash", json!({ "command": "make" }), shortened)])
    {
        let call = log.call(tokens, tool, input);
        log.add(&[call.clone(), log.result(&call, output)]);
    }
}

#[track_caller]
fn assert_the_daemon_answers(what: &str, ask: impl Fn(&Home, &Claude) -> Value) {
    let home = Home::new();
    let log = Claude::new(&home, SHOP);
    work(&log, MIXED);
    let expected = ask(&home, &log);
    assert_eq!(ask(&home, &log), expected, "{what} from the cache");

    let _daemon = home.daemon(&[]);
    // The status line does not wait for the index.
    home.text(&["warm"]);
    let proxy = Proxy::start(&home);
    assert_eq!(ask(&home, &log), expected, "{what} with a daemon");
    proxy.assert_daemon_answered();

    // A command could ask, and then read the log all the same. Only one that prints the reply misses this work.
    proxy.set_mode(ProxyMode::Replay);
    work(&log, BLOATED);
    // On a busy machine a command may give up on the reply, so it gets more tries.
    until(&format!("{what} to print the daemon's reply"), || ask(&home, &log) == expected);

    proxy.set_mode(ProxyMode::Forward);
    home.text(&["warm"]);
    assert_ne!(ask(&home, &log), expected, "the work has to show in {what}, or the replay proves nothing");
}

/// What Claude Code gets from one of the commands that it calls.
fn call_as_claude(home: &Home, command: &str, log: &Claude) -> Value {
    // The hook says nothing that is on record as said.
    let _ = fs::remove_file(home.path(".local/share/agentgem/nudges.jsonl"));
    let _ = fs::remove_file(home.path(".local/share/agentgem/judged/hook.jsonl"));
    let input = home.write("input", json!({ "transcript_path": log.path, "hook_event_name": "Stop" }).to_string());
    let output = home.command(&[command]).stdin(File::open(input).unwrap()).finish();
    assert!(output.status.success() && !output.stdout.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().into()
}

#[test]
fn the_daemon_answers_for_the_lists_of_sessions() {
    for command in ["status", "warm", "sessions", "hygiene"] {
        // The rest of the status is about the daemon itself.
        assert_the_daemon_answers(command, |home, _| home.json(&[command])["sessions"].take());
    }
}

#[test]
fn the_daemon_answers_for_totals_and_search() {
    for command in [&["usage"][..], &["savings"], &["scorecard"], &["insights"], &["search", "checkout"]] {
        assert_the_daemon_answers(command[0], |home, _| home.json(command));
    }
}

#[test]
fn the_daemon_answers_for_the_search_of_an_agent() {
    assert_the_daemon_answers("mcp", |home, _| {
        let search = json!({ "name": "search", "arguments": { "query": "checkout" } });
        let hits = Mcp::start(home, &["mcp", "--all-projects"]).call(search);
        // The other lines have ages in them, which change as the test runs.
        hits.lines().filter(|line| line.contains("checkout")).collect()
    });
}

#[test]
fn the_daemon_answers_for_the_status_line_and_the_hook() {
    for command in ["statusline", "hook"] {
        assert_the_daemon_answers(command, |home, log| call_as_claude(home, command, log));
    }
}

#[test]
fn the_daemon_answers_for_one_session_by_its_id_or_path() {
    for command in [&["report"][..], &["context"], &["show", "--map"]] {
        let ask = |home: &Home, session: &str| home.json(&[command, &[session]].concat());
        assert_the_daemon_answers(&format!("{} by id", command[0]), |home, log| ask(home, &log.id));
        let by_path = |home: &Home, log: &Claude| ask(home, log.path.to_str().unwrap());
        assert_the_daemon_answers(&format!("{} by path", command[0]), by_path);
    }
}

#[test]
fn a_failure_of_the_daemon_is_named_and_the_command_answers_without_it() {
    let home = Home::new();
    let log = Claude::new(&home, SHOP);
    work(&log, MIXED);
    let commands = [&["sessions"][..], &["usage"], &["report", &log.id]];
    let expected = commands.map(|command| home.json(command));
    let _daemon = home.daemon(&[]);
    let proxy = Proxy::start(&home);
    proxy.set_mode(ProxyMode::Fail("some cause"));
    for (command, expected) in commands.into_iter().zip(expected) {
        assert_eq!(home.json(command), expected, "{command:?}");
        let warning = home.error(command, 0);
        assert!(warning.contains("some cause"), "{command:?} said {warning:?}");
    }
}
