//! Whether a session works, waits or has ended.

use std::fs;

use jiff::SignedDuration;
use rustix::process::Signal;
use serde_json::{Value, json};

use super::{LEAN, SHOP, client, event, tell};
use crate::support::{Claude, Codex, Gptme, Home, Pi, Socket};

/// Of the home's only session: `working`, `ended`, or what it waits for.
#[track_caller]
fn state(home: &Home) -> String {
    let session = home.json(&["sessions"])["sessions"][0].take();
    assert_eq!(session["state"] == "waiting", session["waiting_for"].is_string(), "{session}");
    session["waiting_for"].as_str().or(session["state"].as_str()).unwrap().to_owned()
}

fn stopped(mut reply: Value, reason: &str) -> Value {
    reply["message"]["stop_reason"] = json!(reason);
    reply
}

#[test]
fn claude_code_by_its_log() {
    let home = Home::new();
    let log = Claude::new(&home, SHOP);
    let (make, question) = (log.call(LEAN, "Bash", json!({})), log.call(LEAN, "AskUserQuestion", json!({})));
    let mut failure = log.reply(LEAN);
    failure["message"]["model"] = json!("<synthetic>");
    for (record, expected) in [
        (log.prompt("Mend the cart."), "working"),
        (stopped(log.reply(LEAN), "tool_use"), "working"),
        (make.clone(), "working"),
        (log.result(&make, "ok"), "working"),
        (question.clone(), "answer"),
        (log.result(&question, "The new one."), "working"),
        (log.call(LEAN, "ExitPlanMode", json!({})), "permission"),
        (log.prompt("[Request interrupted by user for tool use]"), "prompt"),
        (log.prompt("<task-notification>done</task-notification>"), "working"),
        (stopped(log.reply(LEAN), "end_turn"), "prompt"),
        (log.prompt("<command-name>/model</command-name>"), "prompt"),
        (log.prompt("<local-command-stdout>ok</local-command-stdout>"), "prompt"),
        (json!({ "type": "cost-state" }), "ended"),
        (log.prompt("One more thing."), "working"),
        (failure, "prompt"),
        (log.prompt("<command-name>/exit</command-name>"), "ended"),
    ] {
        log.add(std::slice::from_ref(&record));
        assert_eq!(state(&home), expected, "{record}");
    }
}

#[test]
fn claude_code_by_the_file_of_its_client() {
    let home = Home::new();
    let (log, process) = (Claude::new(&home, SHOP), client(&home));
    log.add(&[log.prompt("Mend the cart."), log.call(LEAN, "Bash", json!({}))]);
    let write = |mut fields: Value| {
        (fields["pid"], fields["sessionId"]) =
            (json!(process.0.id()), fields.get("sessionId").cloned().unwrap_or(json!(log.id)));
        home.write(".claude/sessions/1.json", fields.to_string());
        state(&home)
    };
    assert_eq!(write(json!({ "status": "waiting", "waitingFor": "permission prompt" })), "permission");
    assert_eq!(write(json!({ "status": "waiting", "waitingFor": "input needed" })), "answer");
    assert_eq!(write(json!({ "status": "idle" })), "prompt");
    assert_eq!(write(json!({ "status": "novel" })), "working");
    if cfg!(target_os = "linux") {
        assert_eq!(write(json!({ "status": "busy", "procStart": "1" })), "ended", "its id is another's now");
        assert_eq!(write(json!({ "status": "busy", "procStart": "1", "pidDomain": "linux:a:pid:[1]" })), "working");
    }

    log.turn(LEAN);
    assert_eq!(write(json!({ "sessionId": "the one after a clear" })), "ended");
    home.write(".claude/sessions/2.json", "{ \"pid\": ");
    assert_eq!(state(&home), "prompt", "a half-written file may be its own");
    assert_eq!(write(json!({ "status": "busy" })), "working");
    process.stop(Signal::KILL);
    assert_eq!(state(&home), "ended");
}

#[test]
fn claude_code_by_its_hooks_until_the_log_moves_on() {
    let home = Home::new();
    let (log, process) = (Claude::new(&home, SHOP), client(&home));
    let pid = Some(process.0.id());
    log.add(&[log.prompt("Mend the cart.")]);
    // The hook can come before the call is on the disk.
    let call = log.call(LEAN, "Bash", json!({}));
    tell(&home, "claude", pid, event("PermissionRequest", &log.path));
    log.add(std::slice::from_ref(&call));
    assert_eq!(state(&home), "permission");
    log.add(&[log.result(&call, "ok")]);
    assert_eq!(state(&home), "working");
    tell(&home, "claude", pid, event("SessionEnd", &log.path));
    assert_eq!(state(&home), "ended");
    tell(&home, "claude", pid, event("SessionStart", &log.path));
    assert_eq!(state(&home), "prompt");
    tell(&home, "claude", pid, event("SessionEnd", &log.path));
    process.stop(Signal::KILL);
    log.turn(LEAN);
    assert_eq!(state(&home), "prompt", "it was resumed without our hooks");
    tell(&home, "claude", pid, event("SessionStart", &log.path));
    assert_eq!(state(&home), "ended");
}

#[test]
fn codex_by_its_log_its_hook_and_its_locks() {
    let home = Home::new();
    let log = Codex::new(&home, SHOP).begin(json!({ "cli_version": "0.177.3" }));
    log.turn(LEAN);
    let call = |id: &str, name: &str, arguments: Value| {
        log.item("function_call", json!({ "name": name, "call_id": id, "arguments": arguments.to_string() }))
    };
    let policy = |policy: &str| log.record("turn_context", json!({ "approval_policy": policy }));
    let outside = json!({ "cmd": "make", "sandbox_permissions": "require_escalated" });
    for (records, expected) in [
        (vec![], "working"),
        (vec![call("a", "request_user_input", json!({}))], "answer"),
        (vec![policy("never"), call("b", "exec_command", outside.clone())], "working"),
        (vec![policy("on-request"), call("c", "exec_command", outside)], "permission"),
        (vec![log.event("turn_aborted", json!({}))], "prompt"),
        (vec![call("d", "exec_command", json!({ "cmd": "grep require_escalated" }))], "working"),
    ] {
        log.add(&records);
        assert_eq!(state(&home), expected, "{records:?}");
    }
    tell(&home, "codex", None, event("PermissionRequest", &log.path));
    assert_eq!(state(&home), "permission");

    log.add(&[log.event("task_complete", json!({}))]);
    home.write(".codex/thread-writer-locks/.coordination.lock", "");
    let lock = home.write(&format!(".codex/thread-writer-locks/{}.lock", log.id), "");
    assert_eq!(state(&home), "prompt");
    fs::remove_file(lock).unwrap();
    assert_eq!(state(&home), "ended");
}

#[test]
fn pi_by_its_log_and_our_extension() {
    let home = Home::new();
    let (mut log, process) = (Pi::new(&home, SHOP), client(&home));
    log.turn(LEAN);
    assert_eq!(state(&home), "prompt");
    log.reply(LEAN, "toolUse", json!({ "type": "toolCall", "id": "a", "name": "ask_user", "arguments": {} }));
    assert_eq!(state(&home), "answer");
    log.reply(LEAN, "aborted", json!({ "type": "text", "text": "" }));
    assert_eq!(state(&home), "prompt");
    log.call(LEAN, "bash", json!({}), "ok");
    for (activity, expected) in [(Some("awaits_permission"), "permission"), (Some("ended"), "ended"), (None, "working")]
    {
        tell(&home, "pi", None, json!({ "log": log.path, "pid": process.0.id(), "activity": activity }));
        assert_eq!(state(&home), expected);
    }
    process.stop(Signal::KILL);
    assert_eq!(state(&home), "ended");
}

#[test]
fn gptme_by_its_log_and_its_lock() {
    let home = Home::new();
    let (mut chat, process) = (Gptme::new(&home, "otter", "markdown"), client(&home));
    home.write(".local/share/gptme/logs/otter/.lock", process.0.id().to_string());
    chat.reply(LEAN, "```shell\nmake\n```").replace();
    assert_eq!(state(&home), "working");
    chat.say("system", "Execution declined by user");
    chat.replace();
    assert_eq!(state(&home), "prompt");
    chat.reply(LEAN, "Done.").replace();
    let mark = home.write(".local/share/gptme/logs/otter/prompt-queue-closed", "");
    assert_eq!(state(&home), "ended");
    fs::remove_file(mark).unwrap();
    assert_eq!(state(&home), "prompt");
    process.stop(Signal::KILL);
    assert_eq!(state(&home), "ended");
}

#[test]
fn a_quiet_session_ends_after_a_day_unless_its_client_is_seen_to_run() {
    let home = Home::new();
    let (log, process) = (Claude { age: SignedDuration::from_hours(25), ..Claude::new(&home, SHOP) }, client(&home));
    log.turn(LEAN);
    assert_eq!(state(&home), "ended");
    tell(&home, "claude", Some(process.0.id()), event("SessionStart", &log.path));
    assert_eq!(state(&home), "prompt");
}

#[test]
fn the_events_tell_of_a_change_that_is_in_no_log() {
    let home = Home::new();
    let (log, process) = (Claude::new(&home, SHOP), client(&home));
    log.add(&[log.prompt("Mend the cart."), log.call(LEAN, "Bash", json!({}))]);
    let _daemon = home.daemon(&[]);
    let mut events = Socket::of(&home).events();
    tell(&home, "claude", Some(process.0.id()), event("PermissionRequest", &log.path));
    assert_eq!(events.next("session")["waiting_for"], "permission");
    process.stop(Signal::KILL);
    assert_eq!(events.next("session")["state"], "ended");
    home.text(&["snooze", "1h"]);
    events.next("status");
}
