//! Counts the words that the model needed from tool output, and those that an edit had removed by then.

use std::collections::{HashMap, HashSet};

use transcript::Kind;

use super::words;

/// Beyond this many, the words of earlier epochs count as new again.
const MAX_SEEN: usize = 1_000_000;

#[derive(Default)]
pub(super) struct Loss {
    seen: HashSet<u64>,
    /// Words that only one result has shown and the model has not yet written, and whether they were removed.
    waiting: HashMap<u64, bool>,
    first_shown_by: HashMap<String, Vec<u64>>,
    pub(super) needed: u64,
    pub(super) lost: u64,
}

impl Loss {
    /// What a fork has copied counts in the session that it came from.
    pub(super) fn observe(&mut self, kind: &Kind<'_>, is_copy: bool) {
        self.seen.extend(words::given(kind));
        for word in words::written(kind) {
            self.seen.insert(word);
            if let Some(was_removed) = self.waiting.remove(&word).filter(|_| !is_copy) {
                self.needed += 1;
                self.lost += u64::from(was_removed);
            }
        }
        if let Kind::ToolResult(result) = kind {
            let shown: HashSet<u64> = words::hashes(&result.text.decode()).collect();
            let mut new = Vec::new();
            for word in shown {
                if self.seen.insert(word) {
                    self.waiting.insert(word, false);
                    new.push(word);
                } else {
                    self.waiting.remove(&word);
                }
            }
            self.first_shown_by.insert(result.call_id.to_string(), new);
        }
    }

    /// The result of `call_id` is cut down to `kept`.
    pub(super) fn shorten(&mut self, call_id: &str, kept: &str) {
        let stays: HashSet<u64> = words::hashes(kept).collect();
        for word in self.first_shown_by.get(call_id).into_iter().flatten().filter(|word| !stays.contains(word)) {
            self.waiting.entry(*word).and_modify(|was_removed| *was_removed = true);
        }
    }

    /// What a reset takes out of the context is no loss of ours.
    pub(super) fn begin_epoch(&mut self) {
        if self.seen.len() > MAX_SEEN {
            self.seen.clear();
        }
        self.waiting.clear();
        self.first_shown_by.clear();
    }
}
