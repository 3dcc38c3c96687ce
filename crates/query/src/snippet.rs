//! The terms of a search, and the words around a hit.

use std::collections::HashSet;
use std::ops::Range;

use transcript::one_line;

const MAX_PHRASES: usize = 32;
const BYTES_BEFORE: usize = 60;
const SNIPPET_WIDTH: usize = 220;
const MAX_OCCURRENCES: usize = 200;

/// Words in double quotes stay together. A piece with no letter or digit cannot be searched for.
pub(crate) fn phrases(query: &str) -> Vec<String> {
    let pieces = query.split('"').zip([false, true].into_iter().cycle());
    let pieces =
        pieces.flat_map(|(piece, is_quoted)| if is_quoted { vec![piece] } else { piece.split_whitespace().collect() });
    pieces.filter(|piece| piece.chars().any(char::is_alphanumeric)).take(MAX_PHRASES).map(str::to_owned).collect()
}

/// The runs of letters and digits in `text`, which are what the index takes for words.
pub(crate) fn words(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let words = text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(move |word| {
        let start = word.as_ptr() as usize - text.as_ptr() as usize;
        (start..start + word.len(), word)
    })
}

fn is_term(word: &str, term: &str) -> bool {
    word.chars().flat_map(char::to_lowercase).eq(term.chars())
}

pub(crate) fn has_every_term(text: &str, terms: &[String]) -> bool {
    terms.iter().all(|term| words(text).any(|(_, word)| is_term(word, term)))
}

/// Each place where one of `terms` stands in `text`, with the term's index.
pub(crate) fn occurrences(text: &str, terms: &[String]) -> Vec<(Range<usize>, usize)> {
    words(text)
        .filter_map(|(place, word)| Some((place, terms.iter().position(|term| is_term(word, term))?)))
        .take(MAX_OCCURRENCES)
        .collect()
}

/// The stretch of `text` that has the most of `terms`, and how many those are.
pub(crate) fn best_stretch(text: &str, terms: &[String]) -> (usize, String) {
    let found = occurrences(text, terms);
    let variety = |start: usize| {
        let near = found.iter().filter(|(place, _)| (start..start + SNIPPET_WIDTH - BYTES_BEFORE).contains(&place.end));
        near.map(|(_, term)| term).collect::<HashSet<_>>().len()
    };
    let first = found.iter().rev().map(|(place, _)| place.start).max_by_key(|&start| variety(start)).unwrap_or(0);
    let lead = text.floor_char_boundary(first.saturating_sub(BYTES_BEFORE));
    let start = if lead == 0 { 0 } else { text[lead..first].find(' ').map_or(lead, |space| lead + space) };
    let cut = if start > 0 { "…" } else { "" };
    (variety(first), format!("{cut}{}", one_line(&text[start..], SNIPPET_WIDTH)))
}
