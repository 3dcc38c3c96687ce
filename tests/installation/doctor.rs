//! `doctor`.

use serde_json::Value;

use super::manager::home_with;
use crate::support::{Claude, Desktop, Home, append, until};

/// The ids of the checks that have `status`.
fn checks_that(home: &Home, status: &str) -> Vec<String> {
    let diagnosis: Value = serde_json::from_slice(&home.run(&["doctor", "--json"]).stdout).unwrap();
    let checks = diagnosis["checks"].as_array().unwrap();
    assert!(checks.iter().all(|check| check["fix"].is_null() == (check["status"] == "ok")), "{diagnosis:#}");
    checks.iter().filter(|check| check["status"] == status).map(|check| check["id"].as_str().unwrap().into()).collect()
}

#[test]
fn a_sound_installation_passes_and_shows_a_test_notification() {
    let home = home_with(&["systemctl"]);
    let desktop = Desktop::start(&home);
    Claude::new(&home, "/home/dev/shop").turn(20_000);
    home.text(&["service", "install", "--now"]);
    home.text(&["archive", "off"]);
    let _daemon = home.daemon(&["--nudge"]);
    let said = home.text(&["doctor", "--test-notification"]);
    assert!(said.contains("claude: 1 session") && !said.contains('→'), "{said}");
    assert_eq!(desktop.expect(1)[0].title, "AgentGem — test");
}

#[test]
fn each_fault_is_named_with_its_fix_and_no_word_of_a_session() {
    let home = home_with(&["systemctl"]);
    home.configure(super::BROKEN_CONFIG);
    let log = Claude { model: "novel-1".into(), branch: "secret".into(), ..Claude::new(&home, "/home/dev/secret") };
    log.add(&[log.prompt("A secret plan"), log.reply(140_000)]);
    append(&log.path, "{ secret\n");
    home.write(".codex/sessions/2026/01/01/rollout-secret.jsonl.zst", "secret, and not compressed");

    assert_eq!(checks_that(&home, "fail"), ["config", "logs", "daemon", "desktop"]);
    assert_eq!(checks_that(&home, "warn"), ["lines", "limits", "archive", "service"]);
    for arguments in [&["doctor"][..], &["doctor", "--json", "--test-notification"]] {
        let output = home.run(arguments);
        assert_eq!(output.status.code(), Some(1));
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(said.contains("novel-1") && !said.contains("secret"), "{said}");
    }
}

#[test]
fn a_problem_of_the_daemon_that_has_no_check_is_listed_too() {
    let home = home_with(&[]);
    home.configure("[nudge]\ndesktop = false\ncommand = 'exit 3'");
    let _daemon = home.daemon(&["--nudge"]);
    Claude::new(&home, "/home/dev/shop").turn(140_000);
    until("the failed command", || checks_that(&home, "fail") == ["command"]);
}

fn setup_check(home: &Home) -> (String, String) {
    let diagnosis: Value = serde_json::from_slice(&home.run(&["doctor", "--json"]).stdout).unwrap();
    let check = diagnosis["checks"].as_array().unwrap().iter().find(|check| check["id"] == "setup").unwrap();
    (check["status"].as_str().unwrap().to_owned(), check["detail"].as_str().unwrap().to_owned())
}

#[test]
fn each_part_of_a_set_up_that_runs_a_missing_program_fails() {
    for (agent, file, after_program, part) in [
        ("claude", ".claude/settings.json", " statusline", "status line"),
        ("claude", ".claude/settings.json", " hook --state", "hooks"),
        ("claude", ".claude.json", "", "MCP server"),
        ("codex", ".codex/hooks.json", " hook --carry", "SessionStart hook"),
        ("pi", ".pi/agent/extensions/agentgem.ts", "", "extension"),
        ("gptme", ".config/gptme/agentgem/agentgem_carry/hooks/brief.py", "", "plugin"),
    ] {
        let home = Home::new();
        home.text(&["setup", agent]);
        let text = std::fs::read_to_string(home.path(file)).unwrap();
        let (ours, other) = (env!("CARGO_BIN_EXE_agentgem"), home.path("old/agentgem").display().to_string());
        home.write(file, text.replace(&format!("{ours}{after_program}"), &format!("{other}{after_program}")));
        for why in ["is gone", "is no program"] {
            let (status, detail) = setup_check(&home);
            assert!(status == "fail" && detail.contains(&format!("{why}, which breaks our {part} (")), "{detail}");
            home.write("old/agentgem", "");
        }
    }
}

#[test]
fn a_part_that_is_missing_or_a_file_that_is_broken_is_named() {
    let home = Home::new();
    home.text(&["setup", "claude"]);
    assert!(setup_check(&home).1.contains("it has our MCP server, hooks, status line"));
    home.write(".claude.json", "{}");
    assert!(
        matches!(setup_check(&home), (status, detail) if status == "warn" && detail.contains("lacks our MCP server"))
    );
    home.write(".claude/settings.json", "{ \"hooks\": ");
    assert!(matches!(setup_check(&home), (status, detail) if status == "fail" && detail.contains("no JSON object")));
}

#[test]
fn so_is_a_missing_program_that_the_user_has_named_in_the_shells_way() {
    for program in ["~/gone/agentgem", "$HOME/gone/agentgem", "agentgem"] {
        let home = home_with(&[]);
        let line = serde_json::json!({ "statusLine": { "command": format!("{program} statusline") } });
        home.write(".claude/settings.json", line.to_string());
        assert_eq!(setup_check(&home).0, "fail", "{program}");
    }
}
