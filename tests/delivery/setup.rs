//! `setup` turns carrying over on and off, upgrades, and gives each file back as it was.

use std::fs;

use serde_json::{Value, json};

use super::HEAVY;
use super::client::{
    CLAUDE_SETTINGS, CODEX_HOOKS, Client, GPTME_CONFIG, GPTME_PLUGIN, PI_EXTENSION, brief, json_of, set_up, text_of,
    worked,
};
use crate::support::Home;

const ENTRY: &str = "\"~/.config/gptme/agentgem/agentgem_carry\"";

/// What `doctor` would have the user do about the set-ups.
fn fix(home: &Home) -> String {
    let diagnosis: Value = serde_json::from_slice(&home.run(&["doctor", "--json"]).stdout).unwrap();
    let check = diagnosis["checks"].as_array().unwrap().iter().find(|check| check["id"] == "setup").unwrap();
    check["fix"].as_str().unwrap_or_default().to_owned()
}

#[test]
fn the_first_releases_set_up_of_claude_code_is_upgraded_with_its_guard() {
    let home = Home::new();
    let hook = |words: &str| json!([{ "type": "command", "command": format!("/old/agentgem {words}"), "timeout": 5 }]);
    let nudge = json!({ "hooks": hook("hook") });
    let guard = json!({ "matcher": "^(Bash|mcp__.+)$", "hooks": hook("hook --guard") });
    let hooks = json!({ "UserPromptSubmit": [nudge], "PostToolUse": [nudge, guard], "Stop": [nudge] });
    home.write(CLAUDE_SETTINGS, json!({ "hooks": hooks }).to_string());
    assert_eq!(fix(&home), "Run `agentgem setup claude` again.");

    home.text(&["setup", "claude"]);
    assert_eq!(fix(&home), "");
    assert!(brief(&Client::new(&home, 101).clear(&worked(&home, "zebra", HEAVY))).contains("zebra"));
    let settings = text_of(&home, CLAUDE_SETTINGS);
    assert_eq!(["/old/", "hook --guard", "hook\""].map(|words| settings.matches(words).count()), [0, 1, 3]);
}

#[test]
fn the_first_releases_extension_is_upgraded_with_its_guard() {
    let home = Home::new();
    let head = "// Installed by `agentgem setup pi --guard`, which replaces this file; `--remove` deletes it.";
    home.write(PI_EXTENSION, format!("{head}\nconst PROGRAM = \"/old/agentgem\";\n"));
    assert_eq!(fix(&home), "Run `agentgem setup pi` again.");
    home.text(&["setup", "pi"]);
    assert!(text_of(&home, PI_EXTENSION).contains("const GUARD = true;\nconst CARRY = true;"));
    home.text(&["setup", "pi", "--no-carry"]);
    assert!(text_of(&home, PI_EXTENSION).contains("const GUARD = true;\nconst CARRY = false;"));
    assert_eq!(fix(&home), "");
}

#[test]
fn a_plain_set_up_of_pi_leaves_the_guard_off() {
    let home = set_up("pi");
    assert!(home.text(&["setup", "pi"]).contains("set up already"));
    assert!(text_of(&home, PI_EXTENSION).contains("const GUARD = false;\nconst CARRY = true;"));
    assert_eq!(fix(&home), "");
}

#[test]
fn no_carry_holds_until_the_next_set_up_and_the_doctor_accepts_it() {
    let home = set_up("claude");
    let (client, log) = (Client::new(&home, 101), worked(&home, "zebra", HEAVY));
    home.text(&["setup", "claude", "--no-carry"]);
    assert_eq!([client.start(&log.path, "compact"), client.clear(&log)], [Value::Null, Value::Null]);
    assert!(client.fire(&log.path, "Stop", json!({}))["systemMessage"].is_string());
    assert_eq!(fix(&home), "");
    home.text(&["setup", "claude"]);
    assert!(brief(&client.clear(&log)).contains("zebra"));

    for (agent, file) in [("codex", CODEX_HOOKS), ("pi", PI_EXTENSION), ("gptme", GPTME_PLUGIN)] {
        home.text(&["setup", agent, "--dry-run"]);
        assert!(!home.path(file).exists());
        home.text(&["setup", agent]);
        home.text(&["setup", agent, "--remove", "--dry-run"]);
        assert!(home.path(file).exists());
        home.text(&["setup", agent, "--no-carry"]);
        assert!(!home.path(file).exists());
    }
    assert!(fix(&home).is_empty() && !home.path(GPTME_CONFIG).exists());
}

#[test]
fn the_hook_in_codex_comes_last_keeps_its_place_and_asks_for_trust() {
    const OWN: &str = "{\"hooks\": {\r\n\t\"SessionStart\": [{\"hooks\": [{\"command\": \"greet\"}]}]}}";
    let home = Home::new();
    home.write(CODEX_HOOKS, OWN);
    assert!(home.text(&["setup", "codex"]).contains("trust the hook") && fix(&home).contains("trust the hook"));
    home.text(&["uninstall"]);
    assert_eq!((text_of(&home, CODEX_HOOKS).as_str(), fs::read_dir(home.path(".codex")).unwrap().count()), (OWN, 1));

    home.text(&["setup", "codex"]);
    let mut file = json_of(&home, CODEX_HOOKS);
    let groups = file["hooks"]["SessionStart"].as_array_mut().unwrap();
    assert_eq!(groups[1]["matcher"], "compact|resume");
    groups.push(json!({ "hooks": [{ "command": "later" }] }));
    home.write(CODEX_HOOKS, file.to_string());
    assert!(home.text(&["setup", "codex"]).contains("set up already"));
    assert_eq!(text_of(&home, CODEX_HOOKS), file.to_string());
    home.text(&["setup", "codex", "--remove"]);
    assert_eq!(json_of(&home, CODEX_HOOKS)["hooks"]["SessionStart"][1]["hooks"][0]["command"], "later");
}

#[test]
fn the_config_of_gptme_keeps_its_comments_and_comes_back_to_the_byte() {
    for (own, with_ours) in [
        ("# mine\n[env]\nA  = 'b' # why", "# mine\n[env]\nA  = 'b' # why\n\n[plugins]\npaths = [OURS]\n"),
        ("\u{feff}[plugins]\r\npaths = ['a'] # x\r\n", "\u{feff}[plugins]\r\npaths = ['a', OURS] # x\r\n"),
        ("[plugins]\npaths = [\n  'a', # x\n]\n", "[plugins]\npaths = [\n  OURS,\n  'a', # x\n]\n"),
        ("a = 1\n[plugins]\r\npaths = []\r\nb = 2\n", "a = 1\n[plugins]\r\npaths = [OURS]\r\nb = 2\n"),
        ("[plugins]\npaths = []\nenabled = []\n", "[plugins]\npaths = [OURS]\nenabled = []\n"),
        ("plugins.enabled = ['a']\n", "plugins.enabled = ['a', \"agentgem_carry\"]\nplugins.paths = [OURS]\n"),
    ] {
        for undo in [&["setup", "gptme", "--remove"][..], &["uninstall"]] {
            let home = Home::new();
            home.write(GPTME_CONFIG, own);
            assert!(home.text(&["setup", "gptme"]).contains("Your work carries over"));
            assert!(home.text(&["setup", "gptme"]).contains("set up already"));
            assert_eq!(text_of(&home, GPTME_CONFIG), with_ours.replace("OURS", ENTRY));
            home.write(&GPTME_PLUGIN.replace("brief.py", "__pycache__/brief.pyc"), "");
            home.text(undo);
            assert_eq!(text_of(&home, GPTME_CONFIG), own);
            assert_eq!(fs::read_dir(home.path(".config/gptme")).unwrap().count(), 1);
        }
    }
}

#[test]
fn what_was_added_to_the_config_of_gptme_since_stays() {
    let home = Home::new();
    home.write(GPTME_CONFIG, "[env]\nA = 1\n");
    home.text(&["setup", "gptme"]);
    home.write(GPTME_CONFIG, text_of(&home, GPTME_CONFIG).replace("A = 1", "A = 2 # now"));
    home.text(&["setup", "gptme"]);
    home.text(&["setup", "gptme", "--remove"]);
    assert_eq!(text_of(&home, GPTME_CONFIG), "[env]\nA = 2 # now\n");
}

#[test]
fn comments_and_lists_that_the_user_put_around_our_entry_in_gptme_stay() {
    for (edited, left) in [
        ("[plugins]\npaths = [\n  # why\n  OURS,\n  'a',\n]\n", "[plugins]\npaths = [\n  # why\n  'a',\n]\n"),
        ("[plugins]\npaths = [\n  'a', # why\n  OURS,\n]\n", "[plugins]\npaths = [\n  'a', # why\n]\n"),
        ("[plugins]\npaths = [OURS] # why\n", "[plugins]\npaths = [] # why\n"),
        ("# why\n[plugins]\npaths = [OURS]\n", "# why\n[plugins]\n"),
        ("[plugins]\npaths = [OURS]\nenabled = ['agentgem_carry']\n", "[plugins]\nenabled = ['agentgem_carry']\n"),
    ] {
        let home = set_up("gptme");
        home.write(GPTME_CONFIG, edited.replace("OURS", ENTRY));
        let own = home.write(&GPTME_PLUGIN.replace("brief.py", "mine.py"), "");
        home.text(&["uninstall"]);
        assert_eq!(text_of(&home, GPTME_CONFIG), left);
        assert!(own.exists() && !home.path(GPTME_PLUGIN).exists());
    }
}

#[test]
fn a_config_that_does_not_parse_or_fit_stops_everything() {
    for (broken, cause) in [("\nKEY = sk-secret", "line 2"), ("[plugins]\npaths = 'a'", "`plugins.paths` is no list")] {
        let home = Home::new();
        home.write(GPTME_CONFIG, broken);
        let error = home.error(&["setup", "gptme"], 1);
        assert!(error.contains("nothing was changed") && error.contains(cause) && !error.contains("secret"), "{error}");
        assert!(text_of(&home, GPTME_CONFIG) == broken && !home.path(GPTME_PLUGIN).exists());
        home.text(&["uninstall"]);
    }
}

#[test]
fn the_doctor_sees_that_the_program_is_gone_with_or_without_carrying_over() {
    for (agent, file) in [("claude", CLAUDE_SETTINGS), ("pi", PI_EXTENSION)] {
        for flag in ["", " --no-carry"] {
            let home = Home::new();
            home.configure("[carry]\nenabled = false");
            home.text(&format!("setup {agent} --guard{flag}").split(' ').collect::<Vec<_>>());
            home.write(file, text_of(&home, file).replace(env!("CARGO_BIN_EXE_agentgem"), "/gone/agentgem"));
            assert_eq!(fix(&home), format!("Run `agentgem setup {agent}{flag}` again."));
        }
    }
}

#[test]
fn another_programs_hook_with_our_words_is_not_ours() {
    let home = Home::new();
    let own = json!({ "hooks": { "SessionStart": [{ "hooks": [{ "command": "othertool hook --carry" }] }] } });
    home.write(CODEX_HOOKS, own.to_string());
    assert!(home.text(&["setup", "codex"]).contains("Added our hook"));
    assert_eq!(text_of(&home, CODEX_HOOKS).matches("hook --carry").count(), 2);
    home.text(&["setup", "codex", "--remove"]);
    assert_eq!(json_of(&home, CODEX_HOOKS), own);
}

#[test]
fn a_set_up_says_what_it_did_and_what_else_there_is() {
    let home = Home::new();
    for agent in ["claude", "pi"] {
        assert!(home.text(&["setup", agent, "--guard"]).starts_with("Added our"));
        assert!(home.text(&["setup", agent, "--no-carry"]).starts_with("Updated our"));
    }
}

#[test]
fn a_set_up_advises_the_guard_only_where_it_pays() {
    let home = Home::new();
    for agent in ["claude", "codex", "gptme", "pi"] {
        assert_eq!(home.text(&["setup", agent]).contains("guard"), agent == "pi", "{agent}");
    }
    for (agent, words) in [("claude", "seldom pays"), ("codex", "advise against"), ("gptme", "agentgem run --")] {
        let said = home.text(&["setup", agent, "--guard"]);
        assert!(said.contains(words) && said.contains(&format!("guard replay --agent {agent}")), "{said}");
    }
}
