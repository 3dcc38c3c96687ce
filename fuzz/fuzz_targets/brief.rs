//! Merging an earlier brief, and telling a person's words from what a program has put around them.
#![no_main]

use std::path::Path;

use agentgem_fuzz::{checked_brief, reader};
use brief::{MAX_BYTES, MIN_BYTES, Recorder};
use serde_json::json;
use transcript::{Agent, Depth, NoHost};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [size, text @ ..] = input else { return };
    let (max_bytes, text) = (MAX_BYTES.min(MIN_BYTES + 32 * usize::from(*size)), String::from_utf8_lossy(text));
    let (mut reader, mut recorder) = (reader(Agent::Claude), Recorder::default());
    if size % 2 == 0 {
        recorder.merge(&text, reader.facts());
    } else {
        let prompt = json!({ "type": "user", "message": { "content": text } }).to_string();
        reader.read_line(prompt.as_bytes(), &NoHost, Path::new(""), Depth::Everything, &mut |event, reader| {
            recorder.observe(event, reader.facts());
        });
        assert_eq!(reader.skipped_lines(), 0);
    }
    let mut next = Recorder::default();
    next.merge(&checked_brief(&recorder, &reader, max_bytes), reader.facts());
    checked_brief(&next, &reader, max_bytes);
});
