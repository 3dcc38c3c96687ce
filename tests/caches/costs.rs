//! What a change costs, counted in bytes read and written.

use std::fs::{self, File};
use std::time::SystemTime;

use jiff::SignedDuration;
use serde_json::json;

use super::SHOP;
use crate::support::{Claude, Finish, Gptme, Home, Process, until};

/// Words that are all different, so that the index is as large as they are.
fn prose(seed: u64, words: u64) -> String {
    (0..words).map(|word| format!("{:x} ", transcript::hash(format!("{seed} {word}")))).collect()
}

/// Sessions of yesterday, with 200 kB of words each.
fn history(home: &Home, count: u64) -> Vec<Claude> {
    let write = |number| {
        let log = Claude { age: SignedDuration::from_hours(24), ..Claude::new(home, SHOP) };
        for turn in 0..10 {
            log.add(&[log.prompt(&prose(number * 10 + turn, 1_200)), log.reply(60_000 + turn * 10_000)]);
        }
        log
    };
    (0..count).map(write).collect()
}

/// What the daemon has passed to `read` (`rchar`) or `write` (`wchar`).
fn counter(daemon: &Process, name: &str) -> u64 {
    let counters = fs::read_to_string(format!("/proc/{}/io", daemon.0.id())).unwrap();
    counters.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")?.parse().ok()).unwrap()
}

fn index_size(home: &Home) -> u64 {
    ["index.sqlite", "index.sqlite-wal"]
        .iter()
        .flat_map(|name| home.in_catalog(name).metadata())
        .map(|found| found.len())
        .sum()
}

#[test]
fn settings_and_restored_files_index_nothing_again() {
    let home = Home::new();
    let logs = history(&home, 8);
    let insights = home.json(&["insights"]);
    assert!(index_size(&home) > 1_000_000);
    let daemon = home.daemon(&[]);
    let changes: [(&str, &dyn Fn()); 4] = [
        ("the default model", &|| drop(home.write(".claude/settings.json", r#"{ "model": "sonnet[1m]" }"#))),
        ("our thresholds", &|| home.configure("budget = 100000")),
        ("new file times", &|| {
            logs.iter().for_each(|log| File::open(&log.path).unwrap().set_modified(SystemTime::now()).unwrap())
        }),
        ("new files", &|| {
            logs.iter().for_each(|log| fs::rename(home.write("copy", fs::read(&log.path).unwrap()), &log.path).unwrap())
        }),
    ];
    for (what, change) in changes {
        let before = counter(&daemon, "wchar");
        change();
        home.text(&["warm"]);
        let written = counter(&daemon, "wchar") - before;
        assert!(written < 300_000, "{what} wrote {written} bytes");
    }
    assert_ne!(home.json(&["insights"]), insights, "what depends on the limit is worked out again");
}

#[test]
fn a_message_that_gptme_adds_by_rewriting_its_log_costs_only_itself() {
    let home = Home::new();
    let mut chat = Gptme::new(&home, "otter", "markdown");
    for turn in 0..60 {
        chat.reply(20_000 + turn, &prose(turn, 1_200));
    }
    chat.replace();
    home.text(&["warm"]);
    let daemon = home.daemon(&[]);
    for (word, write) in [("zebra", Gptme::replace as fn(&Gptme)), ("okapi", Gptme::rewrite_in_place)] {
        let before = counter(&daemon, "wchar");
        chat.say("user", word);
        write(&chat);
        assert_eq!(home.json(&["search", word])["hits"][0]["session"], chat.id);
        let written = counter(&daemon, "wchar") - before;
        assert!(written < 200_000, "{word} wrote {written} bytes");
    }

    chat.messages.pop();
    chat.messages[5]["content"] = json!("quagga");
    chat.replace();
    let hits = |word: &str| home.json(&["search", word])["hits"].as_array().unwrap().len();
    assert_eq!([hits("zebra"), hits("okapi"), hits("quagga"), hits(&prose(2, 1))], [1, 0, 1, 0]);
}

#[test]
fn a_busy_session_is_not_written_down_at_every_turn() {
    let home = Home::new();
    let log = Claude::new(&home, SHOP);
    log.turn(20_000);
    let daemon = home.daemon(&[]);
    home.text(&["warm"]);
    let sizes = || (index_size(&home), home.in_catalog("verdicts/db").metadata().unwrap().modified().unwrap());
    // The cache's own stamp is flushed once it has been quiet for a while.
    std::thread::sleep(std::time::Duration::from_secs(3));
    let before = sizes();
    for turn in 1..=3 {
        log.turn(20_000 + turn);
        home.settle(&log.id, 20_000 + turn);
        std::thread::sleep(std::time::Duration::from_secs(2));
    }
    assert_eq!(sizes(), before);
    assert_eq!(home.json(&["usage"])["totals"]["requests"], 4);
    drop(daemon);
}

#[test]
fn the_index_shrinks_when_logs_go() {
    for has_daemon in [false, true] {
        let home = Home::new();
        let logs = history(&home, 12);
        home.text(&["warm"]);
        let (full, _daemon) = (index_size(&home), has_daemon.then(|| home.daemon(&[])));
        for (going, share) in [(&logs[..6], 0.7), (&logs[6..], 0.1)] {
            going.iter().for_each(|log| fs::remove_file(&log.path).unwrap());
            home.text(&["warm"]);
            let size = index_size(&home);
            assert!((size as f64) < full as f64 * share, "{size} bytes are left of {full}");
        }
    }
}

#[test]
fn a_hook_with_no_daemon_stores_far_less_than_a_report() {
    let home = Home::new();
    let log = Claude::new(&home, SHOP);
    (0..80).for_each(|turn| log.add(&[log.prompt(&prose(turn, 1_000)), log.reply(20_000 + turn)]));
    let input = home.write("input", json!({ "transcript_path": log.path, "hook_event_name": "Stop" }).to_string());
    home.command(&["hook"]).stdin(File::open(input).unwrap()).finish();
    home.report(&log.path);
    let [overview, detail] = ["overviews", "details"].map(|name| {
        fs::read_dir(home.path(".cache/agentgem").join(name))
            .unwrap()
            .next()
            .unwrap()
            .unwrap()
            .metadata()
            .unwrap()
            .len()
    });
    assert!(overview * 5 < detail, "{overview} against {detail}");
}

#[test]
fn old_logs_with_fresh_file_times_are_not_all_looked_at_every_second() {
    let home = Home::new();
    let settings = json!({ "padding": " ".repeat(100_000) }).to_string();
    for number in 0..100 {
        home.write(&format!("project{number}/.claude/settings.json"), &settings);
        let project = home.path(&format!("project{number}"));
        Claude { age: SignedDuration::from_hours(24), ..Claude::new(&home, project.to_str().unwrap()) }.turn(20_000);
    }
    home.text(&["warm"]);
    let daemon = home.daemon(&[]);
    until("two seconds in which the daemon reads little", || {
        let before = counter(&daemon, "rchar");
        std::thread::sleep(std::time::Duration::from_secs(2));
        counter(&daemon, "rchar") - before < 100_000
    });
}
