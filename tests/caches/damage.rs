//! An index that is damaged, deleted or cannot be made changes no answer.

use std::fs;

use serde_json::json;

use super::SHOP;
use super::answers::Answers;
use crate::support::{Claude, Home};

const INDEX: &str = "index.sqlite";
const REBUILDING: &str = "rebuilding the index: it is damaged";

/// A home with a sound index, and what that answers.
fn indexed_home() -> (Home, Answers) {
    let home = Home::new();
    let log = Claude::new(&home, SHOP);
    for size in 10..60 {
        let call = log.call(size * 1_000, "Bash", json!({ "command": format!("grep needle {size}") }));
        log.add(&[call.clone(), log.result(&call, &format!("<persisted-output>\nOutput too large ({size}KB)."))]);
    }
    let answers = Answers::of_commands(&home);
    assert!(answers.has_hits_and_savings() && home.stderr().is_empty(), "{}", home.stderr());
    (home, answers)
}

/// Damages the index in several ways, each of which has to be noticed once and leave the answers as they were.
fn assert_rebuilt(ask: impl Fn(&Home) -> Answers) {
    // Damage to the header or the schema shows when the file is opened, and damage to a table only when that is read.
    let good_bytes: [fn(usize) -> usize; 3] = [|_| 10, |_| 4_096, |size| size / 2];
    for good_bytes in good_bytes {
        let (home, expected) = indexed_home();
        let mut bytes = fs::read(home.in_catalog(INDEX)).unwrap();
        let kept = good_bytes(bytes.len());
        bytes[kept..].fill(0xa5);
        fs::write(home.in_catalog(INDEX), bytes).unwrap();
        assert_eq!(ask(&home), expected, "with {kept} good bytes");
        assert_eq!(home.stderr().matches(REBUILDING).count(), 1, "with {kept} good bytes: {}", home.stderr());
    }
}

#[test]
fn a_command_notices_a_damaged_index_and_rebuilds_it() {
    assert_rebuilt(Answers::of_commands);
}

#[test]
fn the_daemon_notices_a_damaged_index_and_rebuilds_it() {
    assert_rebuilt(|home| {
        let _daemon = home.daemon(&[]);
        Answers::of_daemon(home)
    });
}

#[test]
fn an_index_that_is_deleted_under_the_daemon_comes_back() {
    let (home, expected) = indexed_home();
    let _daemon = home.daemon(&[]);
    assert_eq!(Answers::of_daemon(&home), expected);
    fs::rename(home.path(".cache"), home.path("trash")).unwrap();
    assert_eq!(Answers::of_daemon(&home), expected);
    assert!(home.in_catalog(INDEX).exists());
}

#[test]
fn a_command_does_without_an_index_that_cannot_be_made() {
    let (home, expected) = indexed_home();
    fs::remove_dir_all(home.path(".cache")).unwrap();
    home.write(".cache", "a file where the folder should be");
    assert_eq!(Answers::of_commands(&home), expected);
    assert!(home.stderr().contains("the index cannot be used"), "{}", home.stderr());
}
