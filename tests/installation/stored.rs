//! A stored file that cannot be read is set aside and reported.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::support::{Claude, Finish, Home};

const SILENCE: &str = ".local/share/agentgem/silence.json";

fn reported(home: &Home) -> String {
    let status = home.json(&["status"]);
    let problem = status["problems"].as_array().unwrap().iter().find(|problem| problem["id"] == "stored");
    problem.map_or_else(String::new, |problem| problem["detail"].to_string())
}

#[test]
fn each_file_is_set_aside_before_it_is_written_again() {
    for (name, command) in [
        ("silence.json", "snooze 1h"),
        ("setup.json", "setup pi"),
        ("setup.json", "uninstall"),
        ("setup-no-carry.json", "setup claude --no-carry"),
    ] {
        let home = Home::new();
        for (content, ending) in [("{\"muted\": [{\"agent", "unreadable"), ("{\"format\": 2}", "unreadable-2")] {
            let path = home.write(&format!(".local/share/agentgem/{name}"), content);
            assert!(reported(&home).contains(&format!("{name} cannot be read")));
            let warning = home.error(&command.split(' ').collect::<Vec<_>>(), 0);
            assert!(warning.contains(&format!("{name}.{ending}")), "{warning}");
            assert_eq!(fs::read_to_string(path.with_added_extension(ending)).unwrap(), content);
            assert!(reported(&home).contains(&format!("{name}.{ending} was set aside")));
        }
    }
}

#[test]
fn a_damaged_backup_is_set_aside_and_stops_no_removal() {
    let home = Home::new();
    let settings = home.write(".claude/settings.json", "{\"a\": 1}");
    home.text(&["setup", "claude"]);
    let backup = home.write(".claude/settings.json.agentgem-backup", "{\"a");
    assert!(home.error(&["uninstall"], 0).contains("agentgem-backup.unreadable"));
    assert_eq!(fs::read(backup.with_added_extension("unreadable")).unwrap(), b"{\"a");
    assert_eq!(fs::read(settings).unwrap(), b"{\"a\": 1}");
}

#[test]
fn the_status_line_sets_damaged_windows_aside_and_goes_on() {
    let home = Home::new();
    let log = Claude::new(&home, "/home/dev/shop");
    log.turn(20_000);
    let path = home.write(".local/share/agentgem/windows.json", "{\"other\": {\"window\": 10");
    let input = json!({ "transcript_path": log.path, "model": { "id": log.model }, "context_window": { "context_window_size": 500_000 } });
    let input = fs::File::open(home.write("input", input.to_string())).unwrap();
    assert!(home.command(&["statusline"]).stdin(input).finish().status.success());
    assert_eq!(fs::read(path.with_added_extension("unreadable")).unwrap(), b"{\"other\": {\"window\": 10");
    assert_eq!(home.report(&log.path)["context"]["window"], 500_000);
}

#[test]
fn a_file_that_cannot_be_opened_for_now_stays_where_it_is() {
    let home = Home::new();
    let path = home.write(SILENCE, "{\"muted\": []}");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o000)).unwrap();
    // In a namespace of its own, even root is bound by the mode.
    let output = home.program("unshare").args(["--user", env!("CARGO_BIN_EXE_agentgem"), "snooze", "1h"]).finish();
    let error = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(1) && error.contains("silence.json: Permission denied"), "{error}");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
    assert_eq!(fs::read(path).unwrap(), b"{\"muted\": []}");
}

#[test]
fn a_byte_order_mark_is_no_damage_and_unknown_keys_stay() {
    let home = Home::new();
    let path =
        home.write(SILENCE, "\u{feff}{\"muted\": [{\"agent\": \"pi\", \"session\": \"zebra\"}],\r\n\"later\": 1}");
    home.text(&["snooze", "1h"]);
    let text = fs::read_to_string(path).unwrap();
    assert!(text.contains("zebra") && text.contains("later") && reported(&home).is_empty(), "{text}");
}
