//! The editor of the agents' JSON settings, against the same edits to a tree.
#![no_main]

// These are private to their crate, so they are compiled here once more.
#[path = "../../crates/install/src/setup/json_members.rs"]
mod json_members;
#[path = "../../crates/install/src/setup/json_text.rs"]
mod json_text;

use std::rc::Rc;

use serde_json::{Value, json};

use self::json_text::JsonText;

const POINTERS: [&str; 4] = ["/statusLine", "/mcpServers/agentgem", "/hooks/Stop", "/hooks/Stop/-"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [choice, bytes @ ..] = input else { return };
    let allows_comments = *choice >= 128;
    let parse = |bytes| JsonText::parse(bytes, allows_comments);
    let Ok(before) = parse(Rc::new(bytes.to_vec())) else { return };
    let (pointer, ours) = (POINTERS[usize::from(*choice) % POINTERS.len()], json!({ "command": ["a\n", 1] }));
    std::hint::black_box(before.view("/hooks", 4).ok());

    let mut text = before.clone();
    if text.set(pointer, ours.clone()).is_err() {
        return assert!(text == before, "a refused edit changes nothing");
    }
    let (above, name) = pointer.rsplit_once('/').unwrap();
    let last = || text.view(above, 1).unwrap().as_array().unwrap().len() - 1;
    let added = if name == "-" { format!("{above}/{}", last()) } else { pointer.to_owned() };
    assert_eq!(parse(text.to_bytes()).unwrap().view(&added, 4).unwrap(), ours);
    if let Some((old, new)) = before.value().zip(text.value()) {
        assert_eq!(new.pointer(&added), Some(&ours));
        assert_eq!(others(old, pointer), others(new, pointer));
    }

    // Taking the edit back restores every byte, unless an object on the way to it had to be made.
    match before.get(&added).unwrap() {
        Some(spelling) => text.respell(&added, spelling).unwrap(),
        None => text.remove(&added).unwrap(),
    }
    parse(text.to_bytes()).expect("it is still JSON");
    assert!(before.is_vacant(above).unwrap() || text.to_bytes() == before.to_bytes());
});

/// The members of the whole that `pointer` does not lead through.
fn others(mut whole: Value, pointer: &str) -> Value {
    whole.as_object_mut().unwrap().shift_remove(pointer.split('/').nth(1).unwrap());
    whole
}
