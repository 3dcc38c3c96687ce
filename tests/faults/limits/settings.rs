//! What can stand in place of the config, or of an agent's settings.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use serde_json::json;

use super::{MIB, Rig};
use crate::support::{Claude, Codex, Gptme, Pi, until};

const CONFIG: &str = ".config/agentgem/config.toml";
const JSON_FILES: [&str; 5] = [
    ".claude/settings.json",
    "shop/.claude/settings.json",
    ".pi/agent/models.json",
    "shop/.pi/settings.json",
    ".local/share/gptme/logs/chat/subagent-meta.json",
];
const TOML_FILES: [&str; 3] =
    [".codex/config.toml", ".config/gptme/config.toml", ".local/share/gptme/logs/chat/config.toml"];
const TEXT_FILES: [&str; 2] = [".claude.json", ".codex/session_index.jsonl"];

fn with_each_agent() -> Rig {
    let rig = Rig::new();
    let project = rig.path("shop").to_str().unwrap().to_owned();
    Claude::new(&rig, &project).turn(10_000);
    Codex::new(&rig, &project).begin(json!({})).turn(10_000);
    Gptme::new(&rig, "chat", "markdown").reply(10_000, "Done.").replace();
    Pi::new(&rig, &project).turn(10_000);
    rig
}

fn replace(rig: &Rig, file: &str, make: impl Fn(&Path)) {
    let _ = fs::remove_file(rig.path(file));
    fs::remove_file(rig.write(file, "")).unwrap();
    make(&rig.path(file));
}

fn fifo(rig: &Rig, path: &Path) {
    rig.require(&["mkfifo", path.to_str().unwrap()], "install coreutils");
}

fn hole(path: &Path) {
    fs::File::create(path).unwrap().set_len(8 << 30).unwrap();
}

/// Within the parser's own limits on dots and on brackets, and 6,000 tables deep.
fn dotted_and_nested() -> String {
    format!("{{{}a = ", "a.".repeat(77)).repeat(78) + "1" + &"}".repeat(78)
}

#[test]
fn a_config_that_is_too_deep_is_an_error() {
    let rig = Rig::new();
    rig.configure(format!("nudge.command = {0}\ncarry = {0}", dotted_and_nested()));
    assert!(rig.refusal(&["sessions"]).contains("nested too deeply"));
    assert!(rig.refusal(&["doctor"]).is_empty());
}

#[track_caller]
fn assert_passed_over(rig: &Rig, files: &[&str], cause: &str) {
    assert_eq!(rig.capped_json(&["sessions"])["total"], 4);
    rig.capped(&["warm"]);
    let incomplete = rig.incomplete();
    for file in files {
        assert!(incomplete.contains(&format!("{file}: {cause}")), "{file}: {incomplete}");
    }
}

#[test]
fn settings_that_are_too_deep_or_too_wide_are_passed_over_and_named() {
    let rig = with_each_agent();
    let documents = [
        (format!("{{\"x\":{}", "[".repeat(100_000)), format!("x = {}", "[".repeat(10_000))),
        ("{\"x\":".repeat(100_000), format!("{}x = 1", "x.".repeat(40_000))),
        ("[".repeat(200) + &"]".repeat(200), format!("x = {}", dotted_and_nested())),
        (format!("[{}1]", "[1],".repeat(MIB - 1)), format!("x = [{}]", "{a=1},".repeat(170_000))),
    ];
    for (json, toml) in documents {
        JSON_FILES.iter().for_each(|file| drop(rig.write(file, &json)));
        TOML_FILES.iter().for_each(|file| drop(rig.write(file, &toml)));
        assert_passed_over(&rig, &[&JSON_FILES[..], &TOML_FILES].concat(), "it is malformed, nested too deeply or");
        assert!(rig.refusal(&["setup", "gptme"]).contains("config.toml"));
    }
}

#[test]
fn so_is_a_fifo_a_device_or_a_huge_file_in_their_place() {
    let (rig, parsed) = (with_each_agent(), [&JSON_FILES[..], &TOML_FILES].concat());
    let named = [&parsed[..], &TEXT_FILES].concat();
    let all = [&named[..], &["shop/.git", ".local/share/gptme/logs/chat/context-savings.jsonl"]].concat();
    all.iter().for_each(|file| replace(&rig, file, hole));
    assert_passed_over(&rig, &parsed, "it is larger than");
    assert_passed_over(&rig, &TEXT_FILES, "only its first 4 MiB are read");
    all.iter().for_each(|file| replace(&rig, file, |path| fifo(&rig, path)));
    assert_passed_over(&rig, &named, "it is not a regular file");
    all.iter().for_each(|file| replace(&rig, file, |path| symlink("/dev/zero", path).unwrap()));
    assert_passed_over(&rig, &named, "it is not a regular file");
}

#[test]
fn a_large_settings_file_counts_and_the_daemon_names_it_only_while_it_is_broken() {
    let rig = Rig::new();
    let log = rig.session("shop", 10_000);
    let settings = |window: u32| json!({ "autoCompactWindow": window, "notes": "x".repeat(MIB) }).to_string();
    rig.write(".claude/settings.json", settings(100_000) + "}");
    let _daemon = rig.start_limited(super::CAP);
    let (reading, limit) =
        (|| rig.json(&["status"])["reading"].take(), rig.report(&log.path)["context"]["limit"].take());
    assert_eq!(reading()["incomplete_files"], 1);
    rig.write(".claude/settings.json", settings(100_000));
    until("the new limit", || rig.json(&["status"])["sessions"][0]["context"]["limit"] != limit);
    assert_eq!(reading()["incomplete_files"], 0);
}

#[test]
fn a_config_that_is_no_file_or_too_large_is_an_error_that_stops_no_daemon() {
    let rig = Rig::new();
    let assert_refused = |cause: &str| {
        let error = rig.refusal(&["sessions"]);
        assert!(error.contains("config.toml") && error.contains(cause), "{error}");
    };
    replace(&rig, CONFIG, |path| symlink("/dev/null", path).unwrap());
    assert_eq!(rig.capped_json(&["sessions"])["total"], 0);
    replace(&rig, CONFIG, |path| symlink("/dev/zero", path).unwrap());
    assert_refused("not a regular file");
    replace(&rig, CONFIG, hole);
    assert_refused("larger than 256 KiB");
    let roots: Vec<_> = (0..501).map(|number| format!("/logs/{number}")).collect();
    replace(&rig, CONFIG, |path| fs::write(path, format!("[roots]\npi = {roots:?}")).unwrap());
    assert_refused("at most 500 paths");
    replace(&rig, CONFIG, |path| fifo(&rig, path));
    assert_refused("not a regular file");
    let _daemon = rig.spawn(&mut rig.watcher());
    until("the daemon to tell of it", || rig.stderr().contains("config.toml: it is not a regular file"));
    replace(&rig, CONFIG, |path| fs::write(path, "").unwrap());
    until("the daemon to answer", || rig.json(&["status"])["daemon"]["ready"] == true);
}
