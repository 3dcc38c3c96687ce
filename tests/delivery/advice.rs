//! A nudge says what will work.

use std::fs::File;
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde_json::json;

use super::client::{CLAUDE_SETTINGS, CODEX_HOOKS, Client, GPTME_CONFIG, json_of, set_up, text_of, worked};
use super::{HEAVY, SHOP};
use crate::support::{Claude, Codex, Desktop, Finish, Gptme, Home, Pi, Socket, until};

const CLEAR: &str = "Run /clear: your work carries over.";
const COMPACT: &str = "Run /compact: your work carries over.";

fn advice(home: &Home, log: &Path) -> String {
    home.report(log)["advice"].as_str().unwrap().to_owned()
}

fn by_hand(log: &Claude) -> String {
    format!("Run `agentgem handoff {} --copy`, then run /clear and paste.", &log.id[..8])
}

#[test]
fn every_answer_follows_the_set_up_at_once_with_or_without_a_daemon() {
    for has_daemon in [false, true] {
        let home = Home::new();
        let log = worked(&home, "zebra", HEAVY);
        let _daemon = has_daemon.then(|| home.daemon(&[]));
        let all_say = |wanted: &str| {
            let listed =
                ["status", "sessions", "hygiene"].map(|list| home.json(&[list])["sessions"][0]["advice"].take());
            let mut said =
                listed.iter().map(|advice| advice.as_str().unwrap().to_owned()).chain([advice(&home, &log.path)]);
            said.all(|advice| advice.ends_with(wanted))
        };
        assert!(all_say(&by_hand(&log)));
        home.text(&["setup", "claude"]);
        assert!(all_say(CLEAR));
        home.text(&["setup", "claude", "--no-carry"]);
        assert!(all_say(&by_hand(&log)));
        home.text(&["setup", "claude"]);
        home.configure("[carry]\nenabled = false");
        until("the config to count", || all_say(&by_hand(&log)));
    }
}

#[test]
fn a_daemon_reads_a_broken_config_as_the_hook_does() {
    let home = set_up("claude");
    let log = worked(&home, "zebra", HEAVY);
    let _daemon = home.daemon(&[]);
    let socket = Socket::of(&home);
    let says = |words: &str| socket.get("/v1/sessions").1.to_string().contains(words);
    assert!(says(CLEAR));
    home.configure("[carry]\nenable = false");
    until("the promise to be withdrawn", || says(&by_hand(&log)));
}

#[test]
fn every_channel_says_the_same_and_a_minimal_nudge_names_nothing() {
    let home = set_up("claude");
    home.configure("[nudge]\nminimal = true");
    let desktop = Desktop::start(&home);
    let _daemon = home.daemon(&["--nudge"]);
    let log = worked(&home, "zebra", HEAVY);
    assert_eq!(desktop.expect(1)[0].body, format!("Now mixed: 140k of 167k tokens (84%), about 1 turn left.\n{CLEAR}"));
    let shown = Client::new(&home, 101).fire(&log.path, "Stop", json!({}));
    assert!(shown["systemMessage"].as_str().unwrap().ends_with(CLEAR));
}

#[test]
fn nothing_is_promised_where_claude_code_would_not_run_the_hook() {
    let home = set_up("claude");
    let log = Claude::new(&home, home.path("shop").to_str().unwrap());
    log.turn(HEAVY);
    home.write("shop/.claude/settings.json", r#"{"disableAllHooks": true}"#);
    assert!(advice(&home, &log.path).ends_with(&by_hand(&log)));
    home.write("shop/.claude/settings.local.json", r#"{"disableAllHooks": false}"#);
    assert!(advice(&home, &log.path).ends_with(CLEAR));

    let other_account = home.write(&format!("work/projects/shop/{}.jsonl", log.id), std::fs::read(&log.path).unwrap());
    assert!(advice(&home, &other_account).ends_with(&by_hand(&log)));
    home.write(
        CLAUDE_SETTINGS,
        text_of(&home, CLAUDE_SETTINGS).replace(env!("CARGO_BIN_EXE_agentgem"), "/gone/agentgem"),
    );
    assert!(advice(&home, &log.path).ends_with(&by_hand(&log)));
}

#[test]
fn nothing_is_promised_to_a_claude_code_that_does_not_say_which_client_clears() {
    let home = set_up("claude");
    let log = worked(&home, "zebra", HEAVY);
    for (version, wanted) in [("2.1.212", by_hand(&log)), ("2.1.213", CLEAR.to_owned())] {
        let mut reply = log.reply(HEAVY);
        reply["version"] = json!(version);
        log.add(&[reply]);
        assert!(advice(&home, &log.path).ends_with(&wanted), "{version}");
    }
}

#[test]
fn nothing_is_promised_to_a_gptme_that_started_before_the_set_up() {
    let home = set_up("gptme");
    let mut chat = Gptme::new(&home, "tidy", "markdown");
    chat.reply(130_000, "Done.").replace();
    let lock = File::create(chat.path.with_file_name(".lock")).unwrap();
    assert!(advice(&home, &chat.path).ends_with(COMPACT));
    lock.set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
    assert!(advice(&home, &chat.path).contains("`agentgem handoff tidy --copy`"));
}

#[test]
fn codex_is_promised_a_brief_once_it_trusts_the_hook_as_it_stands() {
    // What Codex 0.177.3 records for such a hook. It has a bare name, since the path of a build is never the same.
    const HASH: &str = "sha256:bca0d0aac436538d80402d8742e6f9bc350fe7f3cdf15c9a5000b0bcd51f13ba";
    let home = set_up("codex");
    let log = Codex::new(&home, SHOP).begin(json!({}));
    log.turn(230_000);
    let mut hooks = json_of(&home, CODEX_HOOKS);
    hooks["hooks"]["SessionStart"][0]["hooks"][0]["command"] = json!("agentgem hook --carry --agent codex");
    hooks["hooks"]["SessionStart"][0]["matcher"] = json!("compact");
    let file = home.write(CODEX_HOOKS, hooks.to_string());
    let record =
        |group, hash| format!("[hooks.state.'{}:session_start:{group}:0']\ntrusted_hash = '{hash}'\n", file.display());
    for (config, is_promised) in [
        (String::new(), false),
        (record(0, HASH), true),
        (record(1, HASH), false),
        (record(0, "sha256:0123"), false),
        (record(0, HASH) + "enabled = false", false),
        (record(0, HASH) + "[features]\nhooks = false", false),
    ] {
        home.write(".codex/config.toml", &config);
        assert_eq!(advice(&home, &log.path).ends_with(COMPACT), is_promised, "{config}");
    }
}

#[test]
fn pi_and_gptme_are_told_their_own_command() {
    let home = set_up("pi");
    let (mut log, mut chat) = (Pi::new(&home, SHOP), Gptme::new(&home, "tidy", "markdown"));
    log.turn(170_000);
    chat.reply(130_000, "Done.").replace();
    assert!(advice(&home, &log.path).ends_with("Run /new: your work carries over."));
    home.text(&["setup", "pi", "--guard", "--no-carry"]);
    assert!(advice(&home, &log.path).ends_with("--copy`, then run /new and paste."));

    home.text(&["setup", "gptme"]);
    assert!(advice(&home, &chat.path).ends_with(COMPACT));
    for shadow in ["paths = []", "enabled = ['other']"] {
        home.write(&GPTME_CONFIG.replace(".toml", ".local.toml"), format!("[plugins]\n{shadow}"));
        assert!(advice(&home, &chat.path).contains("`agentgem handoff tidy --copy`"));
        assert!(home.text(&["setup", "gptme"]).contains("config.local.toml"));
    }
}

#[test]
fn the_command_works_in_a_shell_whatever_the_session_is_called() {
    for name in ["it's $(touch hit); ok", "--json", "tick`touch hit`", "new\nline"] {
        let home = Home::new();
        let mut chat = Gptme::new(&home, name, "markdown");
        chat.reply(130_000, "Done.").replace();
        Claude::new(&home, SHOP).turn(HEAVY);
        let advice = advice(&home, &chat.path);
        let words = advice.split('`').nth(1).unwrap().replacen("agentgem", env!("CARGO_BIN_EXE_agentgem"), 1);
        let printed = home.program("sh").args(["-c", &words.replacen(" --copy", "", 1)]).finish().stdout;
        assert!(String::from_utf8(printed).unwrap().contains("Tidy the blog."), "{advice}");
        assert!(!home.path("hit").exists());
    }
}
