//! Pi's sessions, which are trees.

use serde_json::json;

use super::{PROJECT, curve};
use crate::support::{Home, Pi};

#[test]
fn the_context_follows_the_active_branch_and_skips_failed_replies() {
    let home = Home::new();
    let mut log = Pi::new(&home, PROJECT);
    let start = log.turn(20_000);
    log.turn(170_000);
    log.leaf = start;
    log.turn(22_000);
    for stop_reason in ["aborted", "error"] {
        log.reply(2_000, stop_reason, json!({ "type": "text", "text": "I" }));
    }
    let report = home.report(&log.path);
    assert_eq!((&report["context"]["tokens"], &report["now"]["verdict"]), (&json!(22_000), &json!("bounded")));
    assert_eq!(curve(&home, &log.path), [20_000, 170_000, 22_000]);
}

#[test]
fn the_usage_of_a_compaction_is_no_context_size() {
    let home = Home::new();
    let mut log = Pi::new(&home, PROJECT);
    log.turn(180_000);
    log.add("compaction", json!({ "summary": "So far.", "tokensBefore": 180_100, "usage": { "input": 170_000 } }));
    assert_eq!(home.report(&log.path)["context"]["tokens"], json!(null));
    log.turn(25_000);
    assert_eq!(curve(&home, &log.path), [180_000, 25_000]);
}

#[test]
fn a_result_that_was_edited_out_is_not_blamed() {
    for replacement in [None, Some(json!(null)), Some(json!({ "content": "[cut]" }))] {
        let home = Home::new();
        let mut log = Pi::new(&home, PROJECT);
        let result = log.call(20_000, "bash", json!({ "command": "cat big" }), &"word ".repeat(80_000));
        log.turn(120_000);
        if let Some(replacement) = &replacement {
            log.add("context_edit", json!({ "targetId": result, "replacement": replacement }));
        }
        log.turn(150_000);
        let advice = home.report(&log.path)["advice"].clone();
        assert_eq!(advice.as_str().unwrap().contains("cat big"), replacement.is_none(), "{advice}");
    }
}

#[test]
fn an_entry_of_an_unknown_type_is_no_change_of_branch() {
    let home = Home::new();
    let mut log = Pi::new(&home, PROJECT);
    log.call(20_000, "bash", json!({ "command": "cat big" }), &"word ".repeat(40_000));
    log.add("novelty", json!({}));
    log.turn(70_000);
    assert_eq!(home.report(&log.path)["jumps"][0]["label"], "bash cat big");
}
