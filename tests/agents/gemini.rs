//! Gemini CLI's log of changes.

use std::fs;

use serde_json::json;

use super::{PROJECT, carried, curve_of};
use crate::support::{Gemini, Home};

const RULE: &str = "Never touch the vendor folder.";
const SNAPSHOT: &str = "<state_snapshot>So far.</state_snapshot>";

fn session(home: &Home) -> Gemini {
    let log = Gemini::new(home, PROJECT);
    log.prompt(RULE);
    log.call(
        9_000,
        "run_shell_command",
        "<untrusted_context>\nOutput: an okapi\nProcess Group PGID: 7\n</untrusted_context>",
    );
    log
}

#[test]
fn a_reply_and_its_result_count_once_however_often_they_are_written() {
    let home = Home::new();
    let log = session(&home);
    let (report, shown) = (home.report(&log.path), home.text(&["show", &log.id]));
    assert_eq!(json!([report["project"], report["turns"]]), json!([PROJECT, 1]));
    assert_eq!((shown.matches("okapi").count(), shown.contains("PGID")), (1, false));
    let totals = &home.json(&["usage", "--agent", "gemini"])["totals"];
    assert_eq!(json!([totals["requests"], totals["cache_read"], totals["output"]]), json!([1, 4_500, 50]));
}

#[test]
fn a_compaction_is_told_from_a_resume_by_what_answers_it() {
    let home = Home::new();
    let log = session(&home);
    log.restart();
    log.prompt(&format!("What is {SNAPSHOT} about?"));
    log.add(&[Gemini::reply(9_500)]);
    log.compact("A summary that has no tag.", RULE);
    log.add(&[Gemini::reply(3_000)]);
    assert_eq!(home.report(&log.path)["epochs"], json!([1, 3]));
    let shown = home.text(&["show", &log.id]);
    assert!(
        shown.contains("❯ What is") && !shown.contains("❯ A summary") && shown.matches(RULE).count() == 1,
        "{shown}"
    );
}

#[test]
fn what_was_rewound_or_refused_leaves_the_brief_and_only_the_first_shows_as_a_break() {
    let home = Home::new();
    let log = session(&home);
    log.add(&[json!({ "$rewindTo": log.prompt("Refused.") })]);
    let withdrawn = log.prompt("A quagga.");
    log.add(&[Gemini::reply(9_500), json!({ "$rewindTo": withdrawn })]);
    log.prompt("Try again.");
    log.add(&[Gemini::reply(9_400)]);
    let breaks = home.text(&["show", &log.id]).matches("earlier point").count();
    assert_eq!((curve_of(&home, &log.id), breaks), (vec![9_000, 9_500, 9_400], 1));
    let brief = home.text(&["handoff", &log.id]);
    assert!(brief.contains(RULE) && !brief.contains("quagga") && !brief.contains("Refused"), "{brief}");
}

#[test]
fn masking_is_a_saving_and_no_compaction() {
    let home = Home::new();
    let log = session(&home);
    let mut answer = log.call(9_500, "read_file", &"word ".repeat(8_000));
    answer["content"][0]["functionResponse"]["response"]["output"] = "<tool_output_masked>".into();
    let patch = json!({ "$patch": { "updates": [answer], "removeIds": ["the first prompt"] } });
    log.add(&[Gemini::reply(19_500), patch.clone(), patch, Gemini::reply(9_700)]);
    assert_eq!(home.report(&log.path)["compactions"], 0);
    assert!(home.text(&["savings"]).contains("~9,995 tokens saved by your agents"), "{}", home.text(&["savings"]));
}

#[test]
fn the_projects_threshold_outranks_the_users() {
    let home = Home::new();
    let log = Gemini::new(&home, home.path("shop").to_str().unwrap());
    log.add(&[Gemini::reply(9_000)]);
    let limit = || home.report(&log.path)["curve"][0]["limit"].clone();
    home.write(".gemini/settings.json", r#"{ "model": { "compressionThreshold": 0.25 } }"#);
    assert_eq!(limit(), 262_144);
    home.write("shop/.gemini/settings.json", r#"{ "model": { "compressionThreshold": 0.125 } }"#);
    assert_eq!(limit(), 131_072);
}

#[test]
fn one_hook_after_a_compaction_gives_the_brief_and_the_next_compaction_keeps_the_rule() {
    let home = Home::new();
    let log = session(&home);
    let after_tool =
        || carried(&home, "gemini", &json!({ "hook_event_name": "AfterTool", "transcript_path": log.path }));
    assert_eq!(after_tool(), "");
    for _ in 0..2 {
        log.compact(SNAPSHOT, "Go on.");
        let answer: serde_json::Value = serde_json::from_str(&after_tool()).unwrap();
        let brief = answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap();
        assert_eq!((brief.matches(RULE).count(), after_tool()), (1, String::new()), "{brief}");
        log.call(4_000, "read_file", &format!("ok\n\n<hook_context>{}</hook_context>", brief.replace('>', "&gt;")));
        assert_eq!(after_tool(), "");
    }
}

#[test]
fn setup_keeps_comments_counts_in_milliseconds_and_is_no_business_of_claude_codes() {
    let home = Home::new();
    let before = "{\n  // See https://example.org\n  \"ui\": { \"theme\": \"a // b\" } /* last */\n}\n";
    let file = home.write(".gemini/settings.json", before);
    assert!(home.text(&["setup", "gemini"]).contains("carries over every compaction"));
    let after = fs::read_to_string(&file).unwrap();
    assert!(
        ["// See", "/* last */", "\"timeout\": 10000", "mcpServers"].iter().all(|part| after.contains(part)),
        "{after}"
    );
    let said = String::from_utf8(home.run(&["doctor", "--json"]).stdout).unwrap();
    assert!(said.contains("gemini: work is carried over") && !said.contains("claude: the set-up"), "{said}");
    home.text(&["uninstall"]);
    assert_eq!(fs::read_to_string(&file).unwrap(), before);
}

#[test]
fn a_rewind_to_a_copy_takes_its_original_along_and_a_brief_that_went_with_it_comes_again() {
    let home = Home::new();
    let log = session(&home);
    log.prompt("A quagga.");
    log.add(&[Gemini::reply(9_500)]);
    let copy = log.compact(SNAPSHOT, "A quagga.");
    let before_prompt =
        || carried(&home, "gemini", &json!({ "hook_event_name": "BeforeAgent", "transcript_path": log.path }));
    let answer: serde_json::Value = serde_json::from_str(&before_prompt()).unwrap();
    let added =
        format!("<hook_context>{}</hook_context>", answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap());
    log.add(&[Gemini::message("user", &["Go on.", &added])]);
    assert_eq!(before_prompt(), "");
    log.add(&[json!({ "$rewindTo": copy })]);
    let again = before_prompt();
    assert!(again.contains(RULE) && !again.contains("quagga"), "{again}");
}
