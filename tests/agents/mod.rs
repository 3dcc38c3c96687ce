//! Every agent's logs, as people really have them.

mod claude;
mod codex;
mod files;
mod forks;
mod gateways;
mod gemini;
mod gptme;
mod limits;
mod odd_shapes;
mod opencode;
mod opencode_database;
mod pi;
mod prompts;
mod subagents;
mod titles;
mod worktrees;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::{Claude, Codex, Finish, Gptme, Home, Pi};

const AGENTS: [&str; 4] = ["claude", "codex", "gptme", "pi"];
/// The one that [`Gptme`] works in.
const PROJECT: &str = "/home/dev/blog";

/// A log in which `agent` runs one shell command a turn, from 10,000 tokens up in steps of 1,000.
fn shell_log(home: &Home, agent: &str, commands: &[&str]) -> PathBuf {
    let turns = (10..).map(|thousands| thousands * 1000).zip(commands);
    match agent {
        "claude" => {
            let log = Claude::new(home, PROJECT);
            for (tokens, command) in turns {
                let call = log.call(tokens, "Bash", json!({ "command": command }));
                log.add(&[call.clone(), log.result(&call, "ok")]);
            }
            log.path
        }
        "codex" => {
            let log = Codex::new(home, PROJECT).begin(json!({}));
            turns.for_each(|(tokens, command)| log.call(tokens, "exec_command", json!({ "cmd": command }), &[]));
            log.path
        }
        "gptme" => {
            let mut chat = Gptme::new(home, "quiet-otter", "markdown");
            for (tokens, command) in turns {
                chat.reply(tokens, &format!("```shell\n{command}\n```")).say("system", "ok");
            }
            chat.replace();
            chat.path
        }
        _ => {
            let mut log = Pi::new(home, PROJECT);
            for (tokens, command) in turns {
                log.call(tokens, "bash", json!({ "command": command }), "ok");
            }
            log.path
        }
    }
}

/// A log in which each of `messages` comes under the user's role, and gets a reply.
fn chat_log(home: &Home, agent: &str, messages: &[&str]) -> PathBuf {
    let turns = (10..).map(|thousands| thousands * 1000).zip(messages);
    match agent {
        "claude" => {
            let log = Claude::new(home, PROJECT);
            turns.for_each(|(tokens, text)| log.add(&[log.prompt(text), log.reply(tokens)]));
            log.path
        }
        "codex" => {
            let log = Codex::new(home, PROJECT).begin(json!({}));
            turns.for_each(|(tokens, text)| log.add(&[log.message("user", text), log.usage(tokens)]));
            log.path
        }
        "gptme" => {
            let mut chat = Gptme::new(home, "quiet-otter", "markdown");
            chat.messages.pop();
            for (tokens, text) in turns {
                chat.say("user", text);
                chat.reply(tokens, "Done.");
            }
            chat.replace();
            chat.path
        }
        _ => {
            let mut log = Pi::new(home, PROJECT);
            for (tokens, text) in turns {
                log.add("message", json!({ "message": { "role": "user", "content": text } }));
                log.reply(tokens, "stop", json!({ "type": "text", "text": "Done." }));
            }
            log.path
        }
    }
}

fn column(rows: &Value, key: &str) -> Vec<Value> {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

fn curve(home: &Home, log: &Path) -> Vec<Value> {
    column(&home.report(log)["curve"], "tokens")
}

fn factors(home: &Home, log: &Path) -> Vec<Value> {
    column(&home.report(log)["now"]["factors"], "id")
}

fn listed(home: &Home) -> Vec<Value> {
    column(&home.json(&["sessions"])["sessions"], "id")
}

fn curve_of(home: &Home, session: &str) -> Vec<u64> {
    let report = home.json(&["report", session]);
    report["curve"].as_array().unwrap().iter().map(|point| point["tokens"].as_u64().unwrap()).collect()
}

/// What the carry hook of `agent` prints.
fn carried(home: &Home, agent: &str, input: &Value) -> String {
    let input = std::fs::File::open(home.write("input.json", input.to_string())).unwrap();
    String::from_utf8(home.command(&["hook", "--carry", "--agent", agent]).stdin(input).finish().stdout).unwrap()
}
