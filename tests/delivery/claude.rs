//! Which compactions and fresh starts of Claude Code get which brief.

use serde_json::{Value, json};

use super::client::{Client, brief, set_up, worked};
use super::{HEAVY, LEAN, SHOP};
use crate::support::{Claude, Desktop, until};

#[test]
fn any_compaction_gets_the_sessions_own_brief_and_the_user_one_line() {
    let home = set_up("claude");
    let (log, _other) = (worked(&home, "zebra", LEAN), worked(&home, "walrus", HEAVY));
    let answer = Client { pid: None, ..Client::new(&home, 0) }.start(&log.path, "compact");
    assert_eq!(brief(&answer).trim_end(), home.text(&["handoff", &log.id]).trim_end());
    assert!(brief(&answer).contains("zebra") && answer["hookSpecificOutput"]["hookEventName"] == "SessionStart");
    let notice = answer["systemMessage"].as_str().unwrap();
    assert!(notice.contains(" kB") && !notice.contains('\n'), "{notice}");
}

#[test]
fn two_clients_in_one_folder_that_clear_at_once_each_get_their_own() {
    let home = set_up("claude");
    let (one, two) = (Client::new(&home, 101), Client::new(&home, 102));
    one.leave(&worked(&home, "zebra", HEAVY));
    two.leave(&worked(&home, "walrus", HEAVY));
    assert_eq!(Client::new(&home, 103).arrive(), Value::Null);
    for (answer, own, other) in [(one.arrive(), "zebra", "walrus"), (two.arrive(), "walrus", "zebra")] {
        assert!(brief(&answer).contains(own) && !brief(&answer).contains(other), "{answer}");
        assert!(answer["systemMessage"].as_str().unwrap().ends_with(" kB. Run /clear again for a blank start."));
    }
    assert_eq!(one.arrive(), Value::Null);
}

#[test]
fn clearing_again_gives_a_blank_start() {
    let home = set_up("claude");
    let (client, fresh) = (Client::new(&home, 101), Claude::new(&home, SHOP));
    client.leave(&worked(&home, "zebra", HEAVY));
    let answer = client.start(&fresh.path, "clear");
    let attachment = json!({ "type": "hook_additional_context", "content": [brief(&answer)] });
    fresh.add(&[fresh.record("attachment", json!({ "attachment": attachment }))]);
    assert!(brief(&answer).contains("zebra"));
    assert_eq!(client.clear(&fresh), Value::Null);
}

#[test]
fn only_a_nudge_of_the_last_epoch_counts_and_muting_does_not() {
    let home = set_up("claude");
    let (client, log) = (Client::new(&home, 101), worked(&home, "zebra", LEAN));
    assert_eq!(client.clear(&log), Value::Null);
    log.turn(HEAVY);
    assert!(client.fire(&log.path, "Stop", json!({}))["systemMessage"].is_string());
    log.add(&[log.compaction(HEAVY)]);
    assert_eq!(client.clear(&log), Value::Null);
    log.turn(LEAN);
    assert_eq!(client.clear(&log), Value::Null);

    home.text(&["mute", &log.id]);
    log.turn(HEAVY);
    assert!(brief(&client.clear(&log)).contains("zebra"));
}

#[test]
fn a_nudge_on_the_desktop_holds_past_a_compaction_until_the_next_prompt() {
    let home = set_up("claude");
    let _desktop = Desktop::start(&home);
    let _daemon = home.daemon(&["--nudge"]);
    let (client, log) = (Client::new(&home, 101), worked(&home, "zebra", HEAVY));
    until("the nudge to be recorded", || home.text(&["nudges", "--json"]).contains("\"sent\""));
    log.add(&[log.compaction(HEAVY), log.reply(LEAN)]);
    assert!(brief(&client.clear(&log)).contains("zebra"));
    log.add(&[log.prompt("Now the walrus.")]);
    assert_eq!(client.clear(&log), Value::Null);
}

#[test]
fn a_handoff_counts_for_its_session_and_its_epoch() {
    let home = set_up("claude");
    let (client, log, other) = (Client::new(&home, 101), worked(&home, "zebra", LEAN), worked(&home, "walrus", LEAN));
    home.text(&["handoff", &log.id]);
    log.turn(LEAN);
    assert_eq!(client.clear(&other), Value::Null);
    assert!(brief(&client.clear(&log)).contains("zebra"));
    home.text(&["handoff", &log.id]);
    log.add(&[log.compaction(LEAN), log.reply(LEAN)]);
    assert_eq!(client.clear(&log), Value::Null);
    log.add(&[log.compaction(LEAN)]);
    home.text(&["handoff", &log.id]);
    assert!(brief(&client.clear(&log)).contains("zebra"));
}

#[test]
fn a_nudge_that_was_given_under_other_settings_still_holds() {
    let home = set_up("claude");
    home.configure("budget = 30000");
    let (client, log) = (Client::new(&home, 101), worked(&home, "zebra", LEAN));
    let nudge = client.fire(&log.path, "Stop", json!({}));
    assert!(nudge["systemMessage"].as_str().unwrap().ends_with("your work carries over."));
    home.configure("budget = 30000,");
    assert!(brief(&client.clear(&log)).contains("zebra"));
}

#[test]
fn where_it_is_not_certain_which_session_was_left_nothing_is_delivered() {
    let home = set_up("claude");
    let (client, log) = (Client::new(&home, 101), worked(&home, "zebra", HEAVY));
    assert_eq!(Client { pid: None, ..Client::new(&home, 0) }.clear(&log), Value::Null);

    // The client died while clearing, and another got its process id.
    for source in ["startup", "resume"] {
        client.leave(&log);
        assert_eq!([client.start(&log.path, source), client.arrive()], [Value::Null, Value::Null]);
    }
    if cfg!(target_os = "linux") {
        client.leave(&log);
        assert_eq!(Client { prefix: "faketime -f +2m ", ..Client::new(&home, 101) }.arrive(), Value::Null);
    }
    // Two containers share the home, and their clients a process id.
    client.leave(&log);
    client.leave(&worked(&home, "walrus", HEAVY));
    assert_eq!([client.arrive(), client.arrive()], [Value::Null, Value::Null]);

    client.fire(&log.path, "SessionEnd", json!({ "reason": "prompt_input_exit" }));
    assert_eq!(client.arrive(), Value::Null);
    assert!(brief(&client.clear(&log)).contains("zebra"));
}

#[test]
fn a_subagent_gets_no_brief_and_leaves_the_nudge() {
    let home = set_up("claude");
    let (client, log) = (Client::new(&home, 101), worked(&home, "zebra", HEAVY));
    for (event, source) in [("SessionStart", "compact"), ("PostToolUse", "")] {
        assert_eq!(client.fire(&log.path, event, json!({ "source": source, "agent_id": "a1" })), Value::Null);
    }
    assert!(client.fire(&log.path, "PostToolUse", json!({}))["systemMessage"].is_string());
}

#[test]
fn the_config_turns_it_off_even_when_it_is_broken() {
    let home = set_up("claude");
    let (client, log) = (Client::new(&home, 101), worked(&home, "zebra", HEAVY));
    for (config, carries) in [
        ("[carry]\nenabled = false", false),
        ("budget = [\r\n[carry] # mine\r\nenabled = false\r\n[nudge]", false),
        ("carry.enabled = false\nunknown = 1", false),
        ("[carry]\nenable = false", false),
        ("[carry]\nenabled = \"no\"", false),
        ("budget = [ # carry", true),
        ("[carry]\nenabled = true\n[nudge]\ndesktop = 3", true),
    ] {
        home.configure(config);
        let answers = [client.start(&log.path, "compact"), client.clear(&log)];
        assert_eq!(answers.map(|answer| brief(&answer).contains("zebra")), [carries; 2], "{config}");
    }
}
