//! The lines of an output that stay.

use serde::{Deserialize, Serialize};

/// Ranges of lines, counted from 1 with both ends included. They are in order, and no two touch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kept(Vec<[usize; 2]>);

impl Kept {
    pub fn ranges(&self) -> &[[usize; 2]] {
        &self.0
    }

    pub fn numbers(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(|&[first, last]| first..=last)
    }

    pub fn contains(&self, line: usize) -> bool {
        self.0.get(self.0.partition_point(|&[_, last]| last < line)).is_some_and(|&[first, _]| first <= line)
    }

    /// The lines of `text` that stay, each with its number and its line break.
    pub fn lines<'a>(&self, text: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
        (1..).zip(text.split_inclusive('\n')).filter(|&(number, _)| self.contains(number))
    }

    /// The bytes of `text` that stay.
    pub fn size(&self, text: &str) -> usize {
        self.lines(text).map(|(_, line)| line.len()).sum()
    }
}

/// From line numbers in any order.
impl FromIterator<usize> for Kept {
    fn from_iter<I: IntoIterator<Item = usize>>(numbers: I) -> Self {
        let mut numbers: Vec<_> = numbers.into_iter().collect();
        numbers.sort_unstable();
        Self(numbers.chunk_by(|a, b| b - a <= 1).map(|run| [run[0], run[run.len() - 1]]).collect())
    }
}
