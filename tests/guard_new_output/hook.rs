//! Claude Code's hook, its set-up, and the MCP tool.

use std::fs::{self, File};

use serde_json::{Value, json};

use super::{DATA, id_in, numbers};
use crate::agent_integration::mcp::Mcp;
use crate::support::{Finish, Home};

#[track_caller]
pub(super) fn call_with(home: &Home, arguments: &[&str], input: &Value) -> String {
    let input = File::open(home.write("input.json", input.to_string())).unwrap();
    let output = home.command(arguments).stdin(input).finish();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn event(tool: &str, response: Value) -> Value {
    json!({ "hook_event_name": "PostToolUse", "tool_name": tool, "tool_input": {}, "tool_response": response })
}

pub(super) fn bash_event(session: &str, command: &str, stdout: &str) -> Value {
    let mut event = event("Bash", json!({ "stdout": stdout, "stderr": "note", "interrupted": false }));
    (event["session_id"], event["tool_input"]) = (session.into(), json!({ "command": command }));
    event
}

fn replacement(home: &Home, event: &Value, field: &str) -> Value {
    serde_json::from_str::<Value>(&call_with(home, &["hook", "--guard"], event)).unwrap()["hookSpecificOutput"][field]
        .take()
}

#[test]
fn results_keep_their_shape_and_the_tool_gives_them_back() {
    let home = Home::new();
    let bash = replacement(&home, &bash_event("s", "seq 5000", &numbers(5000)), "updatedToolOutput");
    assert_eq!((&bash["stderr"], &bash["interrupted"]), (&json!("note"), &json!(false)));
    let blocks = json!([{ "type": "image", "data": numbers(5000) }, { "type": "text", "text": numbers(20_000) }]);
    let new = replacement(&home, &event("mcp__db__query", blocks.clone()), "updatedMCPToolOutput");
    assert_eq!(new[0], blocks[0]);

    let mut mcp = Mcp::start(&home, &["mcp"]);
    let mut recall = |arguments: Value| mcp.call(json!({ "name": "recall", "arguments": arguments }));
    let [small, large] = [&bash["stdout"], &new[1]["text"]].map(|text| id_in(text.as_str().unwrap()));
    assert_eq!(recall(json!({ "id": small })), numbers(5000));
    assert_eq!(recall(json!({ "id": large, "lines": "19999-" })), "19999\n20000\n");
    assert!(recall(json!({ "id": large })).contains("[Stopped after"));
    assert!(recall(json!({ "id": "flaky test" })).contains("search"));
}

#[test]
fn what_must_stay_whole_gets_no_answer() {
    let (home, long) = (Home::new(), numbers(5000));
    for event in [
        bash_event("s", "seq 9", &numbers(9)),
        bash_event("s", "agentgem recall 0123456789ab", &long),
        bash_event("s", "cd app && git log -p | head -n 5000", &long),
        bash_event("s", "nl -ba cart.rs | sed -n 1,5000p", &long),
        bash_event("s", "agentgem run -- make", &(long.clone() + &home.text(&["run", "seq", "5000"]))),
        event("mcp__github__get_file_contents", long.clone().into()),
        event("Bash", json!({ "stdout": long, "persistedOutputPath": "/tmp/whole" })),
        event("Read", json!({ "file": { "content": long } })),
        event("mcp__agentgem__recall", long.clone().into()),
        json!([]),
    ] {
        assert_eq!(call_with(&home, &["hook", "--guard"], &event), "");
    }
    let home = Home::new();
    home.write(DATA, "not a folder");
    assert_eq!(call_with(&home, &["hook", "--guard"], &bash_event("s", "seq 5000", &long)), "");
}

#[test]
fn setup_adds_the_hook_on_request_keeps_it_and_removes_it() {
    let home = Home::new();
    let settings = home.write(".claude/settings.json", "{ }");
    let hooks_after = |arguments: &[&str]| {
        home.text(arguments);
        fs::read_to_string(&settings).unwrap().matches("hook --guard").count()
    };
    assert_eq!(hooks_after(&["setup", "claude"]), 0);
    assert_eq!(hooks_after(&["setup", "claude", "--guard"]), 1);
    assert_eq!(hooks_after(&["setup", "claude"]), 1);
    home.text(&["setup", "claude", "--remove"]);
    assert_eq!(fs::read_to_string(&settings).unwrap(), "{ }");
    for agent in ["gptme", "codex"] {
        assert!(home.text(&["setup", agent, "--guard"]).contains("Put `agentgem run --` before"));
    }
}
