//! The ledger and saved outputs, and what `savings`, `context` and the status line make of them.

use std::fs::{self, File};
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use super::hook::{bash_event, call_with};
use super::{DATA, id_in, numbers};
use crate::support::{Claude, Home, Proxy, until};

fn rows(home: &Home) -> Vec<Value> {
    let text = fs::read_to_string(home.path(DATA).join("ledger.jsonl")).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn saved(home: &Home, arguments: &[&str]) -> u64 {
    home.json(arguments)["savings"]["saved_tokens"].as_u64().unwrap()
}

pub(super) fn log_result(session: &Claude, text: &str) {
    let call = session.call(20_000, "Bash", json!({ "command": "seq 5000" }));
    session.add(&[call.clone(), session.result(&call, text), session.reply(21_000)]);
}

#[test]
fn format_version_1_is_still_read() {
    let home = Home::new();
    home.write(&format!("{DATA}/ledger.jsonl"), include_str!("format-1/ledger.jsonl"));
    home.write(&format!("{DATA}/recalls.jsonl"), include_str!("format-1/recalls.jsonl"));
    home.write(&format!("{DATA}/outputs/00c0ffee0001"), include_str!("format-1/outputs/00c0ffee0001"));
    let answer = home.json(&["savings"]);
    assert_eq!((&answer["savings"]["count"], &answer["skipped_ledger_rows"]), (&json!(2), &json!(1)));
    assert_eq!(answer["savings"]["saved_tokens"], (4_000 - 250) + 2_900);
    assert_eq!(home.text(&["recall", "00c0ffee0001"]), "first\nsecond\n");
}

#[test]
fn parallel_runs_each_leave_one_whole_row() {
    let home = Home::new();
    let runs: Vec<_> =
        (0..24).map(|_| home.spawn(home.command(&["run", "seq", "5000"]).stdout(Stdio::null()))).collect();
    runs.into_iter().for_each(|mut run| assert!(run.wait().success()));
    assert_eq!((rows(&home).len(), &home.json(&["savings"])["savings"]["count"]), (24, &json!(24)));
}

#[test]
fn a_saving_starts_from_what_the_agent_would_have_let_through() {
    let mut home = Home::new();
    home.text(&["run", "seq", "100000"]);
    home.env.insert("CLAUDECODE", "1".into());
    for script in ["seq 5000", "seq 5000; exit 1", "seq 100000"] {
        super::run_script(&home, script);
    }
    let baselines: Vec<_> = rows(&home).iter().map(|row| row["original_tokens"].as_u64().unwrap()).collect();
    assert_eq!(baselines, [10_000, numbers(5000).len() as u64 / 4, 2_500, 575]);
}

#[test]
fn a_run_counts_once_for_the_session_that_shows_its_note_less_what_was_recalled() {
    let mut home = Home::new();
    home.env.insert("CLAUDECODE", "1".into());
    let [session, fork] = [(); 2].map(|()| Claude::new(&home, "/home/dev/shop"));
    session.turn(19_000);
    let _daemon = home.daemon(&[]);
    let proxy = Proxy::start(&home);
    let short = home.text(&["run", "seq", "5000"]);
    let tokens = rows(&home)[0]["saved_tokens"].as_u64().unwrap();
    assert_eq!([saved(&home, &["savings"]), saved(&home, &["savings", "--agent", "claude"])], [tokens, 0]);

    log_result(&session, &short);
    log_result(&fork, &short);
    until("the note to be read", || saved(&home, &["savings", "--project", "shop"]) == tokens);
    let left = tokens - (home.text(&["recall", &id_in(&short), "--lines", "1000-1399"]).len() / 4) as u64;
    assert_eq!([saved(&home, &["savings"]), saved(&home, &["context", &session.id])], [left, left]);
    let line = call_with(&home, &["statusline"], &json!({ "transcript_path": session.path }));
    assert!(line.contains(&format!("~{} saved by agentgem", hygiene::short(left))), "{line}");

    home.text(&["recall", &id_in(&short)]);
    assert_eq!(saved(&home, &["savings"]), 0);
    proxy.assert_daemon_answered();
}

#[test]
fn a_run_outside_an_agent_saves_nothing_until_a_log_shows_its_note() {
    let home = Home::new();
    let short = home.text(&["run", "seq", "5000"]);
    let answer = home.json(&["savings"]);
    assert_eq!([&answer["savings"]["saved_tokens"], &answer["outputs_outside_agents"]], [0, 1]);
    assert!(home.text(&["savings"]).contains("Nothing saved by agentgem"));
    // gptme gives its commands no sign of itself.
    log_result(&Claude::new(&home, "/home/dev/shop"), &short);
    assert_eq!(rows(&home)[0]["saved_tokens"], saved(&home, &["savings"]));
}

#[test]
fn what_an_agent_cut_by_itself_is_shown_apart_from_ours() {
    let home = Home::new();
    let session = Claude::new(&home, "/home/dev/shop");
    let status_line = || call_with(&home, &["statusline"], &json!({ "transcript_path": session.path }));
    log_result(
        &session,
        "<persisted-output>\nOutput too large (100KB). Full output saved to: /tmp/x\n</persisted-output>",
    );
    assert!(status_line().contains("~26k saved by your agents") && !status_line().contains("agentgem"));
    for command in [&["savings"][..], &["context", &session.id]] {
        let text = home.text(command);
        assert!(text.contains("tokens saved by your agents") && text.contains("Nothing saved by agentgem"), "{text}");
    }

    log_result(&session, &home.text(&["run", "seq", "5000"]));
    let answer = home.json(&["savings"]);
    let [all, theirs, ours] =
        ["savings", "saved_by_agents", "saved_by_agentgem"].map(|part| answer[part]["saved_tokens"].as_u64().unwrap());
    assert!(all == theirs + ours && rows(&home)[0]["saved_tokens"] == ours);
    assert!(status_line().contains("saved by agentgem"));
}

#[test]
fn a_short_form_that_did_not_reach_the_model_saves_nothing() {
    let home = Home::new();
    let session = Claude::new(&home, "/home/dev/shop");
    assert!(!call_with(&home, &["hook", "--guard"], &bash_event(&session.id, "seq 5000", &numbers(5000))).is_empty());
    log_result(&session, &numbers(5000));
    log_result(&session, home.text(&["run", "seq", "5000"]).lines().last().unwrap());
    assert_eq!((rows(&home).len(), saved(&home, &["savings"])), (2, 0));
}

#[test]
fn outputs_expire_after_the_period_that_doctor_shows() {
    let home = Home::new();
    home.configure("[guard]\nkeep_days = 7");
    let [old, recent] = [("00000000000a", 8), ("00000000000b", 6)].map(|(id, days)| {
        let path = home.write(&format!("{DATA}/outputs/{id}"), "text");
        File::open(&path).unwrap().set_modified(SystemTime::now() - Duration::from_secs(days * 86_400)).unwrap();
        path
    });
    home.text(&["run", "seq", "5000"]);
    assert!(!old.exists() && recent.exists());
    assert!(String::from_utf8_lossy(&home.run(&["doctor", "--json"]).stdout).contains("kept for 7 days"));
}
