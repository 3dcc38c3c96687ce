//! `report --svg` and `--html`.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;

use crate::support::{Claude, Home};

/// Has the word `secret` in a prompt, a command, a subagent's task and their results.
fn session(home: &Home) -> Claude {
    let session = Claude::new(home, "/home/dev/<shop>");
    let shell = session.call(20_000, "Bash", json!({ "command": "echo secret" }));
    let task = session.call(90_000, "Agent", json!({ "description": "secret", "prompt": "secret" }));
    session.add(&[
        session.prompt("A secret <script>\u{1}"),
        shell.clone(),
        session.result(&shell, &"secret ".repeat(30_000)),
        task.clone(),
        session.result(&task, "secret"),
        session.reply(160_000),
        session.compaction(160_000),
        session.reply(30_000),
    ]);
    session
}

fn read(home: &Home, name: &str) -> String {
    fs::read_to_string(home.path(name)).unwrap()
}

#[test]
fn both_files_hold_the_same_timeline_and_no_transcript_text() {
    let home = Home::new();
    home.text(&["report", &session(&home).id, "--svg", "a.svg", "--html", "a.html"]);
    let (svg, html) = (read(&home, "a.svg"), read(&home, "a.html"));
    let drawing = html.split_once("<figure>").unwrap().1.split_once("</figure>").unwrap().0;
    assert!(svg.contains(drawing));
    for part in ["limit 167k", "window 200k", "+70k tool", "mark subagent", "compaction", "turn 3: nudge, bloated"] {
        assert!(drawing.contains(part), "{part}");
    }
    for file in [&svg, &html] {
        assert!(file.contains("&lt;shop&gt;") && !file.contains("secret"));
    }
}

#[test]
fn the_transcript_comes_when_asked_for_and_as_text() {
    let home = Home::new();
    home.text(&["report", &session(&home).id, "--html", "a.html", "--transcript"]);
    let html = read(&home, "a.html");
    assert!(html.contains("A secret &lt;script&gt;\u{fffd}") && html.contains("echo secret"));
    assert!(!html.contains("<script"));
}

#[test]
fn a_session_with_no_turn_has_a_picture_too() {
    let home = Home::new();
    let session = Claude::new(&home, "/home/dev/shop");
    session.add(&[session.prompt("Hello")]);
    home.text(&["report", &session.id, "--svg", "a.svg"]);
    assert!(read(&home, "a.svg").contains("0 turns"));
}

#[test]
fn a_log_is_never_written_over_and_a_bad_path_is_named() {
    let home = Home::new();
    let log = session(&home).path;
    let before = fs::read(&log).unwrap();
    assert!(home.error(&["report", "--svg", log.to_str().unwrap()], 1).contains("never written over"));
    assert_eq!(fs::read(&log).unwrap(), before);
    assert!(home.error(&["report", "--svg", "missing/a.svg"], 1).contains("cannot write missing/a.svg"));
}

#[test]
fn no_log_is_written_over_under_any_name_even_by_force() {
    let home = Home::new();
    let log = session(&home).path;
    let text = fs::read(&log).unwrap();
    let packed = home.write(".codex/archived_sessions/rollout-a.jsonl.zst", zstd::encode_all(&text[..], 0).unwrap());
    let empty = home.write("empty.jsonl", "");
    home.write("copy.txt", &text);
    fs::hard_link(&log, home.path("hard.svg")).unwrap();
    fs::hard_link(&packed, home.path("packed.svg")).unwrap();
    symlink(&empty, home.path("link.svg")).unwrap();

    for name in [packed.to_str().unwrap(), "copy.txt", "hard.svg", "packed.svg", "link.svg"] {
        let before = fs::read(home.path(name)).unwrap();
        let error = home.error(&["report", log.to_str().unwrap(), "--svg", "a.svg", "--html", name, "--force"], 1);
        assert!(error.contains("never written over"), "{error}");
        assert!(fs::read(home.path(name)).unwrap() == before && !home.path("a.svg").exists(), "{name}");
    }
}

#[test]
fn only_an_export_or_an_empty_file_is_replaced_without_force() {
    let home = Home::new();
    let id = session(&home).id;
    home.write("empty", "");
    symlink("empty", home.path("link")).unwrap();
    for flag in ["--svg", "--html", "--svg"] {
        home.text(&["report", &id, flag, "link"]);
    }
    assert!(read(&home, "empty").starts_with("<svg"));

    let drawing = "<svg xmlns=\"http://www.w3.org/2000/svg\"/>";
    home.write("mine.svg", drawing);
    assert!(home.error(&["report", &id, "--svg", "mine.svg"], 1).contains("--force"));
    assert_eq!(read(&home, "mine.svg"), drawing);
    home.text(&["report", &id, "--svg", "mine.svg", "--force"]);
    assert_eq!(read(&home, "mine.svg"), read(&home, "empty"));
    assert!(home.error(&["report", &id, "--svg", "link", "--html", "empty"], 2).contains("the same place"));
}

#[test]
fn a_page_with_the_transcript_is_private_also_in_place_of_one_that_was_not() {
    let home = Home::new();
    let (id, path) = (session(&home).id, home.write("old.html", ""));
    let mode = |name| home.path(name).metadata().unwrap().permissions().mode() & 0o777;
    fs::set_permissions(path, Permissions::from_mode(0o664)).unwrap();
    home.text(&["report", &id, "--html", "old.html"]);
    assert_eq!(mode("old.html"), 0o664);
    for name in ["old.html", "new.html"] {
        home.text(&["report", &id, "--html", name, "--transcript"]);
        assert_eq!(mode(name), 0o600);
    }
}

#[test]
fn a_dash_is_standard_output_and_nothing_else_goes_there() {
    let home = Home::new();
    let id = session(&home).id;
    home.text(&["report", &id, "--svg", "a.svg"]);
    assert_eq!(home.text(&["report", &id, "--svg", "-", "--html", "a.html"]), read(&home, "a.svg"));
    assert_eq!(home.text(&["report", &id, "--html", "-"]), read(&home, "a.html"));
    assert!(home.error(&["report", &id, "--svg", "-", "--json"], 2).contains("standard output"));
    assert!(!home.path("-").exists());
}

#[test]
fn the_page_has_the_findings_of_now_and_of_the_worst_turn() {
    let home = Home::new();
    let session = session(&home);
    for _ in 0..3 {
        session.add(&[session.call(31_000, "Read", json!({ "file_path": "/home/dev/<shop>/again.rs" }))]);
    }
    session.turn(32_000);
    let html = home.text(&["report", &session.id, "--html", "-"]);
    for part in ["Factors now", "reread-churn", "Factors at turn 3", "context-full", "Biggest jumps"] {
        assert!(html.contains(part), "{part}");
    }
}

#[test]
fn a_long_heading_is_cut_short_of_the_verdicts_and_each_has_its_own_colour() {
    let home = Home::new();
    let mut session = session(&home);
    session.branch = "long-".repeat(40);
    session.turn(32_000);
    let svg = home.text(&["report", &session.id, "--svg", "-"]);
    let heading = svg.split_once(r#"<text class="heading" "#).unwrap().1.split_once("</text>").unwrap().0;
    assert!(heading.ends_with('…') && heading.matches("long-").count() < 16, "{heading}");
    assert!(svg.contains(r#"<tspan class="bloated">"#) && svg.contains(r#"<tspan class="bounded">"#));
}
