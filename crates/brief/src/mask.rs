//! Masks secrets, also where one comes again without the label that gave it away.

use std::collections::BTreeSet;
use std::ops::Range;

use secrets::{InDoubt, MASK};

use crate::text::clean;

/// Shorter values, and plain words, also mean other things.
const SHORTEST_REPEATED: usize = 7;
const LONGEST_WORD: usize = 16;
const LONGEST_REPEATED: usize = 200;
const MAX_KNOWN: usize = 256;

#[derive(Default)]
pub(crate) struct Masker {
    known: BTreeSet<String>,
}

/// The secrets in `text` that are worth looking for elsewhere.
pub(crate) fn repeatable(text: &str, found: &[Range<usize>]) -> Vec<String> {
    let is_telling = |secret: &&str| {
        (SHORTEST_REPEATED..=LONGEST_REPEATED).contains(&secret.len())
            && (secret.contains(|letter: char| !letter.is_alphabetic() && letter != '_')
                || secret.len() > LONGEST_WORD && !secret.contains('_'))
    };
    found.iter().map(|range| &text[range.clone()]).filter(is_telling).take(MAX_KNOWN).map(str::to_owned).collect()
}

impl Masker {
    pub(crate) fn learn_from(&mut self, text: &str) {
        self.learn(&repeatable(text, &secrets::find(text, InDoubt::Keep)));
    }

    pub(crate) fn learn(&mut self, secrets: &[String]) {
        self.known.extend(secrets.iter().take(MAX_KNOWN.saturating_sub(self.known.len())).cloned());
    }

    pub(crate) fn mask(&self, text: &str) -> String {
        let mut masked = clean(&secrets::mask(text, InDoubt::Keep));
        // Backwards, so that a secret goes before any that it begins with.
        for secret in self.known.iter().rev() {
            if masked.contains(secret) {
                masked = masked.replace(secret, MASK);
            }
        }
        masked
    }

    /// Whether `text` holds a secret, or is a part of one.
    pub(crate) fn hides(&self, text: &str) -> bool {
        self.known.iter().any(|secret| text.contains(secret) || secret.contains(text))
    }
}
