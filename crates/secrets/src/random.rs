//! The secrets that only their randomness gives away.

use std::iter;
use std::ops::Range;
use std::sync::LazyLock;

const MIN_BYTES: usize = 24;
/// Of the pairs of neighbours, about 70 in 100 are odd in a random key, and 15 in a name or a path.
const MIN_ODD_PERCENT: usize = 45;
const MAX_ODD_PERCENT_OF_NAME: usize = 30;
/// About 35 in 100 in a random key. None in hexadecimal, which is mostly the id of a commit and has to stay.
const MIN_CASE_CHANGE_PERCENT: usize = 12;
/// For each letter from a to z, those that often follow it in English.
const FOLLOWERS: &str = "\
    bcdfgiklmnprstuvwy aeilorsu acehiklortu adegilorsu abcdefgilmnpqrstvwx aefiloru aehinorsu aeiortu \
    abcdefglmnoprstvxz u eis adeilostuy abeimopsu acdefgiknostuv abcdfgiklmnoprstuvw aehiloprstuy u \
    acdegiklmnorstuvy acehiklopstuwy acehilorstuy abcdegilmnprst aei aehinors ept ps e";

pub(crate) fn find(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_random = |word: &[u8]| {
        percent(word, changes_case) >= MIN_CASE_CHANGE_PERCENT && percent(word, is_odd) >= MIN_ODD_PERCENT
    };
    long_words(text.as_bytes()).filter(move |range| is_random(&text.as_bytes()[range.clone()]))
}

/// Such as `TestConvertSha256Arguments`.
pub(crate) fn is_long_camel_case(word: &str) -> bool {
    let word = word.as_bytes();
    word.len() >= 16 && percent(word, changes_case) > 0 && percent(word, is_odd) < MAX_ODD_PERCENT_OF_NAME
}

fn long_words(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let is_outside = |byte: &u8| !byte.is_ascii_alphanumeric() && !matches!(byte, b'+' | b'/' | b'_' | b'-');
    let mut start = 0;
    iter::from_fn(move || {
        // From the far end of the shortest word, which leaves most bytes unread.
        while let Some(outside) = text.get(start..start + MIN_BYTES)?.iter().rposition(is_outside) {
            start += outside + 1;
        }
        let word = start..text[start..].iter().position(is_outside).map_or(text.len(), |length| start + length);
        start = word.end;
        Some(word)
    })
}

/// Of the pairs of neighbours.
fn percent(word: &[u8], is_counted: impl Fn(u8, u8) -> bool) -> usize {
    word.windows(2).filter(|pair| is_counted(pair[0], pair[1])).count() * 100 / (word.len() - 1)
}

fn changes_case(first: u8, second: u8) -> bool {
    first.is_ascii_lowercase() && second.is_ascii_uppercase()
        || first.is_ascii_uppercase() && second.is_ascii_lowercase()
}

fn is_odd(first: u8, second: u8) -> bool {
    static BY_LETTER: LazyLock<Vec<&str>> = LazyLock::new(|| FOLLOWERS.split(' ').collect());
    match (first.to_ascii_lowercase(), second.to_ascii_lowercase()) {
        (first @ b'a'..=b'z', second @ b'a'..=b'z') => {
            !BY_LETTER[usize::from(first - b'a')].contains(char::from(second))
        }
        (b'a'..=b'z', b'0'..=b'9') | (b'0'..=b'9', b'a'..=b'z') => true,
        _ => false,
    }
}
