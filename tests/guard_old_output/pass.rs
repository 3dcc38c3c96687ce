use std::fs::File;
use std::process::Output;

use serde_json::{Value, json};

use super::{entries, idle, listing, pause, reading};
use crate::support::{Finish, Home, Pi};

fn call(home: &Home, pi: &Pi) -> Output {
    let input = json!({ "moment": "run_end", "session": pi.id, "model": pi.model, "entries": entries(pi)[1..] });
    let input = File::open(home.write("pass.json", input.to_string())).unwrap();
    home.command(&["guard", "pi-pass"]).stdin(input).finish()
}

/// Does what the extension does after a pause, and returns the new texts.
fn pass(home: &Home, pi: &mut Pi) -> Vec<String> {
    pause(pi);
    let answer: Value = serde_json::from_slice(&call(home, pi).stdout).unwrap();
    let append = |edit: &Value| {
        let content = json!([{ "type": "text", "text": edit["text"] }]);
        pi.add("context_edit", json!({ "targetId": edit["entry_id"], "replacement": { "content": content } }));
        edit["text"].as_str().unwrap().to_owned()
    };
    answer["edits"].as_array().unwrap().iter().map(append).collect()
}

fn id_in(text: &str) -> &str {
    guard::noted_ids(text).next().unwrap()
}

#[test]
fn an_output_shortened_twice_is_recalled_whole_and_counts_once() {
    let home = Home::new();
    let mut pi = Pi::new(&home, "/home/dev/shop");
    let original = listing() + &(0..30).map(|number| format!("fn discount_{number}() {{}}\n")).collect::<String>();
    pi.call(5_000, "read", json!({ "path": "cart.rs" }), &original);
    idle(&mut pi, 3, 17_000);
    assert!(pass(&home, &mut pi).is_empty(), "too young");
    idle(&mut pi, 1, 17_000);
    let first = pass(&home, &mut pi).remove(0);
    assert!(first.starts_with("[…1-500]\nfn apply_discount() {\n[…502-1001]\nfn discount_0"), "{first}");
    assert!(pass(&home, &mut pi).is_empty(), "done already");

    idle(&mut pi, 80, 7_000);
    let second = pass(&home, &mut pi).remove(0);
    assert!(!second.contains("discount"));
    assert_eq!(id_in(&first), id_in(&second));
    let savings = &home.json(&["savings"])["savings"];
    assert_eq!([&savings["count"], &savings["saved_tokens"]], [1, original.len() / 4 - second.len() / 4]);
    assert_eq!(home.text(&["recall", id_in(&second)]), original);
}

#[test]
fn an_image_goes_after_three_turns_and_its_text_stays() {
    let home = Home::new();
    let mut pi = Pi::new(&home, "/home/dev/shop");
    pi.reply(
        5_000,
        "toolUse",
        json!({ "type": "toolCall", "id": "c", "name": "read", "arguments": { "path": "a.png" } }),
    );
    let content = json!([{ "type": "text", "text": "A chart" }, { "type": "image", "data": "AAAA" }]);
    pi.add("message", json!({ "message": { "role": "toolResult", "toolCallId": "c", "content": content } }));
    idle(&mut pi, 2, 7_000);
    assert!(pass(&home, &mut pi).is_empty());
    idle(&mut pi, 1, 7_000);
    assert!(
        pass(&home, &mut pi)[0].starts_with("[1 image left out, which the agentgem_recall tool returns]\nA chart\n")
    );
    assert!(pass(&home, &mut pi).is_empty());
}

#[test]
fn the_edit_of_another_extension_stands() {
    let home = Home::new();
    let (mut pi, result) = reading(&home);
    pi.add("context_edit", json!({ "targetId": result, "replacement": { "content": listing()[..9_000] } }));
    idle(&mut pi, 9, 17_000);
    assert!(pass(&home, &mut pi).is_empty());
}

#[test]
fn no_edit_is_offered_if_the_original_cannot_be_saved() {
    let home = Home::new();
    let (mut pi, _) = reading(&home);
    idle(&mut pi, 5, 17_000);
    pause(&pi);
    home.write(".local/share/agentgem/outputs", "a file in the way");
    let output = call(&home, &pi);
    assert!(!output.status.success() && output.stdout.is_empty());
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot save output in"));
    assert_eq!(home.json(&["savings"])["savings"]["count"], 0);
}
