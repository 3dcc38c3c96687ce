//! What holds for every reader, whatever its lines.

use std::path::Path;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use transcript::{Agent, Depth, Kind, NoHost, Reader};

/// The records of one turn. The first has the turn's size, and the second the result of its call.
fn turn(agent: Agent, number: usize, tokens: u64) -> Vec<Value> {
    let (id, time) = (format!("id{number}"), format!("2026-01-02T03:04:{number:02}Z"));
    let (command, result) = (json!({ "command": "cat src/a.rs | head" }), format!("{id}-result"));
    match agent {
        Agent::Claude => vec![
            json!({ "type": "assistant", "uuid": id, "timestamp": time, "cwd": "/p", "message": {
                "id": id, "model": "claude-opus-4-7", "usage": { "input_tokens": tokens },
                "content": [{ "type": "tool_use", "id": id, "name": "Bash", "input": command }] } }),
            json!({ "type": "user", "uuid": result, "timestamp": time, "message": {
                "content": [{ "type": "tool_result", "tool_use_id": id, "content": "Exit code 1", "is_error": true }] } }),
        ],
        Agent::Codex => vec![
            json!({ "type": "token_usage_record", "timestamp": time, "payload": {
                "response_id": id, "model": "gpt-5.5", "usage": { "input_tokens": tokens } } }),
            json!({ "type": "response_item", "timestamp": time, "payload": {
                "type": "function_call_output", "call_id": id, "output": "Exit code: 1\nOutput:\né" } }),
            json!({ "type": "response_item", "timestamp": time, "payload": {
                "type": "function_call", "call_id": result, "name": "shell", "arguments": command.to_string() } }),
        ],
        Agent::Gptme => vec![
            json!({ "role": "assistant", "timestamp": time, "content": format!("@shell({id}): {command}"),
                "metadata": { "model": "openai/gpt-5", "usage": { "input_tokens": tokens } } }),
            json!({ "role": "system", "timestamp": time, "call_id": id, "content": "Ran command: `cat`\n\né" }),
        ],
        Agent::Pi => vec![
            json!({ "type": "message", "id": id, "parentId": null, "timestamp": time, "message": {
                "role": "assistant", "model": "gpt-5", "usage": { "input": tokens },
                "content": [{ "type": "toolCall", "id": id, "name": "bash", "arguments": command }] } }),
            json!({ "type": "message", "id": result, "parentId": id, "timestamp": time, "message": {
                "role": "toolResult", "toolCallId": id, "content": [{ "type": "text", "text": "é" }] } }),
        ],
        Agent::Opencode => vec![
            json!({ "id": id, "data": { "role": "assistant", "modelID": "gpt-5", "providerID": "openai",
                "time": { "created": time }, "tokens": { "input": tokens } }, "parts": [{ "type": "tool", "tool": "bash",
                "callID": id, "state": { "input": command, "output": "é", "time": { "compacted": time } } }] }),
            json!({ "id": result, "type": "user", "data": { "text": "\"é é\"", "time": { "created": time } } }),
        ],
        Agent::Gemini => vec![
            json!({ "id": id, "type": "gemini", "timestamp": time, "model": "gemini-2.5-pro", "tokens": { "input": tokens },
                "toolCalls": [{ "id": id, "name": "run_shell_command", "args": command }] }),
            json!({ "id": result, "type": "user", "timestamp": time, "content": [{ "functionResponse": {
                "id": id, "name": "run_shell_command", "response": { "output": "Output: é\nExit Code: 1" } } }] }),
        ],
    }
}

fn lines(agent: Agent, sizes: &[u64]) -> Vec<Vec<u8>> {
    let records = sizes.iter().enumerate().flat_map(|(number, &tokens)| turn(agent, number, tokens));
    records.map(|record| record.to_string().into_bytes()).collect()
}

/// The sizes of the turns that the lines give, leaving out any from the line at `stranger`.
fn read(agent: Agent, lines: &[Vec<u8>], stranger: Option<usize>) -> Vec<u64> {
    let path = Path::new("log.jsonl");
    let (mut reader, mut sizes) = (Reader::new(agent, &NoHost, path), Vec::new());
    for (index, line) in lines.iter().enumerate() {
        reader.read_line(line, &NoHost, path, Depth::Everything, &mut |event, reader| {
            serde_json::to_string(event).unwrap();
            assert!(reader.ceiling().point <= reader.ceiling().window);
            match &event.kind {
                Kind::Reply(reply) if Some(index) != stranger => sizes.push(reply.tokens),
                Kind::ToolCall(call) => drop((call.touches(Some("/p")), call.label(Some("/p")))),
                _ => {}
            }
        });
        // The daemon may store the reader after any line, and go on from there.
        let seen = std::mem::take(&mut reader.seen);
        reader = postcard::from_bytes(&postcard::to_stdvec(&reader).unwrap()).unwrap();
        reader.seen = seen;
    }
    sizes
}

/// A pointer to every value in `value`.
fn pointers(value: &Value, here: String) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(object) => object.iter().map(|(key, child)| (key.clone(), child)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(index, child)| (index.to_string(), child)).collect(),
        _ => Vec::new(),
    };
    let below = children.into_iter().flat_map(|(key, child)| pointers(child, format!("{here}/{key}")));
    below.chain([here.clone()]).collect()
}

fn any_json() -> impl Strategy<Value = Value> {
    let extremes = vec![json!(null), json!(true), json!(-1), json!(u64::MAX), json!(1e300), json!([[]]), json!({})];
    prop_oneof![select(extremes), any::<String>().prop_map(Value::from)]
}

fn sizes() -> impl Strategy<Value = Vec<u64>> {
    prop::collection::vec(1..2_000_000_u64, 1..6)
}

/// Puts `line` among intact ones, and checks that their turns are what they were.
fn check(agent: Agent, sizes: &[u64], place: Index, line: Vec<u8>) {
    let mut lines = lines(agent, sizes);
    let place = place.index(lines.len() + 1);
    lines.insert(place, line);
    assert_eq!(read(agent, &lines, Some(place)), sizes, "{agent}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn arbitrary_bytes_change_no_turn(sizes in sizes(), place: Index, line: Vec<u8>) {
        Agent::ALL.iter().for_each(|&agent| check(agent, &sizes, place, line.clone()));
    }

    #[test]
    fn a_spliced_or_torn_line_changes_no_turn(
        sizes in sizes(), [place, which, from, to] in any::<[Index; 4]>(), filling in prop::collection::vec(any::<u8>(), 0..3),
    ) {
        for &agent in Agent::ALL {
            let mut line = which.get(&turn(agent, 59, 5_000)).to_string().into_bytes();
            let from = from.index(line.len());
            line.splice(from..=from + to.index(line.len() - from), filling.clone());
            check(agent, &sizes, place, line);
        }
    }

    #[test]
    fn a_field_of_any_type_changes_no_turn(sizes in sizes(), [place, which, field] in any::<[Index; 3]>(), value in any_json()) {
        for &agent in Agent::ALL {
            let mut record = which.get(&turn(agent, 59, 5_000)).clone();
            let pointer = field.get(&pointers(&record, String::new())).clone();
            *record.pointer_mut(&pointer).unwrap() = value.clone();
            check(agent, &sizes, place, record.to_string().into_bytes());
        }
    }

    #[test]
    fn a_repeated_line_changes_no_turn(sizes in sizes(), which: Index) {
        for &agent in Agent::ALL {
            let mut lines = lines(agent, &sizes);
            lines.push(which.get(&lines).clone());
            prop_assert_eq!(&read(agent, &lines, None), &sizes);
        }
    }
}
