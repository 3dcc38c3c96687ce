//! What a person sees.

use jiff::SignedDuration;
use serde_json::json;

use super::{SHOP, curve};
use crate::support::{Claude, Home};

/// Three days ago, a session moved from the API to the web pages and filled half of its context.
fn history() -> Home {
    let home = Home::new();
    let id = "5e551011-0000-4000-8000-000000000001";
    let mut log = Claude { id: id.into(), age: SignedDuration::from_hours(73), ..Claude::new(&home, SHOP) };
    log.path.set_file_name(format!("{id}.jsonl"));
    log.add(&[log.prompt("Fix the checkout.")]);
    let mut tokens = 20_000;
    for turn in 0..12 {
        let (area, growth) = (if turn < 7 { "api" } else { "web" }, 3_000 + 500 * turn);
        let call = log.call(tokens, "Read", json!({ "file_path": format!("{SHOP}/{area}/part{turn}.rs") }));
        log.add(&[call.clone(), log.result(&call, &"code".repeat(growth as usize))]);
        tokens += growth;
    }
    home
}

#[test]
fn views_keep_their_layout() {
    let home = history();
    for command in ["sessions", "hygiene", "report"] {
        insta::assert_snapshot!(command, home.text(&[command]));
    }
}

#[test]
fn every_view_says_when_a_session_is_over_its_limit() {
    let mut home = Home::new();
    home.env.insert("COLUMNS", "140".into());
    home.configure("budget = 100_000");
    // With one turn there is no forecast, and with two it is 0.
    for sizes in [&[141_000][..], &[120_000, 141_000]] {
        let log = curve(&home, sizes.iter().copied());
        assert!(home.text(&["report", &log.id]).contains("█▶ 141%  141k of 100k, 41k over the limit\n"));
        assert!(home.text(&["context", &log.id]).contains("█▶ 141%  141k of 100k tokens, 41k over the limit\n"));
    }
    assert_eq!(home.text(&["status"]).matches("over limit  141k/100k").count(), 2);
    assert_eq!(home.text(&["sessions"]).matches("███████▶ 141%").count(), 2);
    let exactly_full = curve(&home, [90_000, 100_000]);
    assert!(home.text(&["report", &exactly_full.id]).contains("██ 100%  100k of 100k, at the limit\n"));
}
