//! Logs as editors, Windows and copying leave them.

use std::fs;

use jiff::Timestamp;
use jiff::tz::offset;
use serde_json::{Value, json};

use super::{AGENTS, curve, shell_log};
use crate::support::{Claude, Home, append, lines};

fn each_record(log: &str, change: impl Fn(Value) -> String) -> String {
    log.lines().map(|line| change(serde_json::from_str(line).unwrap()) + "\n").collect()
}

fn reversed(value: Value) -> Value {
    match value {
        Value::Object(object) => object.into_iter().rev().map(|(key, value)| (key, reversed(value))).collect(),
        other => other,
    }
}

fn with_times(log: &str, spell: impl Fn(Timestamp) -> Value) -> String {
    each_record(log, |mut record| {
        let time = record["timestamp"].as_str().unwrap().trim_end_matches('Z');
        record["timestamp"] = spell(format!("{time}Z").parse().unwrap());
        record.to_string()
    })
}

#[test]
fn every_shape_gives_the_report_of_the_clean_log() {
    let home = Home::new();
    let in_tokyo = |time: Timestamp| time.display_with_offset(offset(9)).to_string();
    for agent in AGENTS {
        let path = shell_log(&home, agent, &["cat src/a.rs"; 3]);
        let whole_seconds = |time: Timestamp| json!(Timestamp::from_second(time.as_second()).unwrap());
        let clean = with_times(&fs::read_to_string(&path).unwrap(), whole_seconds);
        fs::write(&path, &clean).unwrap();
        let expected = home.report(&path);
        assert_eq!((&expected["turns"], &expected["agent"]), (&json!(3), &json!(agent)));
        for (shape, log) in [
            ("byte order mark", format!("\u{feff}{clean}")),
            ("CRLF", clean.replace('\n', "\r\n")),
            ("blank lines", format!("\n{}", clean.replace('\n', "\n \n\n"))),
            ("no final newline", clean.trim_end().into()),
            ("spacing", each_record(&clean, |record| format!("{record:#}").replace('\n', "\t"))),
            ("key order", each_record(&clean, |record| reversed(record).to_string())),
            ("offsets", with_times(&clean, |time| json!(in_tokyo(time)))),
            ("milliseconds", with_times(&clean, |time| json!(time.as_millisecond()))),
        ] {
            fs::write(&path, log).unwrap();
            assert_eq!(home.report(&path), expected, "{agent}: {shape}");
        }
    }
}

#[test]
fn utf_16_is_refused_by_name() {
    let home = Home::new();
    for agent in AGENTS {
        let path = shell_log(&home, agent, &["ls"]);
        let text = format!("\u{feff}{}", fs::read_to_string(&path).unwrap());
        fs::write(&path, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
        assert!(home.error(&["report", path.to_str().unwrap()], 1).contains("UTF-16"), "{agent}");
    }
}

#[test]
fn torn_and_unknown_lines_are_counted_and_cost_no_turn() {
    let home = Home::new();
    for agent in AGENTS {
        let path = shell_log(&home, agent, &["ls"; 2]);
        let log = fs::read_to_string(&path).unwrap();
        let junk = format!("\n{{\"type\":\"assis\n{}", lines(&[json!({ "type": "novelty" })]));
        fs::write(&path, log.replacen('\n', &junk, 1)).unwrap();
        assert_eq!(home.report(&path)["skipped_lines"], 2, "{agent}");
        assert_eq!(curve(&home, &path), [10_000, 11_000], "{agent}");
    }
}

#[test]
fn a_line_over_64_mib_is_skipped_and_counted() {
    let home = Home::new();
    let log = crate::support::Claude::new(&home, super::PROJECT);
    log.turn(10_000);
    append(&log.path, lines(&[log.reply(99_000)]).replace("Done.", &"x".repeat(65 << 20)));
    log.turn(11_000);
    let report = home.report(&log.path);
    assert_eq!(report["skipped_lines"], 1);
    assert_eq!(super::column(&report["curve"], "tokens"), [10_000, 11_000]);
}

#[test]
fn a_call_that_was_logged_aside_first_still_counts_as_the_sessions_own() {
    let home = Home::new();
    let log = Claude::new(&home, "/home/dev/shop");
    let call = log.call(20_000, "Bash", json!({ "command": "make" }));
    let mut aside = call.clone();
    aside["isSidechain"] = json!(true);
    log.add(&[aside, call]);
    let events = home.json(&["show", &log.id])["events"].take();
    assert!(events.as_array().unwrap().iter().any(|event| event["kind"] == "tool_call" && event["aside"].is_null()));
}
