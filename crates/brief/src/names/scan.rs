//! Picks the distinctive words and lines out of a text.

use std::ops::RangeInclusive;

const SHORTEST: usize = 6;
const LONGEST: usize = 80;
const LINE_BYTES: RangeInclusive<usize> = 20..=170;
const MODIFIERS: [&str; 7] = ["async", "default", "export", "private", "pub", "public", "static"];
const DEFINERS: [&str; 12] =
    ["class", "def", "defp", "enum", "fn", "fun", "func", "function", "interface", "struct", "trait", "type"];

/// A word is a name if no plain language would spell it so: it has a digit, a dot, an underscore or a hump.
pub(super) fn names(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    // Bytes and not characters, since this runs over a megabyte while an agent waits.
    let runs = text
        .as_bytes()
        .split(|&byte| !byte.is_ascii_alphanumeric() && !matches!(byte, b'_' | b'.' | b'-'))
        .filter_map(move |run| {
            let range = start..start + run.len();
            start = range.end + 1;
            (run.len() >= SHORTEST).then(|| &text[range])
        });
    runs.map(|run| run.trim_matches(|edge| edge == '.' || edge == '-')).filter(|word| {
        let has_hump = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
        (SHORTEST..=LONGEST).contains(&word.len())
            && (word.bytes().any(|byte| byte.is_ascii_digit() || byte == b'_' || byte == b'.')
                || word.as_bytes().windows(2).any(has_hump))
    })
}

/// The lines that define something, and those that are mostly names. A sentence is neither.
pub(super) fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(bare_line).filter(|line| {
        if !LINE_BYTES.contains(&line.len()) || line.starts_with(['/', '#', '*', '-', '"']) {
            return false;
        }
        let (count, bytes) = names(line).fold((0, 0), |(count, bytes), name| (count + 1, bytes + name.len()));
        if is_definition(line) { count > 0 } else { count > 1 && bytes * 2 > line.len() && line.contains(['(', '=']) }
    })
}

/// Without the number that a tool has put before it, and the brace that opens its body.
fn bare_line(line: &str) -> &str {
    let unnumbered = line.trim_start().trim_start_matches(|digit: char| digit.is_ascii_digit());
    let line = unnumbered.strip_prefix(['→', '\t', ':', '|']).unwrap_or(line).trim();
    line.strip_suffix(" {").unwrap_or(line)
}

pub(super) fn is_definition(line: &str) -> bool {
    let mut words = line.split(' ').skip_while(|word| MODIFIERS.contains(word) || word.starts_with("pub("));
    words.next().is_some_and(|word| DEFINERS.contains(&word)) && !line.ends_with(',')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_words_are_no_names() {
        let found: Vec<_> =
            names("Rename parseLine in src/cart_total.py, then close 1234567. Finished--already.").collect();
        assert_eq!(found, ["parseLine", "cart_total.py", "1234567"]);
    }
}
