//! `setup` and `uninstall` keep the entries that the user wrote, and what the user added to ours.

use std::fs;

use serde_json::{Value, json};

use crate::support::Home;

const SETTINGS: &str = ".claude/settings.json";
const STATE: &str = ".claude.json";
const PROGRAM: &str = env!("CARGO_BIN_EXE_agentgem");

fn read(home: &Home, file: &str) -> Value {
    serde_json::from_slice(&fs::read(home.path(file)).unwrap()).unwrap()
}

/// Changes the file, and makes it look as if the program had been moved since.
fn edit_and_move(home: &Home, file: &str, change: impl FnOnce(&mut Value)) -> Value {
    let mut value = read(home, file);
    change(&mut value);
    home.write(file, value.to_string().replace(PROGRAM, "/old/agentgem"));
    value
}

#[test]
fn a_server_of_our_name_that_the_user_wrote_stays_whatever_it_runs() {
    for program in ["/opt/wrapper", "agentgem", "/opt/agentgem", PROGRAM] {
        let home = Home::new();
        let server = json!({ "type": "stdio", "command": program, "args": ["mcp"], "env": {} });
        let own = json!({ "mcpServers": { "agentgem": server } }).to_string();
        let path = home.write(STATE, &own);
        for command in [&["uninstall"][..], &["setup", "claude"], &["setup", "claude"], &["uninstall"]] {
            home.text(command);
            assert_eq!(fs::read_to_string(&path).unwrap(), own, "{program} {command:?}");
        }
        assert!(!home.path(SETTINGS).exists() && !home.path(".claude.json.agentgem-backup").exists());
    }
}

#[test]
fn a_hook_and_a_status_line_that_the_user_wrote_for_us_stay_and_are_not_doubled() {
    let home = Home::new();
    let own = json!({
        "statusLine": { "type": "command", "command": "agentgem statusline" },
        "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "/opt/agentgem hook" }] }] },
    });
    home.write(SETTINGS, own.to_string());
    for _ in 0..2 {
        home.text(&["setup", "claude"]);
        assert_eq!(read(&home, SETTINGS)["hooks"]["Stop"], own["hooks"]["Stop"]);
    }
    assert!(home.text(&["uninstall"]).contains("The Stop hook in"));
    assert_eq!(read(&home, SETTINGS), own);
}

#[test]
fn what_the_user_adds_to_our_entries_outlives_a_new_set_up_and_the_removal() {
    let home = Home::new();
    home.text(&["setup", "claude", "--guard"]);
    let state = edit_and_move(&home, STATE, |state| state["mcpServers"]["agentgem"]["env"]["KEY"] = json!("mine"));
    let settings = edit_and_move(&home, SETTINGS, |settings| {
        settings["statusLine"]["padding"] = json!(2);
        settings["hooks"]["Stop"][0]["hooks"][0]["timeout"] = json!(30);
        settings["hooks"]["PostToolUse"][1]["matcher"] = json!("Bash");
        settings["hooks"]["SessionEnd"][0]["hooks"].as_array_mut().unwrap().push(json!({ "command": "mine" }));
    });
    home.text(&["setup", "claude"]);
    assert_eq!([read(&home, STATE), read(&home, SETTINGS)], [state.clone(), settings.clone()]);

    let said = home.text(&["uninstall"]);
    assert_eq!(said.matches("since you wrote or changed it").count(), 4, "{said}");
    let hooks = json!({
        "PostToolUse": [settings["hooks"]["PostToolUse"][1]],
        "Stop": settings["hooks"]["Stop"],
        "SessionEnd": [{ "matcher": "clear", "hooks": [{ "command": "mine" }] }],
    });
    assert_eq!(read(&home, SETTINGS), json!({ "statusLine": settings["statusLine"], "hooks": hooks }));
    assert_eq!(read(&home, STATE), state);
}

#[test]
fn our_server_goes_even_if_the_list_of_set_ups_is_lost() {
    let home = Home::new();
    home.text(&["setup", "claude"]);
    fs::remove_file(home.path(".local/share/agentgem/setup.json")).unwrap();
    home.text(&["uninstall"]);
    assert!(!home.path(STATE).exists() && !home.path(SETTINGS).exists());
}

#[test]
fn a_file_that_an_earlier_release_laid_out_anew_comes_back_to_the_byte() {
    let (home, own) = (Home::new(), "{\"size\": 1.50}");
    let status_line = json!({ "type": "command", "command": "/old/agentgem statusline" });
    let path = home.write(SETTINGS, format!("{:#}\n", json!({ "size": 1.5, "statusLine": status_line })));
    home.write(".claude/settings.json.agentgem-backup", own);
    home.text(&["setup", "claude"]);
    home.text(&["uninstall"]);
    assert_eq!(fs::read_to_string(path).unwrap(), own);
}

#[test]
fn entries_that_look_like_ours_stay_if_no_set_up_wrote_them() {
    let home = Home::new();
    let line = json!({ "statusLine": { "type": "command", "command": "/usr/local/bin/agentgem statusline" } });
    let server = json!({ "type": "stdio", "command": "/opt/wrap/agentgem", "args": ["mcp"], "env": {} });
    let servers = json!({ "mcpServers": { "agentgem": server } });
    home.write(SETTINGS, line.to_string());
    home.write(STATE, servers.to_string());
    home.text(&["uninstall"]);
    assert_eq!([read(&home, SETTINGS), read(&home, STATE)], [line, servers.clone()]);

    let home = Home::new();
    home.text(&["setup", "claude"]);
    home.write(STATE, servers.to_string());
    for command in [&["uninstall"][..], &["setup", "claude"]] {
        home.text(command);
        assert_eq!(read(&home, STATE), servers);
    }
}
