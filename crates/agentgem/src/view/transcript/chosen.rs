//! One entry by itself, for one who follows an address.

use hygiene::counted;
use query::Terms;
use transcript::Address;

use super::line::Line;
use crate::view::style::{ACCENT, DIM, WARN};

/// Together they fit a small terminal.
const LINES_BEFORE: usize = 5;
const LINES_AFTER: usize = 10;

pub(crate) struct ChosenEntry {
    pub(crate) address: Address,
    pub(crate) words: Option<Terms>,
}

impl ChosenEntry {
    pub(super) fn frame(&self, lines: Vec<Line>) -> Vec<Line> {
        let heading = format!("▶ {}", self.address);
        let heading = Line::of(ACCENT.bold(), &heading)
            .then(DIM, &format!("  --turn {} shows its whole turn", self.address.turn));
        let lines = match &self.words {
            Some(words) => around(words, lines),
            None => lines,
        };
        [heading].into_iter().chain(lines).map(Line::marked).collect()
    }
}

/// The first line, which says what the entry is, and those around the place that has `words` best.
fn around(words: &Terms, lines: Vec<Line>) -> Vec<Line> {
    let texts: Vec<String> = lines.iter().map(Line::plain).collect();
    let Some(place) = words.best_place(&texts.join("\n")) else { return lines };
    let best = texts.join("\n")[..place].matches('\n').count();
    let shown = best.saturating_sub(LINES_BEFORE).max(1)..(best + LINES_AFTER + 1).min(lines.len());
    let gap = |count: usize| {
        (count > 0).then(|| Line::of(DIM, &format!("⋯ {}; leave out --find for all", counted(count, "line"))))
    };
    let (before, after) = (gap(shown.start - 1), gap(lines.len() - shown.end));
    let mut lines = lines.into_iter().zip(&texts).map(|(line, text)| emphasised(words, text).unwrap_or(line));
    let first = lines.next();
    first.into_iter().chain(before).chain(lines.skip(shown.start - 1).take(shown.len())).chain(after).collect()
}

/// `None` if `text` has none of the words.
fn emphasised(words: &Terms, text: &str) -> Option<Line> {
    let (mut line, mut done) = (Line::default(), 0);
    for (place, _) in words.places(text) {
        line = line.then(Default::default(), &text[done..place.start]).then(WARN.bold(), &text[place.clone()]);
        done = place.end;
    }
    (done > 0).then(|| line.then(Default::default(), &text[done..]))
}
