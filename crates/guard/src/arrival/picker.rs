//! Decides for each line in turn whether it stays, while its kind has bytes left to spend.

use std::collections::HashMap;

use super::failure;
use super::shape::{Budget, Shape};

/// A budget with less than this left is used up.
const SHORTEST_LINE: usize = 40;
/// How often a failure is kept that differs only in its numbers.
const REPEATS: usize = 10;
/// How many of pytest's `E` lines in a row are kept.
const RAISED_LINES: usize = 3;

pub(super) struct Picker {
    pub(super) shape: Shape,
    left: Budget,
    part: Option<u64>,
    reason_lines: usize,
    raised_lines: usize,
    repeats: HashMap<u64, usize>,
}

impl Picker {
    pub(super) fn new(shape: Shape) -> Self {
        Self { shape, left: shape.budget(), part: None, reason_lines: 0, raised_lines: 0, repeats: HashMap::new() }
    }

    /// `false` if none of `lines` would be picked. It is far quicker than asking about each.
    pub(super) fn may_pick_from(&self, lines: &[u8]) -> bool {
        let Budget { head, landmarks, failures, assertions, suspects, .. } = self.left;
        head + self.reason_lines + self.raised_lines > 0
            || landmarks >= SHORTEST_LINE
            || (failures >= SHORTEST_LINE && failure::is_certain(lines))
            || (assertions >= SHORTEST_LINE && failure::is_assertion(lines))
            || (suspects >= SHORTEST_LINE && failure::is_likely(lines))
    }

    /// Whether `line` says only that a test passed. It is then worth no room at all, and ends a run of kept lines.
    pub(super) fn passes_over(&mut self, line: &[u8]) -> bool {
        let is_pass = matches!(self.shape, Shape::Tests | Shape::Other) && failure::is_pass(line);
        if is_pass {
            (self.left.head, self.reason_lines) = (0, 0);
        }
        is_pass
    }

    /// Keeping `line` would take `cost` bytes.
    pub(super) fn picks(&mut self, line: &[u8], cost: usize) -> bool {
        let is_landmark = self.left.landmarks >= SHORTEST_LINE && self.shape.is_landmark(line, &mut self.part);
        let is_failure = self.left.failures >= SHORTEST_LINE && failure::is_certain(line) && self.is_fresh(line);
        let is_assertion = self.is_wanted_assertion(line);
        // A passed test after a failed one explains nothing.
        let is_reason = self.reason_lines > 0 && !line.ends_with(b" ok") && !line.ends_with(b"%]");
        self.reason_lines = match (is_failure, is_reason) {
            (true, _) => self.shape.reason_lines(),
            (_, true) => self.reason_lines - 1,
            _ => 0,
        };
        if spend(&mut self.left.head, cost) {
            return true;
        }
        self.left.head = 0;
        // Reasons leave room for the failures still to come.
        let is_reason = is_reason && self.left.failures > self.shape.budget().failures / 3;
        (is_assertion && spend(&mut self.left.assertions, cost))
            || ((is_failure || is_reason) && spend(&mut self.left.failures, cost))
            || (is_landmark && spend(&mut self.left.landmarks, cost))
            || (self.left.suspects >= SHORTEST_LINE
                && failure::is_likely(line)
                && self.is_fresh(line)
                && spend(&mut self.left.suspects, cost))
    }

    /// What was raised leaves room for the `>` lines still to come.
    fn is_wanted_assertion(&mut self, line: &[u8]) -> bool {
        let is_assertion = self.left.assertions >= SHORTEST_LINE && failure::is_assertion(line);
        let is_raised = is_assertion && line.iter().find(|byte| b">E".contains(byte)) == Some(&b'E');
        self.raised_lines = if is_raised { self.raised_lines + 1 } else { 0 };
        let has_room = self.raised_lines <= RAISED_LINES && self.left.assertions > self.shape.budget().assertions / 2;
        is_assertion && (!is_raised || has_room)
    }

    fn is_fresh(&mut self, line: &[u8]) -> bool {
        const REMEMBERED: usize = 1_000;
        if self.repeats.len() > REMEMBERED {
            self.repeats.clear();
        }
        let wording: Vec<_> = line.iter().copied().filter(|byte| !byte.is_ascii_digit()).collect();
        let count = self.repeats.entry(transcript::hash(wording)).or_default();
        *count += 1;
        *count <= REPEATS
    }
}

fn spend(budget: &mut usize, cost: usize) -> bool {
    let can_afford = cost <= *budget;
    if can_afford {
        *budget -= cost;
    }
    can_afford
}
