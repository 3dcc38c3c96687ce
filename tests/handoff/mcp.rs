//! Whose brief an agent gets over MCP.

use serde_json::{Value, json};

use super::{HEAVY, LEAN, WALRUS, ZEBRA, clear, fresh, tasks, worked, worked_in};
use crate::agent_integration::mcp::Mcp;
use crate::support::{Claude, Codex, Home};

const TOOL: &str = "mcp__agentgem__handoff";
const NOT_CERTAIN: &str = "It is not certain";

fn from_claude(tool: &str, call: &Value) -> Value {
    json!({ "name": tool, "arguments": {}, "_meta": { "claudecode/toolUseId": call } })
}

#[test]
fn a_fresh_session_gets_the_only_other_one_of_the_day_though_the_server_began_in_an_older_one() {
    let mut home = Home::new();
    home.env.insert("CLAUDE_CODE_SESSION_ID", worked(&home, WALRUS, HEAVY, 24 * 60).id);
    let mut server = Mcp::start(&home, &["mcp"]);
    worked(&home, ZEBRA, HEAVY, 90);
    let (_, call) = fresh(&home, TOOL, json!({}));
    for request in [from_claude("handoff", &call), json!({ "name": "handoff", "arguments": {} })] {
        let brief = server.call(request);
        assert!(tasks(&brief) == (true, false) && !brief.contains(NOT_CERTAIN), "{brief}");
    }
}

#[test]
fn among_several_it_gets_the_candidates_unless_a_hook_saw_which_was_left() {
    let home = Home::new();
    let (zebra, walrus) = (worked(&home, ZEBRA, LEAN, 90), worked(&home, WALRUS, HEAVY, 1));
    let (own, call) = fresh(&home, TOOL, json!({}));
    let mut server = Mcp::start(&home, &["mcp"]);
    let list = server.call(from_claude("handoff", &call));
    assert!(list.starts_with(NOT_CERTAIN) && list.contains(&zebra.id) && list.contains(&walrus.id), "{list}");
    assert!(!list.contains(&own.id), "{list}");
    assert!(server.call(from_claude("handoff", &json!("a-call-in-no-log"))).starts_with(NOT_CERTAIN));

    clear(&home, &zebra, &own);
    assert_eq!(tasks(&server.call(from_claude("handoff", &call))), (true, false));
    own.turn(21_000);
    assert_eq!(tasks(&server.call(from_claude("handoff", &call))), (true, false), "a second prompt is no work");

    own.add(&[own.call(22_000, "Write", json!({ "file_path": "/home/dev/okapi.rs", "content": "" }))]);
    let brief = server.call(from_claude("handoff", &call));
    assert!(brief.contains("okapi.rs") && brief.contains(&format!("follows session {}", &zebra.id[..8])), "{brief}");
}

#[test]
fn codex_is_known_by_its_thread() {
    let home = Home::new();
    let [busy, new] = [(); 2].map(|()| Codex::new(&home, home.root().to_str().unwrap()).begin(json!({})));
    busy.add(&[busy.message("user", ZEBRA)]);
    busy.turn(200_000);
    new.add(&[new.message("user", "Take up where we left off."), new.usage(20_000), new.count(20_000)]);
    let mut server = Mcp::start(&home, &["mcp"]);
    let mut ask =
        |tool, from: &Codex| server.call(json!({ "name": tool, "arguments": {}, "_meta": { "threadId": from.id } }));
    assert!(ask("handoff", &new).contains(ZEBRA));
    worked(&home, WALRUS, LEAN, 0);
    assert_eq!(tasks(&ask("handoff", &busy)), (true, false));
    assert!(ask("context", &busy).contains("200k"));
}

#[test]
fn the_list_marks_the_caller_and_nothing_of_another_project_is_in_reach() {
    let home = Home::new();
    let (zebra, elsewhere) = (worked(&home, ZEBRA, LEAN, 5), worked_in(&home, "/home/dev/shop", WALRUS, LEAN, 1));
    let (own, call) = fresh(&home, TOOL, json!({}));
    clear(&home, &elsewhere, &own);
    let mut server = Mcp::start(&home, &["mcp"]);
    let list = server.call(from_claude("sessions", &call));
    assert!(list.contains(&format!("{} (this session)", own.id)) && list.contains(&zebra.id), "{list}");
    assert_eq!(tasks(&list), (true, false));
    let as_thread = json!({ "name": "handoff", "arguments": {}, "_meta": { "threadId": elsewhere.id } });
    for request in [from_claude("handoff", &call), as_thread] {
        assert!(!server.call(request).contains(WALRUS));
    }
}

#[test]
fn a_named_session_is_noted_and_half_a_name_is_not_guessed() {
    let home = Home::new();
    let [zebra, _] = [("same-1", ZEBRA), ("same-2", WALRUS)].map(|(id, task)| {
        let log = Claude::new(&home, home.root().to_str().unwrap());
        let log = Claude { id: id.into(), path: log.path.with_file_name(format!("{id}.jsonl")), ..log };
        log.add(&[log.prompt(task), log.reply(LEAN)]);
        log
    });
    let mut server = Mcp::start(&home, &["mcp"]);
    let mut ask = |id| server.call(json!({ "name": "handoff", "arguments": { "session": id } }));
    assert!(ask("same").starts_with("several sessions begin with `same`"));
    assert_eq!(tasks(&ask("same-1")), (true, false));
    assert!(clear(&home, &zebra, &Claude::new(&home, &zebra.project)).contains(ZEBRA));
}
