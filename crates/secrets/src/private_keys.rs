//! The body of a private key, also where it is cut off, numbered or inside a string.

use std::ops::Range;

use memchr::memmem;

use crate::value::mixes_letters_and_digits;

const BEGIN: &str = "-----BEGIN ";
const DASHES: &str = "-----";
const FIELDS: [&str; 4] = ["Proc-Type:", "DEK-Info:", "Version:", "Comment:"];
const MAX_FIELD_BYTES: usize = 200;
const MAX_GAP_BYTES: usize = 80;

pub(crate) fn find(text: &str) -> impl Iterator<Item = Range<usize>> {
    memmem::find_iter(text.as_bytes(), BEGIN).filter_map(|start| {
        let named = &text[start + BEGIN.len()..];
        let rest = named.trim_start_matches(|letter: char| letter.is_ascii_uppercase() || letter == ' ');
        named[..named.len() - rest.len()].contains("PRIVATE KEY").then_some(())?;
        body(text, rest.strip_prefix(DASHES)?)
    })
}

/// It ends before the first ordinary word, so a sentence that only mentions the header has none.
fn body(text: &str, mut rest: &str) -> Option<Range<usize>> {
    let is_base64 = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '+' | '/' | '=');
    let (mut body, mut gap): (Option<Range<usize>>, _) = (None, 0);
    while gap < MAX_GAP_BYTES && !rest.is_empty() && !rest.starts_with(DASHES) {
        let (word, after) = rest.split_at(rest.find(|letter| !is_base64(letter)).unwrap_or(rest.len()));
        if FIELDS.iter().any(|field| rest.starts_with(field)) {
            rest = &rest[rest.bytes().take(MAX_FIELD_BYTES).position(|byte| matches!(byte, b'\n' | b'\\'))?..];
        } else if !word.contains(char::is_alphabetic) {
            let is_escape = rest.starts_with("\\n") || rest.starts_with("\\r");
            let skipped = if is_escape { 2 } else { word.len().max(rest.chars().next()?.len_utf8()) };
            (rest, gap) = (&rest[skipped..], gap + skipped);
        } else if is_encoded(word) || body.is_some() && (word.ends_with('=') || after.trim_start().starts_with(DASHES))
        {
            let start = body.map_or(text.len() - rest.len(), |body| body.start);
            (body, rest, gap) = (Some(start..text.len() - after.len()), after, 0);
        } else {
            break;
        }
    }
    body
}

fn is_encoded(word: &str) -> bool {
    let inner_capitals = word.bytes().skip(1).filter(u8::is_ascii_uppercase).count();
    word.len() >= 32 || word.len() >= 7 && (mixes_letters_and_digits(word) || inner_capitals * 3 >= word.len())
}
