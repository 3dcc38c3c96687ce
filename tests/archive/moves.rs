//! Logs that are renamed, replaced by a stub, or give their name to another.

use std::fs;

use super::{SHOP, ids, packed_files, session_of};
use crate::support::{Gptme, Home};

const LOGS: &str = ".local/share/gptme/logs";

fn requests(home: &Home) -> serde_json::Value {
    home.text(&["warm"]);
    home.json(&["usage"])["totals"]["requests"].clone()
}

#[test]
fn a_stub_in_the_place_of_a_log_hides_nothing_until_it_has_a_turn() {
    let home = Home::new();
    let log = session_of(&home, SHOP, 0);
    log.turn(30_000);
    home.text(&["archive", "on"]);
    let before = requests(&home);
    for stub in ["", "{\"type\":\"last-prompt\",\"lastPrompt\":\"Go on.\"}\n"] {
        fs::write(&log.path, stub).unwrap();
        assert_eq!(requests(&home), before);
        assert_eq!(home.json(&["sessions"])["sessions"][0]["archived"], true);
    }
    log.turn(9_000);
    assert_eq!(requests(&home), 1);
}

#[test]
fn a_renamed_conversation_takes_its_copy_along() {
    let home = Home::new();
    Gptme::new(&home, "otter", "markdown").reply(9_000, "First.").replace();
    home.text(&["archive", "on"]);
    fs::rename(home.path(LOGS).join("otter"), home.path(LOGS).join("stoat")).unwrap();
    assert_eq!((requests(&home), ids(&home)), (1.into(), vec!["stoat".to_owned()]));
}

#[test]
fn a_conversation_outlives_a_new_one_of_its_name() {
    let home = Home::new();
    Gptme::new(&home, "demo", "markdown").reply(9_000, "First.").replace();
    home.text(&["archive", "on"]);
    fs::rename(home.path(LOGS).join("demo"), home.path("trash")).unwrap();
    Gptme::new(&home, "demo", "markdown").reply(7_000, "Another.").replace();
    assert_eq!(requests(&home), 2);
    let mut ids = ids(&home);
    ids.sort();
    assert_eq!(ids, ["demo", "demo~1"]);
}

#[test]
fn a_compressed_file_that_has_gone_missing_is_written_again() {
    let home = Home::new();
    let log = session_of(&home, SHOP, 0);
    home.text(&["archive", "on"]);
    fs::remove_file(&packed_files(&home, &log.id)[0]).unwrap();
    assert_eq!(home.json(&["archive", "on"])["damaged"], serde_json::json!([]));
    assert_eq!(packed_files(&home, &log.id).len(), 1);
}
