#![no_main]

use guard::{arrival, asked, chunks, noted_ids};

const COMMANDS: [&str; 7] = ["make", "git log", "gh issue list", "find .", "journalctl", "grep -rn x", "cargo test"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [size, command, text @ ..] = input else { return };
    let text = String::from_utf8_lossy(text);
    let mut next_line = 1;
    let mut whole = String::new();
    for chunk in chunks(&text, usize::from(*size)) {
        assert_eq!(chunk.first_line, next_line);
        next_line = chunk.last_line + 1;
        whole += chunk.text;
    }
    assert_eq!(whole, text);
    asked::to_see(&text);

    // Only oversized output is shortened.
    let text = text.repeat(arrival::OVERSIZED / text.len().max(16) + 2);
    if let Some(excerpt) = arrival::keep(COMMANDS[usize::from(*command) % COMMANDS.len()], &text) {
        let kept = excerpt.kept();
        assert_eq!(kept.lines(&text).count(), kept.numbers().count());
        assert_eq!(noted_ids(&excerpt.render(&text, "abc")).last(), Some("abc"));
    }
});
