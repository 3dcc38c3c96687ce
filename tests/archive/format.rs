//! `format-1` is a data folder that the first release with an archive wrote. Every later one opens it as it is.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::{files_under, ids};
use crate::support::Home;

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/archive/format-1");

fn home_with_fixture() -> Home {
    let home = Home::new();
    for path in files_under(Path::new(FIXTURE)) {
        let relative = path.strip_prefix(FIXTURE).unwrap().display();
        home.write(&format!(".local/share/agentgem/{relative}"), fs::read(&path).unwrap());
    }
    home
}

#[test]
fn its_sessions_open_with_the_settings_and_names_that_they_were_scored_with() {
    let home = home_with_fixture();
    let sessions = home.json(&["sessions"])["sessions"].take();
    let facts = |it: &Value| json!([it["agent"], it["title"], it["project"], it["turns"], it["context"]["limit"]]);
    let expected = json!([
        ["gptme", "Tidy the blog.", "/home/dev/blog", 2, 50_000],
        ["pi", "Name the tests.", "/home/dev/shop", 1, 150_000],
        ["codex", "A named thread", "/home/dev/shop", 1, 60_000],
        ["claude", "A named session", "/home/dev/shop", 2, 87_000],
    ]);
    assert_eq!(sessions.as_array().unwrap().iter().map(facts).collect::<Value>(), expected);
    assert_eq!(home.json(&["usage"])["totals"]["requests"], 7);
    assert_eq!(home.json(&["savings"])["savings"]["saved_tokens"], 1234);
    assert_eq!(home.json(&["search", "okapi"])["hits"][0]["address"], json!({ "turn": 2, "entry": 1 }));
    let survey = home.json(&["archive", "status"]);
    assert_eq!((&survey["enabled"], &survey["damaged"]), (&json!(true), &json!([])));
    assert!(home.text(&["archive", "restore", "otter", "--to", "out"]).contains("conversation.jsonl.earlier-1"));
}

#[test]
fn a_log_that_it_has_forgotten_stays_so() {
    let home = home_with_fixture();
    let line = r#"{"role": "user", "content": "Forget me.", "timestamp": "2026-01-05T10:00:00"}"#;
    for name in ["forgotten", "remembered"] {
        home.write(&format!(".local/share/gptme/logs/{name}/conversation.jsonl"), format!("{line}\n"));
    }
    assert!(ids(&home).contains(&"remembered".to_owned()) && !ids(&home).contains(&"forgotten".to_owned()));
}
