//! From the bytes of a file to text.

use std::borrow::Cow;
use std::fmt;
use std::str::Utf8Error;

use serde::de::{self, Deserializer, Visitor};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// `String::from_utf8_lossy`, with the several times faster check for the usual case first.
pub(crate) fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    simdutf8::basic::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

/// The text of a file, with a replacement character for whatever is not UTF-8.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    lossy(without_bom(bytes))
}

/// The text of a file that we must not misread, since it sets rules or is written back.
pub fn decode_strictly(bytes: &[u8]) -> Result<&str, Utf8Error> {
    str::from_utf8(without_bom(bytes))
}

/// Some editors put a byte order mark before what they save.
fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(BYTE_ORDER_MARK.as_bytes()).unwrap_or(bytes)
}

/// A line without what stands around its record, such as the zeros that a file system can leave after a power cut.
pub(crate) fn trim(line: &str) -> &str {
    let is_padding = |character: char| character.is_ascii_whitespace() || character == '\0';
    let line = line.trim_matches(is_padding);
    // Files that were joined can have a mark before any record.
    line[line.len() - without_bom(line.as_bytes()).len()..].trim_start_matches(is_padding)
}

/// Decodes a string literal. Half an emoji, which would fail as a `String`, becomes a replacement character.
pub(crate) fn unquote(literal: &str) -> Cow<'_, str> {
    let inner = literal.get(1..literal.len().saturating_sub(1)).unwrap_or_default();
    if !inner.as_bytes().contains(&b'\\') {
        return Cow::Borrowed(inner);
    }
    // Asked for bytes, serde_json does not check the escapes.
    let decoded = serde_json::Deserializer::from_str(literal).deserialize_bytes(LossyVisitor);
    decoded.map_or(Cow::Borrowed(inner), Cow::Owned)
}

/// As [`unquote`], from at most `bytes` bytes of the literal's content.
#[inline]
pub(crate) fn unquote_start(literal: &str, bytes: usize) -> Cow<'_, str> {
    if literal.len() <= bytes + 2 {
        return unquote(literal);
    }
    let start = &literal[..literal.floor_char_boundary(bytes + 1)];
    // Stop before an escape that the cut may have split.
    let split = start.rfind('\\').filter(|at| start.len() - at < 6);
    let whole = split.map_or(start, |at| start[..at].trim_end_matches('\\'));
    Cow::Owned(unquote(&format!("{whole}\"")).into_owned())
}

struct LossyVisitor;

impl Visitor<'_> for LossyVisitor {
    type Value = String;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<String, E> {
        Ok(lossy(bytes).into_owned())
    }
}
