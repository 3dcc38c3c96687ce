//! What Claude Code shows of us.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use super::SHOP;
use crate::support::{Claude, Finish, Home};

fn call(home: &Home, arguments: &[&str], input: &str) -> String {
    let mut child = home.command(arguments).env("NO_COLOR", "1").stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.finish();
    assert!(output.status.success(), "{arguments:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn input(log: &Claude, event: &str, window: u64) -> String {
    let (model, window) = (json!({ "id": log.model }), json!({ "context_window_size": window }));
    json!({ "transcript_path": log.path, "hook_event_name": event, "model": model, "context_window": window })
        .to_string()
}

#[test]
fn the_status_line_shows_the_size_the_turns_left_and_the_savings() {
    let home = Home::new();
    let log = Claude::new(&home, SHOP);
    let line = || call(&home, &["statusline"], &input(&log, "", 200_000));
    assert_eq!(line(), "bounded new session\n");
    let make = log.call(130_000, "Bash", json!({ "command": "make" }));
    log.add(&[make.clone(), log.result(&make, "<persisted-output>\nOutput too large (100KB)."), log.reply(135_000)]);
    assert_eq!(line(), "mixed ██████░░  81% of 167k · about 6 turns left · ~26k saved by your agents\n");
}

#[test]
fn the_window_that_the_client_reports_improves_the_limit_unless_usage_has_passed_it() {
    let home = Home::new();
    let _daemon = home.daemon(&[]);
    let log = Claude { model: "mystery-9".into(), ..Claude::new(&home, SHOP) };
    log.turn(140_000);
    home.settle(&log.id, 140_000);
    assert!(call(&home, &["statusline"], &input(&log, "", 1_000_000)).starts_with("bounded"));
    let context = home.json(&["sessions"])["sessions"][0]["context"].take();
    assert_eq!((&context["limit"], &context["limit_guessed"]), (&json!(367_000), &json!(false)));
    log.turn(250_000);
    assert!(call(&home, &["statusline"], &input(&log, "", 200_000)).contains("of 367k"));
}

#[test]
fn the_hook_tells_the_user_once_and_the_model_nothing() {
    let home = Home::new();
    let log = Claude::new(&home, SHOP);
    let hook = |event| call(&home, &["hook"], &input(&log, event, 200_000));
    log.turn(20_000);
    assert_eq!(hook("Stop"), "");
    log.turn(140_000);
    assert_eq!(hook("PreCompact"), "");
    let answers = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(|| hook("PostToolUse"))).map(|call| call.join().unwrap())
    });
    let answer: Value = serde_json::from_str(&answers.concat()).unwrap();
    assert_eq!(answer.as_object().unwrap().keys().collect::<Vec<_>>(), ["systemMessage"]);
    assert!(answer["systemMessage"].as_str().unwrap().contains("140k of 167k"));
    assert_eq!(home.json(&["nudges"])["nudges"][0]["channels"][0]["channel"], "hook");
}

#[test]
fn nothing_makes_them_fail_or_say_something_that_is_not_theirs() {
    let home = Home::new();
    home.configure("budget = [");
    for command in ["hook", "statusline"] {
        for input in ["", "{", "[1]", r#"{"transcript_path":"/","hook_event_name":"Stop"}"#] {
            assert_eq!(call(&home, &[command, "--from-a-later-release", "word"], input), "");
        }
    }
}

#[test]
fn the_status_line_and_the_hook_say_how_far_over_the_limit_a_session_is() {
    let home = Home::new();
    let log = Claude::new(&home, SHOP);
    [150_000, 180_000].into_iter().for_each(|tokens| log.turn(tokens));
    let answer = |command| call(&home, &[command], &input(&log, "Stop", 200_000));
    assert_eq!(answer("statusline"), "bloated ███████▶ 108% of 167k · 13k over the limit\n");
    assert!(answer("hook").contains("Now bloated: 180k of 167k tokens (108%), 13k over the limit."));
}
