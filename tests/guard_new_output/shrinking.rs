//! A large ledger is made small, and every total stays.

use std::fs;
use std::process::Stdio;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::DATA;
use super::ledger::log_result;
use crate::support::{Claude, Home, append, lines};

const ROWS: u64 = 4_000;
const ARCHIVE: &str = "ledger-older.jsonl.zst";

/// A row for each hour from the start of 2025, of which every ninth replaces an earlier one. The first has a session.
fn home_with_large_ledger() -> Home {
    let (home, start) = (Home::new(), "2025-01-01T00:00:00Z".parse::<Timestamp>().unwrap());
    let id = |number: u64| format!("{:012x}", if number % 9 == 8 { number / 2 } else { number });
    let row = |number: u64| {
        json!({
            "v": 1, "ts": start + SignedDuration::from_hours(number as i64), "source": (["run", "shell"][number as usize % 2]),
            "original_tokens": 9_000, "kept_tokens": 10, "saved_tokens": 3_000 + number, "command_info": "cargo test --workspace",
            "saved_path": format!("/home/dev/{DATA}/outputs/{}", id(number)), "id": id(number),
        })
    };
    let recall = |number: u64| json!({ "v": 1, "ts": start, "id": id(number % 50), "recalled_tokens": number });
    let [rows, recalls] =
        [(0..ROWS).map(row).collect::<Vec<_>>(), (0..300).map(recall).collect()].map(|rows| lines(&rows));
    home.write(&format!("{DATA}/ledger.jsonl"), format!("{{\"v\":2}}\n{rows}{{torn"));
    home.write(&format!("{DATA}/recalls.jsonl"), recalls + "{torn");
    let session = Claude::new(&home, "/home/dev/shop");
    log_result(
        &session,
        &format!("[Shortened to 1 of 9 lines. For the rest: agentgem recall {} [--lines A-B]]", id(0)),
    );
    home
}

/// Of 2025 alone, since making the ledger shrink adds rows.
fn totals(home: &Home) -> Vec<Value> {
    let filters = [&[][..], &["--since", "2025-02-03T04:30:00Z"], &["--project", "shop"], &["--agent", "claude"]];
    let totals = filters.map(|filter| home.json(&[&["savings", "--until", "2025-12"], filter].concat()));
    assert!(totals.iter().all(|total| total["savings"]["saved_tokens"] != 0));
    totals.into()
}

fn size(home: &Home, file: &str) -> u64 {
    home.path(DATA).join(file).metadata().unwrap().len()
}

#[test]
fn totals_stay_and_rows_that_are_added_meanwhile_are_kept() {
    let home = home_with_large_ledger();
    let (before, large) = (totals(&home), size(&home, "ledger.jsonl"));
    let runs: Vec<_> =
        (0..12).map(|_| home.spawn(home.command(&["run", "seq", "5000"]).stdout(Stdio::null()))).collect();
    runs.into_iter().for_each(|mut run| assert!(run.wait().success()));
    assert!(size(&home, "ledger.jsonl") + size(&home, ARCHIVE) < large / 4 && size(&home, "recalls.jsonl") < 5_000);
    assert_eq!(totals(&home), before);
    assert_eq!(home.json(&["savings", "--since", "2026-01"])["savings"]["count"], 12);
}

#[test]
fn a_kill_between_the_archive_and_the_ledger_counts_nothing_twice() {
    let home = home_with_large_ledger();
    let (before, ledger) = (totals(&home), home.path(DATA).join("ledger.jsonl"));
    let large = fs::read(&ledger).unwrap();
    home.text(&["run", "seq", "5000"]);
    assert!(size(&home, ARCHIVE) > 0);
    fs::write(&ledger, large).unwrap();
    assert_eq!(totals(&home), before);
    home.text(&["run", "seq", "5000"]);
    assert_eq!(totals(&home), before);
}

#[test]
fn a_damaged_archive_is_named_and_then_set_aside() {
    let home = home_with_large_ledger();
    let before = totals(&home);
    append(&home.path(DATA).join(ARCHIVE), "no frame");
    assert!(String::from_utf8_lossy(&home.run(&["savings"]).stderr).contains(ARCHIVE));
    home.text(&["run", "seq", "5000"]);
    assert_eq!((size(&home, &format!("{ARCHIVE}.unreadable")), totals(&home)), (8, before));
}
