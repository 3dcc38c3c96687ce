//! Each factor fires at its threshold, and not just short of it.

use std::fs;
use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::{SHOP, cache_writes, column, curve, edits, factors, work};
use crate::support::{Claude, Codex, Gptme, Home, Pi, lines};

#[test]
fn filling_and_full_each_worsen_the_verdict() {
    let home = Home::new();
    for (tokens, ids, score, verdict) in [
        (133_599, json!([]), 100, "bounded"),
        (133_600, json!(["context-filling"]), 70, "mixed"),
        (153_639, json!(["context-filling"]), 70, "mixed"),
        (153_640, json!(["context-filling", "context-full"]), 45, "bloated"),
    ] {
        let log = curve(&home, [tokens]);
        let now = &home.report(&log.path)["now"];
        assert_eq!((factors(&home, &log), &now["score"], &now["verdict"]), (ids, &json!(score), &json!(verdict)));
    }
}

#[test]
fn pinned_needs_more_than_half_of_eight_turns() {
    let home = Home::new();
    let of = |low, high| factors(&home, &curve(&home, [vec![100_000; low], vec![140_000; high]].concat()));
    assert_eq!(of(3, 5), json!(["context-filling", "context-pinned"]));
    assert_eq!(of(4, 4), json!(["context-filling"]));
    assert_eq!(of(0, 7), json!(["context-filling"]));
}

#[test]
fn cache_churn_needs_late_writes_in_a_half_full_context() {
    let home = Home::new();
    let of = |tokens, late| factors(&home, &cache_writes(&home, tokens, &[[1_000; 4], [late; 4]].concat()));
    assert_eq!(of(83_500, 1_800), json!(["cache-churn-late"]));
    assert_eq!(of(83_500, 1_799), json!([]));
    assert_eq!(of(83_499, 1_800), json!([]));
}

/// The factors of `log` once its last record, a reply, has come `minutes` late and with this `usage`.
fn factors_after_pause(home: &Home, log: &Path, minutes: i64, pointer: &str, usage: &Value) -> Value {
    let mut records: Vec<Value> =
        fs::read_to_string(log).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let last = records.last_mut().unwrap();
    last["timestamp"] = json!(Timestamp::now() + SignedDuration::from_mins(minutes));
    *last.pointer_mut(pointer).unwrap() = usage.clone();
    fs::write(log, lines(&records)).unwrap();
    column(&home.report(log)["now"]["factors"], "id")
}

#[test]
fn a_rewrite_of_an_expired_cache_is_no_churn_for_any_agent() {
    let home = Home::new();
    let (claude, mut pi) = (curve(&home, [100_000; 8]), Pi::new(&home, SHOP));
    let (codex, mut gptme) = (Codex::new(&home, SHOP).begin(json!({})), Gptme::new(&home, "otter", "markdown"));
    codex.turn(130_000);
    for _ in 0..8 {
        pi.turn(100_000);
        gptme.reply(100_000, "Done.").replace();
        let mut usage = codex.usage(130_000);
        usage["payload"]["usage"]["cache_write_input_tokens"] = json!(1_000);
        codex.add(&[codex.event("item_completed", json!({ "item": { "type": "AgentMessage" } })), usage]);
    }
    for (log, pointer, usage) in [
        (&claude.path, "/message/usage", json!({ "cache_creation_input_tokens": 100_000 })),
        (&pi.path, "/message/usage", json!({ "cacheWrite": 100_000 })),
        (&gptme.path, "/metadata/usage", json!({ "cache_creation_tokens": 100_000 })),
        (&codex.path, "/payload/usage", json!({ "input_tokens": 130_000, "cache_write_input_tokens": 130_000 })),
    ] {
        assert_eq!(factors_after_pause(&home, log, 4, pointer, &usage), json!(["cache-churn-late"]), "{usage}");
        assert_eq!(factors_after_pause(&home, log, 6, pointer, &usage), json!([]), "{usage}");
    }
}

#[test]
fn a_long_lived_cache_expires_after_an_hour_and_new_text_still_counts() {
    let home = Home::new();
    let log = Claude::new(&home, SHOP);
    for _ in 0..8 {
        let mut reply = log.reply(100_000);
        reply["message"]["usage"]["cache_creation"] = json!({ "ephemeral_1h_input_tokens": 1_000 });
        log.add(&[reply]);
    }
    let after = |minutes, written: u64| {
        let usage = json!({ "cache_creation_input_tokens": written });
        factors_after_pause(&home, &log.path, minutes, "/message/usage", &usage)
    };
    assert_eq!(after(59, 100_000), json!(["cache-churn-late"]));
    assert_eq!(after(61, 100_000), json!([]));
    assert_eq!(after(61, 120_000), json!(["cache-churn-late"]));
}

#[test]
fn advice_counts_areas_and_guesses_at_no_tasks_and_no_compaction() {
    let home = Home::new();
    let log = edits(&home, &["crates/a/x", "crates/b/x", "crates/c/x", "crates/d/x", "crates/e/x"].repeat(3));
    log.turn(140_000);
    let report = home.report(&log.path);
    let remedy = format!("Run `agentgem handoff {} --copy`, then run /clear and paste.", &log.id[..8]);
    assert_eq!(report["advice"], format!("The work spans 5 areas of the project. {remedy}"));
    let advice = json!([
        "Run /compact at the next pause in the work.",
        "If the next step needs few of these files, copy `agentgem handoff` and run /clear.",
        "If the areas can be done one at a time, run /clear between them.",
    ]);
    assert_eq!(column(&report["now"]["factors"], "advice"), advice);
}

#[test]
fn sprawl_counts_only_the_folders_of_the_project() {
    let home = Home::new();
    let with = |fifth| factors(&home, &edits(&home, &["api/a", "web/a", "crates/x/a", "crates/y/a", fifth]));
    assert_eq!(with("docs/a"), json!(["task-sprawl"]));
    for no_area in ["api/deep/b", "README.md", ".github/ci.yml", "../other/docs/a"] {
        assert_eq!(with(no_area), json!([]), "{no_area}");
    }
}

#[test]
fn pingpong_needs_twelve_switches() {
    let home = Home::new();
    let files = ["api/a", "web/a"].repeat(7);
    assert_eq!(factors(&home, &edits(&home, &files[..13])), json!(["task-pingpong"]));
    assert_eq!(factors(&home, &edits(&home, &files[..12])), json!([]));
}

#[test]
fn a_third_read_is_churn_unless_the_file_was_edited() {
    let home = Home::new();
    let of = |tools: &[&str]| factors(&home, &work(&home, tools.iter().map(|&tool| (tool, "api/a"))));
    assert_eq!(of(&["Read", "Read", "Read"]), json!(["reread-churn"]));
    assert_eq!(of(&["Read", "Read"]), json!([]));
    assert_eq!(of(&["Read", "Read", "Edit", "Read"]), json!([]));
}
