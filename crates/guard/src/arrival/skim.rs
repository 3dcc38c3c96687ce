//! Finds the parts that stay of an output of any size, in one pass and in bounded memory.

use std::collections::VecDeque;
use std::mem;
use std::ops::Range;

use memchr::{memchr, memchr_iter, memrchr};

use super::picker::Picker;
use super::shape::Shape;
use super::text_check::TextCheck;
use crate::excerpt::Place;
use crate::{Excerpt, GAP_SIZE, asked};

/// Output up to this many bytes passes through.
pub const OVERSIZED: usize = 8_000;
/// A longer line is never kept whole. The first such line shows this much of its start.
const LONGEST_LINE: usize = 1_000;
/// What any other shows of its start if it is picked, and the last one of its end.
const PREVIEW: usize = 300;

pub struct Skimmer {
    picker: Picker,
    text_check: TextCheck,
    is_diff: bool,
    has_previewed: bool,
    /// Where the next excerpt begins.
    start: Place,
    parts: Vec<Range<Place>>,
    /// The latest lines, each with whether it is worth showing.
    tail: VecDeque<(Range<Place>, bool)>,
    /// Of the line whose end is still to come: where it starts, its size, and its first bytes.
    line_start: Place,
    line_size: u64,
    line: Vec<u8>,
}

impl Skimmer {
    pub fn new(command: &str) -> Self {
        Self {
            picker: Picker::new(Shape::of(command)),
            text_check: TextCheck::default(),
            is_diff: false,
            has_previewed: false,
            start: Place::default(),
            parts: Vec::new(),
            tail: VecDeque::new(),
            line_start: Place::default(),
            line_size: 0,
            line: Vec::new(),
        }
    }

    pub fn feed(&mut self, mut block: &[u8]) {
        self.text_check.feed(block);
        let mut may_skip = true;
        while let Some(end) = memchr(b'\n', block) {
            self.extend_line(&block[..end]);
            self.close_line(self.line_start.after_line(self.line_size + 1));
            block = &block[end + 1..];
            // Once is enough, since the search covers the whole block.
            if may_skip && !self.is_near_start() {
                may_skip = false;
                block = self.skip_dull_lines(block);
            }
        }
        self.extend_line(block);
    }

    /// Whether the output has turned out to be no text, or to be a diff, whatever its command.
    pub fn must_stay_whole(&self) -> bool {
        self.text_check.is_binary || self.is_diff
    }

    /// What stays of all that came since the last excerpt. An unfinished line stays too, as it may be a question.
    pub fn so_far(&mut self) -> Excerpt {
        if self.line_size > 0 {
            self.close_line(self.line_start.along(self.line_size));
        }
        let mut parts = mem::take(&mut self.parts);
        parts.extend(self.tail.drain(..).filter(|&(_, is_shown)| is_shown).map(|(line, _)| end_of(line)));
        Excerpt::new(mem::replace(&mut self.start, self.line_start)..self.line_start, parts)
    }

    /// All so far was shown whole, so what comes later has the budgets to itself.
    pub fn start_over(&mut self) {
        self.so_far();
        self.picker = Picker::new(self.picker.shape);
        self.has_previewed = false;
    }

    /// As [`Self::so_far`], at the end of the output.
    pub fn finish(&mut self) -> Excerpt {
        if self.line_size > 0 || self.line_start.is_inside_line {
            self.close_line(self.line_start.after_line(self.line_size));
        }
        self.so_far()
    }

    fn is_near_start(&self) -> bool {
        self.line_start.byte < OVERSIZED as u64
    }

    /// Only counts the lines of `block` if none but its last could be kept, and returns the rest.
    fn skip_dull_lines<'a>(&mut self, block: &'a [u8]) -> &'a [u8] {
        let Some(end) = memrchr(b'\n', &block[..block.len().saturating_sub(OVERSIZED)]) else { return block };
        let (dull, rest) = block.split_at(end + 1);
        let may_have_long_line = || dull.chunks(LONGEST_LINE / 2).any(|chunk| memchr(b'\n', chunk).is_none());
        if self.picker.may_pick_from(dull) || (!self.has_previewed && may_have_long_line()) {
            return block;
        }
        self.line_start.byte += dull.len() as u64;
        self.line_start.line += memchr_iter(b'\n', dull).count();
        rest
    }

    fn extend_line(&mut self, more: &[u8]) {
        self.line_size += more.len() as u64;
        let room = LONGEST_LINE - self.line.len();
        self.line.extend_from_slice(&more[..more.len().min(room)]);
    }

    fn close_line(&mut self, end: Place) {
        // Test runners print diffs of their own.
        self.is_diff |= self.is_near_start() && self.picker.shape != Shape::Tests && asked::is_hunk_header(&self.line);
        let start = mem::replace(&mut self.line_start, end);
        let is_long = self.line_size > LONGEST_LINE as u64;
        let is_first_long = is_long && !mem::replace(&mut self.has_previewed, true);
        let shown = if is_long && !is_first_long { PREVIEW } else { self.line.len() };
        let follows_gap = self.parts.last().map_or(self.start, |last| last.end) < start;
        let cost = shown + 1 + if follows_gap { GAP_SIZE } else { 0 };
        let is_pass = self.picker.passes_over(&self.line);
        let is_picked = !is_pass && self.picker.picks(&self.line[..shown], cost);
        // The first line may finish one that was shown in part.
        let is_first = start == self.start && (start.is_inside_line || !is_pass);
        if is_picked || is_first || is_first_long {
            self.parts.push(start..if is_long { start.along(shown as u64) } else { end });
        }

        let room = self.picker.shape.budget().tail as u64;
        while self.tail.pop_front_if(|(oldest, _)| end.byte - oldest.start.byte > room).is_some() {}
        self.tail.push_back((start..end, !is_pass || end.is_inside_line));
        self.line.clear();
        self.line_size = 0;
    }
}

/// `line`, or the end of it if it is long.
fn end_of(line: Range<Place>) -> Range<Place> {
    let size = line.end.byte - line.start.byte;
    if size > LONGEST_LINE as u64 + 1 { line.start.along(size - PREVIEW as u64)..line.end } else { line }
}
