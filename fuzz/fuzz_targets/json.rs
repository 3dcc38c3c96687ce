//! The scanner and the abridger, against serde_json.
#![no_main]
// The scanner is private to its crate, so its files are compiled here once more.
#![allow(dead_code, unused_imports, unused_macros)]

#[path = "../../crates/transcript/src/decode.rs"]
mod decode;
#[path = "../../crates/transcript/src/json.rs"]
mod json;
#[path = "../../crates/transcript/src/limits.rs"]
mod limits;
#[path = "../../crates/transcript/src/scan.rs"]
mod scan;

use serde_json::Value;
use transcript::Abridger;

use self::json::Json;

const MAX_TEXT: usize = 256;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [size, bytes @ ..] = input else { return };
    let (size, text) = (usize::from(*size) + 1, String::from_utf8_lossy(bytes));
    let (scanned, short) = (scan::parse::<Json>(&text), abridge(bytes, size));
    assert!(scan::value_length(bytes).is_none_or(|length| length <= bytes.len()));
    assert_eq!(short, abridge(bytes, usize::MAX));
    assert!(short.as_ref().is_none_or(|short| short.len() < 5 * MAX_TEXT));
    std::hint::black_box((transcript::outline(&text), Json(&text).entries(), Json(&text).items()));

    let Ok(value) = serde_json::from_slice::<Value>(bytes) else { return };
    let scanned = scanned.expect("the scanner takes all JSON");
    assert_same(scanned, &value, size);
    if value.is_object() {
        assert!(scan::parse::<Json>(&scanned.0[..scanned.0.floor_char_boundary(size % scanned.0.len())]).is_err());
    }
    if let Some(short) = short {
        scan::parse::<Json>(str::from_utf8(&short).expect("no character is split")).expect("it is still JSON");
        serde_json::from_slice::<serde::de::IgnoredAny>(&short).expect("no escape is split");
    }
});

fn abridge(line: &[u8], piece_size: usize) -> Option<Vec<u8>> {
    let mut abridger = Abridger::new(MAX_TEXT);
    line.chunks(piece_size).for_each(|piece| abridger.feed(piece));
    abridger.finish().map(|abridged| abridged.line)
}

fn assert_same(scanned: Json<'_>, value: &Value, head_bytes: usize) {
    match value {
        Value::Object(fields) => {
            let entries = scanned.entries();
            assert_eq!(entries.len(), fields.len());
            entries.iter().for_each(|(key, field)| assert_same(*field, &fields[key], head_bytes));
        }
        Value::Array(items) => {
            assert_eq!(scanned.items().len(), items.len());
            scanned.items().into_iter().zip(items).for_each(|(found, item)| assert_same(found, item, head_bytes));
        }
        Value::String(text) => {
            assert_eq!(scanned.prose(), *text);
            let head = decode::unquote_start(scanned.0, head_bytes);
            // The cut may fall between the halves of an emoji.
            assert!(text.starts_with(head.trim_end_matches('\u{fffd}')), "{head:?}");
        }
        scalar => assert_eq!(&serde_json::from_str::<Value>(scanned.0).unwrap(), scalar),
    }
}
