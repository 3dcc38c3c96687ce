//! `--since` and `--until`, and the rows of weeks, months, agents and sessions.

use serde_json::{Value, json};

use super::SHOP;
use crate::support::{Claude, Home, Pi};

/// A session with a turn at each of `times`.
fn session(home: &Home, title: &str, times: &[&str]) {
    let log = Claude::new(home, SHOP);
    for time in times {
        for mut record in [log.prompt(title), log.reply(10_000)] {
            record["timestamp"] = json!(time);
            log.add(&[record]);
        }
    }
}

/// Two hours ahead of UTC, with turns on both sides of both ends of February.
fn winter() -> Home {
    let mut home = Home::new();
    home.env.insert("TZ", "<+02>-2".into());
    session(&home, "Add coupons", &["2026-01-31T21:59:59Z", "2026-01-31T22:00:00Z", "2026-02-28T21:59:59Z"]);
    session(&home, "Add refunds", &["2026-02-28T22:00:00Z", "2026-03-02T10:05:00Z", "2026-03-02T10:10:00Z"]);
    home
}

fn requests_by(home: &Home, by: &str) -> Value {
    let usage = home.json(&["usage", "--by", by]);
    usage["rows"].as_array().unwrap().iter().map(|row| json!([row["key"], row["requests"]])).collect()
}

#[test]
fn a_day_or_a_month_is_included_whole_however_it_is_spelled() {
    let home = winter();
    let requests = |flags: &[&str]| home.json(&[&["usage"], flags].concat())["totals"]["requests"].take();
    for february in ["2026-02", "2026-2", "2026/02", " 2026.02 "] {
        assert_eq!(requests(&["--since", february, "--until", february]), 2, "{february}");
    }
    for day in ["2026-02-28", "2026-2-28", "2026/02/28", "20260228"] {
        assert_eq!(requests(&["--until", day]), 3, "{day}");
    }
    assert_eq!(requests(&["--since", "2026-03-02T12:01", "--until", "2026-03-02T12:07"]), 1);
    assert_eq!(requests(&["--until", "Today"]), 6);
}

#[test]
fn until_narrows_the_other_lists_too() {
    let home = winter();
    let ask = |words: &[&str]| home.json(&[words, &["--until", "2026-02"]].concat());
    assert_eq!([&ask(&["sessions"])["total"], &ask(&["hygiene"])["total"]], [1, 1]);
    assert_eq!(ask(&["scorecard"])["projects"][0]["sessions"], 1);
    assert_eq!(ask(&["search", "refunds"])["hits"], json!([]));
    assert_eq!(ask(&["search", "coupons"])["hits"].as_array().unwrap().len(), 3);
}

#[test]
fn an_unclear_time_and_an_empty_range_are_refused() {
    let home = Home::new();
    for time in ["01/02/2026", "26-02-01", "2026-13", "2026-02-30", "202602", "february", ""] {
        assert!(home.error(&["usage", "--until", time], 2).contains("is no time"), "{time}");
    }
    assert!(home.error(&["sessions", "--since", "2026-03", "--until", "2026-02"], 2).contains("the range is empty"));
}

#[test]
fn m_is_a_minute_and_says_so() {
    let home = Home::new();
    Claude { age: jiff::SignedDuration::from_mins(5), ..Claude::new(&home, SHOP) }.turn(10_000);
    let found = |since| home.json(&["sessions", "--since", since])["total"].take();
    assert_eq!([found("1m"), found("1mo")], [0, 1]);
    assert_eq!(home.error(&["usage", "--since", "1m"], 0), "note: 1m is 1 minute; for 1 month, write 1mo\n");
    home.text(&["archive", "off"]);
    assert_eq!(home.error(&["usage", "--since", "1mo"], 0), "");
}

#[test]
fn rows_can_be_weeks_months_or_agents() {
    let home = winter();
    assert_eq!(requests_by(&home, "week"), json!([["2026-03-02", 2], ["2026-02-23", 2], ["2026-01-26", 2]]));
    assert_eq!(requests_by(&home, "month"), json!([["2026-03", 3], ["2026-02", 2], ["2026-01", 1]]));
    Pi::new(&home, SHOP).turn(10_000);
    assert_eq!(requests_by(&home, "agent"), json!([["claude", 6], ["pi", 1]]));
}

#[test]
fn a_session_s_row_has_its_title_and_dates() {
    let (home, question) = (winter(), ["usage", "--by", "session", "--since", "2026-03"]);
    let row = home.json(&question)["rows"][0].take();
    let expected = ["Add refunds", "2026-02-28T22:00:00Z", "2026-03-02T10:10:00Z"];
    assert_eq!([&row["title"], &row["started"], &row["last_active"]], expected);
    let text = home.text(&question);
    assert!(text.contains("2026-03-01..03-02") && text.contains("Add refunds"), "{text}");
}
