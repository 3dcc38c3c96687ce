//! The session that a command takes when none is named.

use std::fs;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::{HEAVY, LEAN, WALRUS, ZEBRA, clear, fresh, hook, streams, tasks, worked, worked_in};
use crate::support::{Claude, Codex, Finish, Home, Pi};

const CLAUDE_ID: &str = "CLAUDE_CODE_SESSION_ID";

fn nudged(home: &Home, log: Claude) -> Claude {
    assert!(hook(home, &["hook"], &log, "Stop").contains("systemMessage"));
    log
}

/// The id of the session that `report` takes.
fn taken(home: &Home) -> String {
    home.json(&["report"])["id"].as_str().unwrap().to_owned()
}

#[test]
fn the_nudged_session_goes_before_the_newest_and_the_other_is_listed() {
    let home = Home::new();
    let zebra = nudged(&home, worked(&home, ZEBRA, HEAVY, 5));
    let walrus = worked(&home, WALRUS, LEAN, 0);
    // Asking again must not change the answer.
    for _ in 0..2 {
        let (brief, note) = streams(&home.run(&["handoff"]));
        assert_eq!(tasks(&brief), (true, false));
        assert!(note.contains(&format!("took session {}, the one last nudged", &zebra.id[..8])), "{note}");
        assert!(note.contains(&walrus.id[..8]) && note.contains("Speed up"), "{note}");
    }
    assert_eq!(taken(&home), walrus.id, "a command that only reads takes the newest");
    assert!(home.text(&["mute"]).contains(&zebra.id[..8]));
    let (brief, note) = streams(&home.run(&["handoff", &walrus.id]));
    assert_eq!((tasks(&brief), note.as_str()), ((false, true), ""));
}

#[test]
fn passing_over_the_newest_is_said_even_if_it_is_not_live() {
    let home = Home::new();
    let zebra = nudged(&home, worked(&home, ZEBRA, HEAVY, 5));
    let earlier = |record: &str| {
        let mut record: Value = serde_json::from_str(record).unwrap();
        record["timestamp"] = json!(Timestamp::now() - SignedDuration::from_mins(50));
        format!("{record}\n")
    };
    fs::write(&zebra.path, fs::read_to_string(&zebra.path).unwrap().lines().map(earlier).collect::<String>()).unwrap();
    worked(&home, WALRUS, LEAN, 45);
    for command in [&["handoff"][..], &["mute"], &["mute", "--off"]] {
        let (_, note) = streams(&home.run(command));
        assert!(note.contains(&format!("took session {}, the one last", &zebra.id[..8])), "{note}");
    }
}

#[test]
fn with_no_other_live_session_nothing_is_said() {
    let home = Home::new();
    worked(&home, ZEBRA, LEAN, 45);
    worked(&home, WALRUS, LEAN, 0);
    let (brief, note) = streams(&home.run(&["handoff"]));
    assert_eq!((tasks(&brief), note.as_str()), ((false, true), ""));
}

#[test]
fn a_nudge_from_long_ago_or_from_another_project_does_not_count() {
    let home = Home::new();
    nudged(&home, worked(&home, ZEBRA, HEAVY, 5));
    let path = home.path(".local/share/agentgem/nudges.jsonl");
    let mut entry: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    entry["at"] = json!(Timestamp::now() - SignedDuration::from_hours(2));
    fs::write(path, format!("{entry}\n")).unwrap();
    let walrus = worked(&home, WALRUS, LEAN, 1);
    nudged(&home, worked_in(&home, "/home/dev/shop", ZEBRA, HEAVY, 0));
    assert!(home.text(&["mute"]).contains(&walrus.id[..8]));
}

#[test]
fn a_nudge_that_was_acted_on_does_not_count() {
    for is_seen_by_hook in [true, false] {
        let home = Home::new();
        let zebra = nudged(&home, worked(&home, ZEBRA, HEAVY, 5));
        if !is_seen_by_hook {
            home.text(&["handoff"]);
        }
        let next = worked(&home, WALRUS, LEAN, 0);
        if is_seen_by_hook {
            clear(&home, &zebra, &next);
        }
        assert!(home.text(&["mute"]).contains(&next.id[..8]));
    }
}

#[test]
fn the_callers_own_session_goes_first_wherever_its_shell_is() {
    let mut home = Home::new();
    let claude = worked_in(&home, "/home/dev/shop", WALRUS, LEAN, 200);
    let codex = Codex::new(&home, "/home/dev/shop").begin(json!({}));
    codex.turn(LEAN);
    let mut pi = Pi::new(&home, "/home/dev/shop");
    pi.turn(LEAN);
    let zebra = nudged(&home, worked(&home, ZEBRA, HEAVY, 0));

    home.env.insert(CLAUDE_ID, claude.id[..8].to_owned());
    assert_eq!(taken(&home), zebra.id, "only a whole id names a session");
    home.env.insert(CLAUDE_ID, claude.id.clone());
    assert_eq!(tasks(&home.text(&["handoff"])), (false, true));
    assert!(home.text(&["mute"]).contains(&claude.id[..8]));
    // Each agent from here on was started by the one before, and has its variables too.
    home.env.extend([("CODEX_THREAD_ID", "a-subagent".to_owned()), ("CODEX_SESSION_ID", codex.id.clone())]);
    assert_eq!(taken(&home), codex.id);
    home.env.insert("PI_SESSION_ID", pi.id.clone());
    assert_eq!(taken(&home), pi.id);
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_that_kept_the_variables_of_an_ended_session_is_not_that_session() {
    let mut home = Home::new();
    let ended = worked(&home, ZEBRA, LEAN, 200);
    worked(&home, WALRUS, LEAN, 0);
    home.env.insert(CLAUDE_ID, ended.id);
    assert_eq!(tasks(&streams(&super::in_terminal(&home, "$AGENTGEM handoff").finish()).0), (false, true));
}

#[test]
fn a_fresh_session_gets_the_one_that_it_follows_until_it_has_work_of_its_own() {
    let mut home = Home::new();
    let zebra = worked(&home, ZEBRA, LEAN, 10);
    worked(&home, WALRUS, LEAN, 5);
    let (own, _) = fresh(&home, "Bash", json!({ "command": "agentgem handoff > brief.md" }));
    home.env.insert(CLAUDE_ID, own.id.clone());
    assert_eq!(tasks(&home.text(&["handoff"])), (false, true), "with no hook, the newest other one");

    clear(&home, &zebra, &own);
    let (brief, note) = streams(&home.run(&["handoff"]));
    assert_eq!(tasks(&brief), (true, false));
    assert!(note.contains("the one that this fresh session follows"), "{note}");
    assert_eq!(taken(&home), own.id);

    own.add(&[own.reply(20_500), own.prompt("Get the handoff.")]);
    assert_eq!(tasks(&home.text(&["handoff"])), (true, false), "a second prompt is no work");

    own.add(&[own.call(21_000, "Write", json!({ "file_path": "/home/dev/okapi.rs", "content": "" }))]);
    let (brief, note) = streams(&home.run(&["handoff"]));
    assert!(brief.contains("okapi.rs") && note.contains(&format!("follows session {}", &zebra.id[..8])), "{note}");
}

#[test]
fn a_fresh_session_need_not_have_a_log_and_may_follow_an_empty_one() {
    let mut home = Home::new();
    let zebra = worked(&home, ZEBRA, LEAN, 10);
    worked(&home, WALRUS, LEAN, 5);
    let [empty, own] = [(); 2].map(|()| Claude::new(&home, &zebra.project));
    clear(&home, &zebra, &empty);
    clear(&home, &empty, &own);
    home.env.insert(CLAUDE_ID, own.id);
    assert_eq!(tasks(&home.text(&["handoff"])), (true, false));
}

#[test]
fn unmuting_takes_the_session_that_was_muted() {
    let home = Home::new();
    let zebra = worked(&home, ZEBRA, LEAN, 5);
    home.text(&["mute"]);
    nudged(&home, worked(&home, WALRUS, HEAVY, 0));
    assert!(home.text(&["mute", "--off"]).contains(&zebra.id[..8]));
}

#[test]
fn after_a_handoff_the_next_fresh_start_gets_the_brief() {
    let home = Home::new();
    let zebra = worked(&home, ZEBRA, LEAN, 0);
    let next = || Claude::new(&home, &zebra.project);
    assert_eq!(clear(&home, &zebra, &next()), "");
    home.text(&["handoff", zebra.path.to_str().unwrap()]);
    assert!(clear(&home, &zebra, &next()).contains(ZEBRA));
}

#[test]
fn a_handoff_that_cannot_be_noted_is_still_printed() {
    let home = Home::new();
    worked(&home, ZEBRA, LEAN, 0);
    home.write(".local/share/agentgem/carry", "a file in the folder's place");
    let output = home.run(&["handoff"]);
    let (brief, warning) = streams(&output);
    assert!(output.status.success() && brief.contains(ZEBRA) && warning.contains("cannot write in"), "{warning}");
}
