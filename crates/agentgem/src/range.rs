//! A range of turns or lines, as people write it.

use std::ops::RangeInclusive;

/// `12`, `12-20` or `12-`, with both ends included.
pub(crate) fn parse_range(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let last = if last.is_empty() { Ok(u64::MAX) } else { last.trim().parse() };
    match (first.trim().parse(), last) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err(format!("`{text}` is no range; write one number, or two with the smaller first: 12-20")),
    }
}
