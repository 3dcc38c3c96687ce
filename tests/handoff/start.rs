//! `--to`, with a stand-in for each agent that writes down what it is given.

#![cfg(target_os = "linux")]

use std::fs;

use super::{LEAN, ZEBRA, in_terminal, install, streams, worked_in};
use crate::support::{Finish, Gptme, Home, until};

const FOLDER: &str = "the shop's $HOME";
const AGENT: &str = r#"
printf '%s\n' "$@" > ~/arguments
env > ~/environment
pwd -P > ~/folder
[ -t 0 ] || cat > ~/input
for word; do
    [ -f "${word#@}" ] && cp -p "${word#@}" ~/file
done
exit 7"#;

fn home_with(agent: &str, script: &str) -> Home {
    let mut home = Home::new();
    fs::create_dir(home.path(FOLDER)).unwrap();
    let task = format!("{ZEBRA} Leave @.env alone, and mail dev@example.org when it is done.");
    worked_in(&home, home.path(FOLDER).to_str().unwrap(), &task, LEAN, 0);
    install(&mut home, agent, script);
    home
}

/// The exit code, and what the terminal shows.
fn start(home: &Home, agent: &str) -> (Option<i32>, String) {
    let output = in_terminal(home, &format!("exec $AGENTGEM handoff --to {agent}")).finish();
    (output.status.code(), streams(&output).0)
}

fn given(home: &Home, name: &str) -> String {
    fs::read_to_string(home.path(name)).unwrap_or_default()
}

fn await_no_copy(home: &Home) {
    let is_brief = |entry: fs::DirEntry| entry.file_name().to_string_lossy().contains("brief");
    until("the brief's file to go", || !fs::read_dir(home.path("run")).unwrap().flatten().any(is_brief));
}

#[test]
fn each_agent_starts_in_the_folder_and_gets_the_brief_in_its_own_way() {
    for (agent, way) in [("claude", "input"), ("codex", "arguments"), ("pi", "file"), ("gptme", "file")] {
        let mut home = home_with(agent, AGENT);
        let brief = home.text(&["handoff"]);
        let inherited = ["CLAUDECODE", "CLAUDE_PID", "CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "PI_SESSION_FILE"];
        home.env.extend(inherited.map(|name| (name, "1".to_owned())));
        home.env.insert("CLAUDE_CODE_USE_BEDROCK", "1".into());
        let (code, screen) = start(&home, agent);
        assert_eq!(code, Some(7), "{screen}");

        for place in ["input", "arguments", "file", "environment"] {
            assert_eq!(given(&home, place).contains(ZEBRA), place == way, "{agent}, {place}");
        }
        // Only Claude Code would attach the file, and an address is no mention.
        let expected = if agent == "claude" { brief.replace(" @.env", " \\@.env") } else { brief };
        assert!(given(&home, way).contains(expected.trim_end()), "{}", given(&home, way));
        assert_eq!(given(&home, "folder").trim_end(), home.path(FOLDER).to_str().unwrap());
        let environment = given(&home, "environment");
        assert!(environment.contains("USE_BEDROCK") && !inherited.iter().any(|name| environment.contains(name)));
        await_no_copy(&home);
    }
}

#[test]
fn the_path_that_gptme_logs_with_the_brief_is_not_taken_for_the_users_words() {
    let home = home_with("gptme", AGENT);
    start(&home, "gptme");
    // gptme joins its arguments into one prompt, and appends the file in a fence.
    let (arguments, file) = (given(&home, "arguments"), given(&home, "file"));
    let (words, path) = arguments.trim_end().split_once('\n').unwrap();
    let mut chat = Gptme::new(&home, "next", "markdown");
    chat.say("user", &format!("{words}\n\n{path}\n\n````{path}\n{file}\n````"));
    chat.reply(LEAN, "Done.").replace();
    let brief = home.text(&["handoff", "next"]);
    assert!(brief.contains(ZEBRA) && !brief.contains(path) && !brief.contains(words), "{brief}");
}

#[test]
fn the_file_is_private_and_goes_even_if_the_agent_is_killed_with_its_group() {
    let home = home_with("pi", r#"stat -c %a "${1#@}" > ~/mode; kill -KILL 0"#);
    assert_eq!(start(&home, "pi").0, Some(128 + 9));
    assert_eq!(given(&home, "mode"), "600\n");
    await_no_copy(&home);
}

#[test]
fn what_keeps_an_agent_from_starting_is_named() {
    let mut home = home_with("pi", AGENT);
    let error = home.error(&["handoff", "--to", "pi"], 1);
    assert!(error.contains("needs a terminal") && error.contains("--to pi`"), "{error}");
    assert!(home.error(&["--json", "handoff", "--to", "pi"], 2).contains("leave out --json"));
    assert!(home.error(&["handoff", "--to", "pi", "--copy"], 2).contains("--copy"));
    assert!(home.error(&["handoff", "--to", "vim"], 2).contains("claude, gptme, codex, pi"));

    home.env.insert("PATH", home.path("bin").display().to_string());
    let (code, screen) = start(&home, "gptme");
    assert!(code == Some(1) && screen.contains("`gptme` is not on PATH"), "{screen}");
    await_no_copy(&home);

    fs::remove_dir(home.path(FOLDER)).unwrap();
    let (code, screen) = start(&home, "pi");
    assert!(code == Some(1) && screen.contains(&format!("{FOLDER} is gone")), "{screen}");
    assert!(!home.path("arguments").exists());
}
