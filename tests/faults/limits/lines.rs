//! One line that is too much.

use serde_json::{Value, json};

use super::{MIB, Rig};
use crate::support::{Claude, Codex, Gptme, append, lines};

/// `records` with `filling` in place of the JSON string "FILL", which spares building and printing large values.
fn filled(records: &[Value], filling: &str) -> String {
    lines(records).replace("\"FILL\"", filling)
}

fn add_result(log: &Claude, literal: &str) {
    let call = log.call(20_000, "Bash", json!({ "command": "cat data.csv" }));
    append(&log.path, filled(&[call.clone(), log.result(&call, "FILL")], literal));
}

#[test]
fn a_huge_result_keeps_both_its_ends_and_its_log_is_named() {
    let rig = Rig::new();
    let log = rig.session("shop", 10_000);
    add_result(&log, &format!("\"aardvark {} zebra\"", "a row of the table, and some more of it ".repeat(3 * MIB / 2)));
    log.turn(21_000);
    for word in ["aardvark", "zebra"] {
        assert_eq!(rig.capped_json(&["search", word])["hits"][0]["turn"], 2);
    }
    let report = rig.capped_json(&["report", &log.id]);
    assert_eq!([&report["turns"], &report["skipped_lines"]], [3, 0]);
    assert!(rig.capped(&["show", "--json", &log.id]).contains("agentgem left out 587"));
    assert!(rig.capped(&["status"]).contains(&format!("{}.jsonl: 1 line read without the middle", log.id)));
    assert!(String::from_utf8(rig.run(&["doctor"]).stdout).unwrap().contains("1 file not read in full"));
}

#[test]
fn the_daemon_reads_several_huge_lines_at_once_and_waits_for_one_that_is_half_written() {
    let rig = Rig::new();
    let logs = ["a", "b", "c"].map(|project| rig.session(project, 10_000));
    rig.warm();
    let _daemon = rig.start_limited(super::CAP);
    let mut ends = Vec::new();
    for log in &logs {
        let line = lines(&[log.reply(30_000)]);
        let (start, end) = line.split_once("Done.").unwrap();
        append(&log.path, [start.as_bytes(), &vec![0xff; 40 * MIB]].concat());
        ends.push(end.trim_end().to_owned());
    }
    rig.provoke("meanwhile");
    for (log, end) in logs.iter().zip(ends) {
        append(&log.path, end);
        rig.settle(&log.id, 30_000);
    }
    rig.assert_recovered(4, 1);
    assert_eq!(rig.json(&["status"])["reading"]["skipped_lines"], 0);
}

#[test]
fn lines_of_millions_of_values_are_skipped_and_counted() {
    let rig = Rig::new();
    let log = rig.session("shop", 10_000);
    let reply = log.record("assistant", json!({ "message": { "content": "FILL" } }));
    for content in [
        format!("[{}{{}}]", "{},".repeat(5 * MIB)),
        format!("[{}{{}}]", "{},".repeat(MIB / 4)),
        format!("[{{{}\"type\":1}}]", "\"key\":1,".repeat(2 * MIB)),
        "[".repeat(10 * MIB),
        "1".repeat(20 * MIB),
    ] {
        append(&log.path, filled(std::slice::from_ref(&reply), &content));
    }
    log.turn(11_000);
    let report = rig.capped_json(&["report", &log.id]);
    assert_eq!([&report["turns"], &report["skipped_lines"]], [2, 5]);
    assert!(rig.incomplete().contains(&format!("{}.jsonl: 5 lines skipped", log.id)));
}

#[test]
fn names_and_paths_are_cut_off() {
    let rig = Rig::new();
    let log = rig.session("shop", 10_000);
    let long = "a/".repeat(100_000);
    let script = format!("cd {long}; cat {}", "b ".repeat(4_000));
    log.add(&[log.call(11_000, &long, json!({})), log.call(12_000, "Bash", json!({ "command": script }))]);
    let events = &rig.capped_json(&["show", &log.id])["events"];
    let tools = events.as_array().unwrap().iter().filter_map(|event| event["tool"].as_str());
    assert_eq!(tools.map(str::len).collect::<Vec<_>>(), [4096, 4]);
}

#[test]
fn a_full_transcript_folds_a_million_lines() {
    let rig = Rig::new();
    let log = rig.session("shop", 10_000);
    add_result(&log, &format!("\"first{}last\"", "\\n".repeat(2_000_000)));
    let transcript = rig.capped(&["show", "--full", &log.id]);
    assert!(["first", "… 1899001 more lines", "last"].iter().all(|words| transcript.contains(words)));
}

#[test]
fn arguments_of_millions_of_values_in_a_string_stay_text() {
    let rig = Rig::new();
    let log = Codex::new(&rig, "/home/dev/shop").begin(json!({}));
    let arguments = format!("{{\"zebra\":[{}1]}}", "[1],".repeat(1_000_000));
    log.add(&[log.item("function_call", json!({ "name": "plot", "call_id": "c", "arguments": arguments }))]);
    log.turn(10_000);
    let events = &rig.capped_json(&["show", &log.id])["events"];
    assert!(events.as_array().unwrap().iter().any(|event| event["input"] == *arguments));
    assert_eq!(rig.capped_json(&["search", "zebra"])["hits"][0]["kind"], "call");
    assert_eq!(rig.capped_json(&["guard", "replay", &log.id])["saved_tokens"], 0);
}

/// Each of these took time with the square of its length: hours, at this size.
#[test]
fn replies_of_calls_that_never_end_are_prose() {
    let rig = Rig::new();
    for (format, unit) in [("tool", "@shell(1): {\n"), ("markdown", "a<tool-use>")] {
        let mut chat = Gptme::new(&rig, format, format);
        chat.reply(10_000, &unit.repeat(200_000)).replace();
        let events = &rig.capped_json(&["show", &chat.id])["events"];
        assert_eq!(events.as_array().unwrap().last().unwrap()["kind"], "text");
    }
}
