//! The secrets that only their randomness gives away.

use std::ops::Range;

const MIN_BYTES: usize = 24;

pub(crate) fn find(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_inside = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'_' | b'-');
    let mut start = 0;
    text.as_bytes().split(move |byte| !is_inside(byte)).filter_map(move |word| {
        let range = start..start + word.len();
        start = range.end + 1;
        (word.len() >= MIN_BYTES && is_random(word)).then_some(range)
    })
}

/// Random text changes between small letters, capitals and digits far more often than `camelCase2` does.
/// Hexadecimal is left alone, since it is mostly the id of a commit.
fn is_random(word: &[u8]) -> bool {
    let classes = [u8::is_ascii_lowercase, u8::is_ascii_uppercase, u8::is_ascii_digit];
    let class = |byte: &u8| classes.iter().position(|is| is(byte));
    let starts_word = |pair: &[u8]| pair[0].is_ascii_uppercase() && pair[1].is_ascii_lowercase();
    let changes = word.windows(2).filter(|pair| class(&pair[0]) != class(&pair[1]) && !starts_word(pair)).count();
    let separators = word.iter().filter(|byte| class(byte).is_none()).count();
    let capitals = word.iter().filter(|byte| byte.is_ascii_uppercase()).count();
    classes.iter().all(|is| word.iter().any(is))
        && capitals * 6 >= word.len()
        && separators * 7 <= word.len()
        && changes.saturating_sub(2 * separators) * 10 >= word.len() * 3
}
