//! `setup` with no agent named, on a machine that has no service manager unless a test gives it one.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Claude, Desktop, Finish, Home};

type Files = BTreeMap<PathBuf, Option<Vec<u8>>>;

fn add_files(folder: &Path, files: &mut Files) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        files.insert(path.clone(), fs::read(&path).ok());
        if path.is_dir() {
            add_files(&path, files);
        }
    }
}

/// Folders too.
fn files(home: &Home) -> Files {
    let mut files = Files::new();
    add_files(home.root(), &mut files);
    files
}

/// It has Claude Code with a session, Codex and OpenCode.
fn machine() -> Home {
    let mut home = Home::new();
    home.env.insert("PATH", "/nowhere".into());
    Claude::new(&home, "/home/dev/shop").turn(9_000);
    home.write(".claude/settings.json", "{\n\t\"model\": \"opus\"\n}");
    home.write(".codex/config.toml", "");
    home.write(".config/opencode/opencode.json", "{}");
    home
}

fn words(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn without_leave_it_only_shows_the_plan() {
    let home = machine();
    let before = files(&home);
    for arguments in [&["setup"][..], &["setup", "--dry-run"], &["setup", "--dry-run", "--yes"]] {
        let said = words(&home.text(arguments));
        assert!(
            said.contains("Codex Put hooks in ~/.codex/hooks.json") && said.contains("Nothing was changed"),
            "{said}"
        );
        assert!(!said.contains("Gemini CLI Put") && files(&home) == before, "{said}");
    }
}

#[test]
fn it_sets_up_what_is_there_once_and_uninstall_brings_it_all_back() {
    let home = machine();
    let before = files(&home);
    let said = words(&home.text(&["setup", "--yes"]));
    let (works, left) = said.split_once("What works now").unwrap().1.split_once("Left for you").unwrap();
    assert!(works.contains("Claude Code Your work carries over") && works.contains("OpenCode"), "{said}");
    assert!(
        left.contains("trust") && left.contains("needs systemd or launchd") && left.contains("in 1 session"),
        "{said}"
    );
    assert!(!home.path(".gemini").exists() && !home.path(".pi").exists());
    assert!(!fs::read_to_string(home.path(".claude/settings.json")).unwrap().contains("--guard"));

    let set_up = files(&home);
    assert!(home.text(&["setup", "--yes"]).contains("nothing to change") && files(&home) == set_up);
    assert_eq!(home.json(&["archive", "status"])["enabled"], false);
    home.text(&["uninstall", "--yes"]);
    assert!(!home.path(".config/opencode/plugins").exists());
    home.text(&["uninstall", "--purge", "--yes"]);
    assert_eq!(files(&home), before);
}

#[test]
fn one_agents_set_up_and_its_removal_leave_no_folder_but_keep_an_empty_one_of_the_users() {
    let home = Home::new();
    fs::create_dir_all(home.path(".pi/agent/extensions")).unwrap();
    let before = files(&home);
    ["pi", "gemini", "opencode", "gptme"].into_iter().for_each(|agent| _ = home.text(&["setup", agent]));
    home.text(&["uninstall"]);
    assert_eq!(files(&home), before);
}

#[test]
fn a_broken_file_stops_only_its_own_agent() {
    let home = machine();
    home.write(".claude/settings.json", "{ broken");
    let done = home.run(&["setup", "--yes"]);
    assert!(words(&String::from_utf8_lossy(&done.stdout)).contains("settings.json is no JSON object"));
    assert_eq!((done.status.code(), home.path(".codex/hooks.json").exists()), (Some(1), true));
}

#[test]
fn in_a_terminal_one_answer_settles_it_and_the_archive() {
    let mut home = machine();
    home.env.insert("PATH", std::env::var("PATH").unwrap());
    let desktop = Desktop::start(&home);
    let command = format!("PATH=/nowhere {} setup", home.command(&[]).get_program().to_str().unwrap());
    let answer = |typed: &str| {
        let input = fs::File::open(home.write("typed", typed)).unwrap();
        home.program("script").args(["-qec", &command, "/dev/null"]).stdin(input).finish().status.success()
    };
    assert!(!answer("\n") && !home.path(".codex/hooks.json").exists());
    assert!(answer("a\n"));
    assert_eq!(
        (desktop.expect(1)[0].title.as_str(), &home.json(&["archive", "status"])["sessions"]),
        ("AgentGem — test", &1.into())
    );
}

#[test]
fn the_bare_command_says_in_one_line_that_nothing_is_set_up() {
    let home = machine();
    let hints = || home.text(&[]).lines().filter(|line| line.contains("not set up")).count();
    assert_eq!(hints(), 1);
    home.text(&["setup", "--yes"]);
    assert_eq!(hints(), 0);
}

#[test]
fn a_broken_file_stops_only_its_own_agents_removal() {
    let home = machine();
    home.text(&["setup", "--yes"]);
    home.write(".claude/settings.json", "{ broken");
    assert!(home.error(&["uninstall"], 1).contains("The rest is undone"));
    assert!(!home.path(".codex/hooks.json").exists());
}

#[test]
fn it_leaves_an_agent_that_the_config_turns_off_and_names_what_it_cannot_do() {
    let home = machine();
    home.write(".claude/settings.json", r#"{ "statusLine": { "type": "command", "command": "mine" } }"#);
    home.write(".claude-work/projects/shop/empty.jsonl", "");
    home.configure("[roots]\ncodex = []\nclaude = ['~/.claude', '~/.claude-work']");
    let said = words(&home.text(&["setup", "--yes"]));
    assert!(said.contains("Your own status line stays") && said.contains(".claude-work is not set up"), "{said}");
    assert_eq!((said.matches("is not set up").count(), home.path(".codex/hooks.json").exists()), (1, false));
}
