//! Parts of a long line, and saved outputs that are not what they were.

use std::fs;

use serde_json::{Value, json};

use super::hook::{bash_event, call_with};
use super::{DATA, id_in, numbers, run_script};
use crate::agent_integration::mcp::Mcp;
use crate::support::Home;

/// Also returns the line and its short form.
fn home_with_long_line() -> (Home, String, String) {
    let (home, line) = (Home::new(), (0..9_000).map(|number| format!("<é{number}€>")).collect::<String>());
    home.write("line", &line);
    let short = String::from_utf8(run_script(&home, "dd if=line").stdout).unwrap();
    (home, line, short)
}

#[test]
fn a_long_line_has_a_preview_whose_mark_names_the_missing_bytes() {
    let (home, line, short) = home_with_long_line();
    let [start, mark, end, _] = short.lines().collect::<Vec<_>>()[..] else { panic!("{short}") };
    let (id, bytes) = (id_in(&short), mark.trim_start_matches("[…bytes ").trim_end_matches(']'));
    assert!([start, &home.text(&["recall", &id, "--bytes", bytes]), end].concat() == line && short.len() < 2_000);

    let found = home.text(&["recall", &id, "--grep", "é(4000|8999)€"]);
    assert!(
        found.starts_with("1:[…bytes 1-") && found.contains("<é4000€>") && found.ends_with("<é8999€>\n"),
        "{found}"
    );
    assert!(found.len() < 1_000);
    assert!(home.error(&["recall", &id, "--bytes", "900000-"], 1).contains(&format!("1-{}", line.len())));
}

#[test]
fn the_tool_says_how_to_go_on_until_a_long_line_is_whole() {
    let (home, line, short) = home_with_long_line();
    let (mut mcp, mut whole, mut bytes) = (Mcp::start(&home, &["mcp"]), String::new(), Some("1-".to_owned()));
    while let Some(range) = bytes {
        let answer = mcp.call(json!({ "name": "recall", "arguments": { "id": id_in(&short), "bytes": range } }));
        whole += answer.lines().next().unwrap();
        bytes = answer.split_once("set `bytes` to ").map(|(_, rest)| rest.trim_end_matches(".]").to_owned());
    }
    assert!(whole == line);
}

#[test]
fn a_torn_or_changed_output_is_an_error_in_every_part() {
    let (home, whole) = (Home::new(), numbers(5000));
    let answer = call_with(&home, &["hook", "--guard"], &bash_event("s", "seq 5000", &whole));
    let answer: Value = serde_json::from_str(&answer).unwrap();
    let from_hook = id_in(answer["hookSpecificOutput"]["updatedToolOutput"]["stdout"].as_str().unwrap());
    let mut mcp = Mcp::start(&home, &["mcp"]);
    for id in [from_hook, id_in(home.text(&["run", "seq", "5000"]))] {
        for damaged in ["", &whole[..100], &whole.replace("4000", "\0\0\0\0")] {
            fs::write(home.path(DATA).join("outputs").join(&id), damaged).unwrap();
            for part in [&[][..], &["--lines", "1"], &["--grep", "1"]] {
                assert!(home.error(&[&["recall", &id], part].concat(), 1).contains("torn"));
            }
            assert!(mcp.call(json!({ "name": "recall", "arguments": { "id": id } })).contains("torn"));
        }
    }
}
