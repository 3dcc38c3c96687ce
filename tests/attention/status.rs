//! `status` as the answer to "who needs me?".

use std::fs::{self, File};

use jiff::SignedDuration;
use serde_json::json;

use super::tmux::{Tmux, agentgem};
use super::{BLOATED, LEAN, MIXED, SHOP, event, tell};
use crate::support::{Claude, Finish, Gptme, Home, until};

/// A session of this `title` whose last reply, `minutes` ago, called `tool` or else ended its work.
fn session(home: &Home, title: &str, tokens: u64, tool: Option<&str>, minutes: i64) -> Claude {
    let log = Claude { age: SignedDuration::from_mins(minutes), ..Claude::new(home, SHOP) };
    log.add(&[log.prompt(title), tool.map_or_else(|| log.reply(tokens), |tool| log.call(tokens, tool, json!({})))]);
    log
}

#[test]
fn the_worst_and_the_waiting_come_first_and_only_what_needs_nobody_goes() {
    let home = Home::new();
    let listed = [
        ("Heavy and left waiting", BLOATED, None, 35),
        ("Heavy and at work", BLOATED + 2_000, Some("Bash"), 9),
        ("Mixed and waiting", MIXED, None, 8),
        ("Lean and left with a question", LEAN, Some("AskUserQuestion"), 120),
        ("Lean and waiting", LEAN, None, 3),
        ("Fuller and at work", LEAN * 2, Some("Bash"), 2),
        ("Lean and at work", LEAN, Some("Bash"), 1),
    ];
    let expected = listed.map(|(title, tokens, tool, minutes)| {
        session(&home, title, tokens, tool, minutes);
        title
    });
    session(&home, "Lean and left waiting", LEAN, None, 35);
    let cleared = session(&home, "Heavy and cleared", BLOATED, None, 1);
    tell(&home, "claude", None, event("SessionEnd", &cleared.path));
    let titles = || {
        home.json(&["status"])["sessions"].as_array().unwrap().iter().map(|it| it["title"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(titles(), expected);
    let _daemon = home.daemon(&[]);
    assert_eq!(titles(), expected);
}

#[test]
fn narrow_terminals_keep_the_title_and_the_state() {
    let mut home = Home::new();
    let log =
        Claude { branch: "feature/a-very-long-branch-name".into(), ..Claude::new(&home, "/home/dev/a-long-project") };
    log.add(&[log.prompt("Mend the importer of the catalogue, and its tests"), log.reply(BLOATED)]);
    Gptme::new(&home, "2026-01-02-hopping-crimson-walrus", "markdown").reply(LEAN, "Done.").replace();
    for (command, columns) in [("status", 80), ("sessions", 80), ("status", 60), ("status", 34)] {
        home.env.insert("COLUMNS", columns.to_string());
        let text = home.text(&[command]);
        let is_kept = ["Mend the imp", "Tidy the blo"].iter().all(|title| text.contains(title));
        assert!(is_kept && text.matches("waiting").count() == 2, "{text}");
        assert!(text.lines().all(|line| line.chars().count() <= columns), "{text}");
    }
}

#[test]
fn it_shows_mutes_a_snooze_and_a_brief() {
    let home = Home::new();
    home.configure("nudge.mute_projects = ['blog']");
    let (muted, fresh) = (session(&home, "Mend the cart", MIXED, None, 0), Claude::new(&home, SHOP));
    let attachment = json!({ "type": "hook_additional_context", "content": [home.text(&["handoff", &muted.id])] });
    fresh.add(&[fresh.record("attachment", json!({ "attachment": attachment }))]);
    fresh.turn(LEAN);
    home.text(&["mute", &muted.id]);
    home.text(&["snooze", "1h"]);
    let text = home.text(&["status"]);
    let remarks = [format!("{}  Muted.", &muted.id[..8]), format!("{}  Its work was carried over", &fresh.id[..8])];
    assert!(remarks.iter().all(|remark| text.contains(remark)), "{text}");
    assert!(text.contains("Muted projects: blog.") && text.contains("snoozed until"), "{text}");
    assert_eq!(home.json(&["status"])["muted"], json!([muted.id]));

    fresh.add(&[fresh.compaction(LEAN)]);
    assert!(!home.text(&["status"]).contains("carried over"));
}

#[test]
fn the_end_of_a_snooze_lists_what_it_held_back_once() {
    let home = Home::new();
    home.configure("[nudge]\ndesktop = false\ncommand = 'true'");
    home.text(&["snooze", "1h"]);
    let by_hook = session(&home, "Mend the cart", MIXED, None, 0);
    let input = home.write("input", event("Stop", &by_hook.path).to_string());
    assert!(home.command(&["hook"]).stdin(File::open(input).unwrap()).finish().stdout.is_empty());
    fs::remove_file(&by_hook.path).unwrap();

    home.text(&["snooze", "2h"]);
    let (_daemon, by_daemon) = (home.daemon(&["--nudge"]), session(&home, "Tidy the blog", MIXED, None, 0));
    let await_nudges =
        |count| until("the nudges", || home.json(&["nudges"])["nudges"].as_array().unwrap().len() == count);
    await_nudges(2);
    by_daemon.turn(BLOATED);
    await_nudges(3);
    let said = home.text(&["snooze", "--off"]);
    assert!(said.contains("Mend the cart") && said.contains("Tidy the blog"), "{said}");
    assert_eq!(["Now mixed", "Now bloated"].map(|verdict| said.matches(verdict).count()), [1, 1]);

    home.text(&["snooze", "1h"]);
    assert!(home.text(&["snooze", "--off"]).contains("You missed no nudge"));
}

#[test]
fn a_watch_follows_the_daemon_and_fits_its_pane() {
    let home = Home::new();
    let tmux = Tmux::start(&home, 36, 8, &format!("NO_COLOR=1 {} status --watch", agentgem(&home)));
    let shows = |words: &str| until(words, || tmux.screen().contains(words));
    shows("stands still");
    let _daemon = home.daemon(&["--nudge"]);
    shows("watching and nudging");

    let log = session(&home, "Mend the cart", LEAN, Some("Bash"), 0);
    shows("working");
    tell(&home, "claude", None, event("PermissionRequest", &log.path));
    shows("waiting: permission");
    (0..3).for_each(|_| drop(session(&home, "Tidy the blog", LEAN, None, 0)));
    shows("more lines");
    assert!(tmux.screen().starts_with("● The daemon"), "{}", tmux.screen());
    tmux.run(&["resize-window", "-x", "120", "-y", "20"]);
    shows("TITLE");
    fs::remove_file(&log.path).unwrap();
    until("the session to go", || !tmux.screen().contains("Mend the cart"));
    home.text(&["snooze", "1h"]);
    shows("snoozed");
}

#[test]
fn a_watch_for_programs_prints_a_line_for_each_change() {
    let home = Home::new();
    let _daemon = home.daemon(&[]);
    let mut watch = home.spawn(&mut home.command(&["status", "--watch", "--json"]));
    let mut statuses = watch.stdout().map(|line| serde_json::from_str::<serde_json::Value>(&line).unwrap());
    assert_eq!(statuses.next().unwrap()["sessions"], json!([]));
    let log = session(&home, "Mend the cart", LEAN, None, 0);
    assert!(statuses.any(|status| status["sessions"][0]["id"] == log.id));
}
