//! Whatever happens to an agent's logs, the caches equal a fresh build.

use std::fs;
use std::path::PathBuf;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::json;

use super::answers::Answers;
use super::{SHOP, blank_lines};
use crate::support::{Claude, Codex, Gptme, Home, Pi, append, lines};

/// Two logs share a project, so that their sums meet.
const PROJECTS: [&str; 3] = [SHOP, SHOP, "/home/dev/blog"];

struct Log {
    path: PathBuf,
    /// Adds a turn of so many tokens, with a call to search for and an output that was shortened.
    add_turn: Box<dyn FnMut(u64)>,
}

fn claude(home: &Home, project: &str) -> Log {
    let log = Claude::new(home, project);
    let path = log.path.clone();
    let add_turn = move |tokens| {
        let call = log.call(tokens, "Bash", json!({ "command": format!("grep needle {tokens}") }));
        let output = format!("<persisted-output>\nOutput too large ({}KB).", tokens / 1_000);
        log.add(&[log.prompt("Find the needle."), call.clone(), log.result(&call, &output)]);
    };
    Log { path, add_turn: Box::new(add_turn) }
}

fn codex(home: &Home, project: &str) -> Log {
    let log = Codex::new(home, project).begin(json!({}));
    let path = log.path.clone();
    let add_turn = move |tokens| {
        log.turn(tokens);
        let (id, arguments) = (format!("call-{tokens}"), json!({ "cmd": format!("grep needle {tokens}") }).to_string());
        let output = format!(
            "Chunk ID: 1\nOutput:\nWarning: truncated output (original token count: 200000)\na…{tokens} tokens truncated…z"
        );
        log.add(&[
            log.item("function_call", json!({ "name": "exec_command", "call_id": id, "arguments": arguments })),
            log.usage(tokens + 100),
            log.item("function_call_output", json!({ "call_id": id, "output": output })),
        ]);
    };
    Log { path, add_turn: Box::new(add_turn) }
}

/// gptme writes its whole log anew at each turn, and keeps its savings in a file beside it.
fn gptme(home: &Home, _project: &str) -> Log {
    let earlier = fs::read_dir(home.path(".local/share/gptme/logs")).map_or(0, Iterator::count);
    let mut chat = Gptme::new(home, &format!("otter-{earlier}"), "markdown");
    let path = chat.path.clone();
    let add_turn = move |tokens| {
        chat.reply(tokens, &format!("```shell\ngrep needle {tokens}\n```")).say("system", "ok");
        chat.replace();
        let save = json!({ "ts": jiff::Timestamp::now(), "source": "shell", "saved_tokens": tokens });
        append(&chat.path.with_file_name("context-savings.jsonl"), lines(&[save]));
    };
    Log { path, add_turn: Box::new(add_turn) }
}

fn pi(home: &Home, project: &str) -> Log {
    let mut log = Pi::new(home, project);
    let path = log.path.clone();
    let add_turn = move |tokens| {
        let command = json!({ "command": format!("grep needle {tokens}") });
        let result = log.call(tokens, "bash", command, &"hay ".repeat(100));
        log.add("context_edit", json!({ "targetId": result, "replacement": { "content": "[cut]" } }));
    };
    Log { path, add_turn: Box::new(add_turn) }
}

#[derive(Clone, Copy, Debug)]
enum Change {
    AddTurn {
        tokens: u64,
    },
    CopyToTheNextLog,
    Truncate {
        kept_percent: usize,
    },
    Delete,
    /// Makes the log large enough to have a checkpoint in the index.
    Pad,
    RemoveLine {
        at_percent: usize,
    },
    /// Gives Claude Code's sessions other limits, and all sessions other verdicts.
    Reconfigure {
        size: u64,
    },
}

fn any_change() -> impl Strategy<Value = Change> {
    prop_oneof![
        7 => (5_000..170_000_u64).prop_map(|tokens| Change::AddTurn { tokens }),
        1 => Just(Change::CopyToTheNextLog),
        1 => (0..100_usize).prop_map(|kept_percent| Change::Truncate { kept_percent }),
        1 => Just(Change::Delete),
        2 => Just(Change::Pad),
        1 => prop_oneof![Just(99), 0..100_usize].prop_map(|at_percent| Change::RemoveLine { at_percent }),
        1 => (100_000..200_000_u64).prop_map(|size| Change::Reconfigure { size }),
    ]
}

fn apply(change: Change, home: &Home, logs: &mut [Log], which: usize) {
    let path = &logs[which].path;
    match (change, fs::read(path)) {
        (Change::AddTurn { tokens }, _) => (logs[which].add_turn)(tokens),
        (Change::CopyToTheNextLog, Ok(content)) => append(&logs[(which + 1) % logs.len()].path, content),
        (Change::Truncate { kept_percent }, Ok(content)) => {
            fs::write(path, &content[..content.len() * kept_percent / 100]).unwrap()
        }
        (Change::Delete, Ok(_)) => fs::remove_file(path).unwrap(),
        (Change::Pad, Ok(_)) => append(path, blank_lines(1 << 20)),
        (Change::RemoveLine { at_percent }, Ok(content)) => {
            let lines: Vec<_> = content.split_inclusive(|&byte| byte == b'\n').collect();
            let kept = lines.iter().enumerate().filter(|&(number, _)| number != lines.len() * at_percent / 100);
            let kept: Vec<&[u8]> = kept.map(|(_, &line)| line).collect();
            fs::rename(home.write("shorter", kept.concat()), path).unwrap();
        }
        (Change::Reconfigure { size }, _) => {
            home.write(".claude/settings.json", json!({ "autoCompactWindow": size }).to_string());
            home.configure(format!("budget = {}", size / 2));
        }
        (_, Err(_)) => {}
    }
}

fn assert_converges(new_log: fn(&Home, &str) -> Log) {
    let steps = prop::collection::vec((any_change(), 0..PROJECTS.len(), any::<bool>()), 25..40);
    for (seed, has_daemon) in [(7, false), (8, true)] {
        let rng_seed = RngSeed::Fixed(seed);
        let config =
            Config { cases: 2, rng_seed, failure_persistence: None, max_shrink_iters: 20, ..Config::default() };
        let outcome = TestRunner::new(config).run(&steps, |steps| {
            let mut home = Home::new();
            // This log is left alone, so that there is always something to compare.
            (new_log(&home, SHOP).add_turn)(20_000);
            let mut logs = PROJECTS.map(|project| new_log(&home, project));
            let _daemon = has_daemon.then(|| home.daemon(&[]));
            for (change, which, catches_up) in steps {
                apply(change, &home, &mut logs, which);
                if catches_up {
                    home.text(&["warm"]);
                }
            }
            let answers = if has_daemon { Answers::of_daemon(&home) } else { Answers::of_commands(&home) };
            prop_assert!(answers.has_hits_and_savings());
            prop_assert_eq!(answers, Answers::of_fresh_build(&mut home));
            Ok(())
        });
        outcome.unwrap_or_else(|failure| panic!("has_daemon = {has_daemon}: {failure}"));
    }
}

#[test]
fn for_claude_code() {
    assert_converges(claude);
}

#[test]
fn for_codex() {
    assert_converges(codex);
}

#[test]
fn for_gptme() {
    assert_converges(gptme);
}

#[test]
fn for_pi() {
    assert_converges(pi);
}

#[test]
fn for_a_log_that_takes_several_transactions_and_is_then_rewritten() {
    let mut home = Home::new();
    let mut log = claude(&home, SHOP);
    let mut ends_of_turns = Vec::new();
    for tokens in [20_000, 30_000, 40_000, 50_000] {
        (log.add_turn)(tokens);
        ends_of_turns.push(fs::metadata(&log.path).unwrap().len() as usize);
        append(&log.path, blank_lines(17 << 20));
    }
    assert_eq!(home.json(&["usage"])["totals"]["requests"], 4);

    let content = fs::read(&log.path).unwrap();
    let without_first_and_last = &content[ends_of_turns[0]..ends_of_turns[2]];
    fs::write(&log.path, without_first_and_last).unwrap();
    (log.add_turn)(60_000);
    assert_eq!(home.json(&["usage"])["totals"]["requests"], 3);
    assert_eq!(Answers::of_commands(&home), Answers::of_fresh_build(&mut home));
}
