//! The words around a hit.

use std::collections::HashSet;

use transcript::one_line;

use crate::terms::Terms;

const BYTES_BEFORE: usize = 60;
const SNIPPET_WIDTH: usize = 220;
const MAX_OCCURRENCES: usize = 200;

/// How well a snippet answers a search; greater is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    /// It shows so many of the terms.
    Scattered(usize),
    InARow,
}

/// The stretch of `text` that has all the terms in a row, or else the most of them.
pub(crate) fn best_stretch(text: &str, terms: &Terms) -> (Fit, String) {
    let (fit, first) = best_start(text, terms);
    let lead = text.floor_char_boundary(first.saturating_sub(BYTES_BEFORE));
    let start = if lead == 0 { 0 } else { text[lead..first].find(' ').map_or(lead, |space| lead + space) };
    let cut = if start > 0 { "…" } else { "" };
    (fit, format!("{cut}{}", one_line(&text[start..], SNIPPET_WIDTH)))
}

impl Terms {
    /// Where that stretch has its first word; `None` if `text` has none.
    pub fn best_place(&self, text: &str) -> Option<usize> {
        Some(best_start(text, self)).filter(|&(fit, _)| fit != Fit::Scattered(0)).map(|(_, start)| start)
    }
}

fn best_start(text: &str, terms: &Terms) -> (Fit, usize) {
    terms.start_of_row(text).map_or_else(|| densest(text, terms), |start| (Fit::InARow, start))
}

fn densest(text: &str, terms: &Terms) -> (Fit, usize) {
    let found: Vec<_> = terms.places(text).take(MAX_OCCURRENCES).collect();
    let variety = |start: usize| {
        let near = found.iter().filter(|(place, _)| (start..start + SNIPPET_WIDTH - BYTES_BEFORE).contains(&place.end));
        near.map(|(_, term)| term).collect::<HashSet<_>>().len()
    };
    let first = found.iter().rev().map(|(place, _)| place.start).max_by_key(|&start| variety(start)).unwrap_or(0);
    (Fit::Scattered(variety(first)), first)
}
