//! How OpenCode's database is opened, and what is said when it cannot be.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use super::{PROJECT, carried, curve_of};
use crate::support::{Claude, Home, Line, Opencode, until};

const DATABASE: &str = ".local/share/opencode/opencode.db";

fn session(home: &Home) -> Opencode {
    let session = Opencode::new(home.root(), Line::First, PROJECT);
    session.turn(9_000, "ok");
    session
}

fn unreadable(home: &Home) -> String {
    home.json(&["status"])["reading"]["unreadable"].to_string()
}

/// By `stat` alone, since closing a file of the database would drop this process's locks on it.
fn files(home: &Home) -> BTreeMap<PathBuf, (u64, std::time::SystemTime)> {
    let entries = fs::read_dir(home.path(DATABASE).parent().unwrap()).unwrap().map(Result::unwrap);
    let look = |found: fs::Metadata| (found.len(), found.modified().unwrap());
    entries.map(|entry| (entry.path(), look(entry.metadata().unwrap()))).collect()
}

#[test]
fn reading_changes_nothing_in_a_database_that_is_open_or_closed() {
    let home = Home::new();
    let session = session(&home);
    let (id, in_use) = (session.id.clone(), files(&home));
    home.text(&["usage"]);
    assert_eq!((curve_of(&home, &id), in_use.len(), files(&home)), (vec![9_000], 3, in_use));
    drop(session);
    let closed = files(&home);
    assert_eq!((curve_of(&home, &id), closed.len(), files(&home)), (vec![9_000], 1, closed));
}

/// An agent that ends in the very moment of a read keeps both of its files, as it does when it is killed.
#[test]
fn a_daemon_lets_the_agent_tidy_up_and_makes_no_file_of_its_own() {
    let home = Home::new();
    drop(session(&home));
    let _daemon = home.daemon(&[]);
    let counts = [(); 20].map(|()| {
        let session = session(&home);
        home.settle(&session.id, 9_000);
        drop(session);
        home.text(&["sessions"]);
        files(&home).len()
    });
    assert!(counts.contains(&1) && !counts.contains(&2), "{counts:?}");
}

#[test]
fn a_damaged_database_and_a_strange_schema_are_named_and_other_agents_go_on() {
    for cause in ["is damaged", "does not know (no such column: directory"] {
        let home = Home::new();
        Claude::new(&home, PROJECT).turn(9_000);
        session(&home).connection.execute_batch("ALTER TABLE session RENAME directory TO place").unwrap();
        if cause == "is damaged" {
            home.write(DATABASE, "Not a database at all. ".repeat(100));
        }
        assert!(
            unreadable(&home).contains("opencode.db: the database") && unreadable(&home).contains(cause),
            "{}",
            unreadable(&home)
        );
        assert_eq!(home.json(&["sessions"])["total"], 1);
    }
}

#[test]
fn a_lock_is_named_while_it_lasts_and_costs_no_session() {
    let home = Home::new();
    let session = session(&home);
    let _daemon = home.daemon(&[]);
    session.connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE").unwrap();
    session.turn(9_500, "ok");
    until("the lock to be named", || unreadable(&home).contains("locked"));
    assert_eq!(home.json(&["sessions"])["total"], 1);
    session.connection.execute_batch("PRAGMA locking_mode = NORMAL; SELECT count(*) FROM session").unwrap();
    until("the new turn", || home.json(&["sessions"])["sessions"][0]["turns"] == 2 && unreadable(&home) == "[]");
}

#[test]
fn doctor_names_the_layouts_that_are_too_old() {
    let home = Home::new();
    home.write(".local/share/opencode/storage/session/global/ses_1.json", "{}");
    home.write(".gemini/tmp/shop/chats/session-2026-01-02T03-04-0a1b2c3d.json", "{}");
    let said = String::from_utf8(home.run(&["doctor", "--json"]).stdout).unwrap();
    assert!(
        ["opencode", "gemini"].iter().all(|agent| said.contains(&format!("{agent}: too old, and not read: 1 session")))
    );
}

#[test]
fn an_early_database_with_no_sequence_numbers_is_read() {
    let home = Home::new();
    let session = session(&home);
    session.connection.execute_batch("DROP TABLE event_sequence; DROP TABLE session_v2").unwrap();
    assert_eq!((curve_of(&home, &session.id), unreadable(&home)), (vec![9_000], "[]".into()));
}

#[test]
fn the_hook_finds_a_session_in_the_database_of_another_channel() {
    let home = Home::new();
    let beta = session(&home);
    beta.compact();
    let id = beta.id.clone();
    drop(beta);
    fs::rename(home.path(DATABASE), home.path(DATABASE).with_file_name("opencode-beta.db")).unwrap();
    let _usual = session(&home);
    assert!(carried(&home, "opencode", &serde_json::json!({ "session": id })).contains("agentgem brief"));
}
