//! A command answers by its own environment, whether or not a daemon runs and whoever shares its cache.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::SHOP;
use crate::support::{Claude, Finish, Gptme, Home, Proxy, Socket};

const WINDOW: &str = "CLAUDE_CODE_AUTO_COMPACT_WINDOW";

fn answers(home: &Home, log: &Claude) -> Vec<Value> {
    let commands: [&[&str]; 7] = [
        &["sessions"],
        &["hygiene"],
        &["scorecard"],
        &["insights"],
        &["usage"],
        &["search", "blog"],
        &["report", &log.id],
    ];
    let input = home.write("input", json!({ "transcript_path": log.path }).to_string());
    let status_line = home.command(&["statusline"]).stdin(File::open(input).unwrap()).finish().stdout;
    let more = [home.json(&["status"])["sessions"].take(), String::from_utf8(status_line).unwrap().into()];
    commands.iter().map(|command| home.json(command)).chain(more).collect()
}

#[track_caller]
fn assert_the_command_has_its_way(name: &'static str, value: impl Fn(&Home) -> String, warning: &str) {
    let mut home = Home::new();
    let log = Claude::new(&home, SHOP);
    [20_000, 100_000, 101_000].into_iter().for_each(|tokens| log.turn(tokens));
    let mut chat = Gptme::new(&home, "otter", "markdown");
    chat.reply(20_000, "Done.")
        .messages
        .iter_mut()
        .for_each(|message| message["timestamp"] = json!("2026-01-05T23:30:00"));
    chat.replace();
    let (usual, daemon) = (answers(&home, &log), home.daemon(&[]));
    let of_daemon = Socket::of(&home).get("/v1/insights");

    home.env.insert(name, value(&home));
    let beside_the_daemon = answers(&home, &log);
    assert_ne!(beside_the_daemon, usual);
    assert!(home.error(&["sessions"], 0).contains(warning));
    assert_eq!(Socket::of(&home).get("/v1/insights"), of_daemon);

    drop(daemon);
    assert_eq!(answers(&home, &log), beside_the_daemon);
    fs::remove_dir_all(home.path(".cache")).unwrap();
    assert_eq!(answers(&home, &log), beside_the_daemon);
}

#[test]
fn with_a_variable_that_moves_the_limit() {
    assert_the_command_has_its_way(WINDOW, |_| "120000".into(), "other limits");
}

#[test]
fn in_another_time_zone() {
    assert_the_command_has_its_way("TZ", |_| "JST-9".into(), "time zone");
}

#[test]
fn with_another_config() {
    let config = |home: &Home| {
        home.write("other/agentgem/config.toml", "budget = 90000");
        home.path("other").to_str().unwrap().to_owned()
    };
    assert_the_command_has_its_way("XDG_CONFIG_HOME", config, "another config");
}

#[test]
fn the_daemon_answers_whatever_the_variables_do_not_bear_on() {
    let mut home = Home::new();
    Claude::new(&home, SHOP).turn(20_000);
    home.write(".claude/settings.json", json!({ "env": { "CLAUDE_CODE_MAX_OUTPUT_TOKENS": "9000" } }).to_string());
    let _daemon = home.daemon(&[]);
    let proxy = Proxy::start(&home);

    // The agent hands this on to the commands that it runs.
    home.env.insert("CLAUDE_CODE_MAX_OUTPUT_TOKENS", "9000".into());
    home.env.insert("TZ", "UTC0".into());
    assert_eq!(home.error(&["sessions"], 0), "");
    proxy.assert_daemon_answered();

    home.text(&["archive", "off"]);
    home.env.insert(WINDOW, "120000".into());
    for command in [&["usage"][..], &["savings", "--json"], &["search", "carry"]] {
        assert_eq!(home.error(command, 0), "");
        proxy.assert_daemon_answered();
    }
}

/// A session of `turns` turns in a Claude Code folder of this name.
fn account(home: &Home, name: &str, turns: u64) -> String {
    let log = Claude::new(home, SHOP);
    let log = Claude { path: home.path(&format!("{name}/projects/shop/{}.jsonl", log.id)), ..log };
    (0..turns).for_each(|turn| log.turn(20_000 + turn));
    home.path(name).to_str().unwrap().to_owned()
}

#[test]
fn sets_of_roots_that_share_a_cache_never_mix() {
    let mut home = Home::new();
    account(&home, ".claude", 1);
    let work = account(&home, "work", 2);
    let _daemon = home.daemon(&[]);
    let requests_by_daemon = |home: &Home| Socket::of(home).get("/v1/usage").1["totals"]["requests"].take();
    assert_eq!(requests_by_daemon(&home), 1);

    // With another data folder a command knows nothing of the daemon.
    let usual = home.env.clone();
    home.env.extend([("CLAUDE_CONFIG_DIR", work), ("XDG_DATA_HOME", home.path("apart").to_str().unwrap().into())]);
    assert_eq!(home.json(&["usage"])["totals"]["requests"], 2);
    home.env = usual;
    assert_eq!(requests_by_daemon(&home), 1);
}

#[test]
fn a_scan_keeps_the_stored_detail_of_a_log_under_other_roots() {
    let mut home = Home::new();
    let log = Claude::new(&home, SHOP);
    log.add(&[log.prompt("Read it."), log.reply(20_000)]);
    crate::support::append(&log.path, super::blank_lines(2 << 20));
    home.report(&log.path);
    home.env.insert("CLAUDE_CONFIG_DIR", account(&home, "work", 1));
    let stored = |home: &Home| {
        home.text(&["warm"]);
        fs::read_dir(home.path(".cache/agentgem/details")).unwrap().count()
    };
    assert_eq!(stored(&home), 1);
    fs::remove_file(&log.path).unwrap();
    assert_eq!(stored(&home), 0);
}

#[test]
fn the_caches_of_other_environments_go_once_they_are_unused() {
    let mut home = Home::new();
    Claude::new(&home, SHOP).turn(20_000);
    let first_release = ["index.sqlite", "verdicts.lock", "verdicts/db"];
    let first_release = first_release.map(|name| home.write(&format!(".cache/agentgem/{name}"), "old"));
    let _daemon = home.daemon(&[]);
    assert!(first_release.iter().all(|path| !path.exists()));

    let of_daemon = home.in_catalog("verdicts");
    for window in 1..=8 {
        home.env.insert(WINDOW, format!("1{window}0000"));
        home.text(&["sessions"]);
    }
    assert_eq!(home.catalogs().len(), 5, "the command's, three more, and the daemon's");

    for catalog in home.catalogs() {
        File::open(catalog).unwrap().set_modified(SystemTime::now() - Duration::from_hours(8 * 24)).unwrap();
    }
    home.text(&["sessions"]);
    assert_eq!(home.catalogs().len(), 2);
    assert!(of_daemon.exists());
}
