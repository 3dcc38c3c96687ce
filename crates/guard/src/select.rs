//! The three questions that a selector answers, and what follows from the answers.

use crate::{Chunk, Kept, chunks};

/// Output under this many bytes is left alone.
pub const SMALLEST: usize = 400;
const WHOLE_NEEDED: f64 = 0.7;
const CHUNK_NEEDED: f64 = 0.6;
const MAX_KEPT_PERCENT: u64 = 60;

/// A tool's output, with what a selector may know about it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Output<'a> {
    /// The command, or else the tool and its subject.
    pub call: &'a str,
    /// What the agent is working on; empty if that is unknown.
    pub task: &'a str,
    pub text: &'a str,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Answers {
    /// The probability that the whole output is still needed.
    pub whole: f64,
    /// Which chunk matters most.
    pub best: Best,
    /// For each chunk, the probability that it is needed.
    pub needed: Vec<f64>,
}

impl Answers {
    /// For an output that was shown in parts, from the answers about each. `None` if one of those is unsound.
    pub fn join(parts: &[Self]) -> Option<Self> {
        let mut needed = Vec::new();
        for part in parts {
            let stays = part.stays()?;
            needed.extend(stays.into_iter().map(f64::from));
        }
        Some(Self { whole: 0.0, best: Best::None, needed })
    }

    /// For each chunk, whether it stays. `None` if an answer is out of range.
    fn stays(&self) -> Option<Vec<bool>> {
        let Self { whole, best, needed } = self;
        let is_sound = needed.iter().chain([whole]).all(|probability| (0.0..=1.0).contains(probability))
            && !matches!(best, Best::Chunk(index) if *index >= needed.len());
        let keeps_all = *whole >= WHOLE_NEEDED || *best == Best::All;
        let stays = |index: usize| keeps_all || needed[index] >= CHUNK_NEEDED || *best == Best::Chunk(index);
        is_sound.then(|| (0..needed.len()).map(stays).collect())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Best {
    /// An index into the chunks.
    Chunk(usize),
    All,
    None,
}

/// The lines of `text` that a selector keeps. `None` means that the output stays whole.
///
/// `ask` is shown chunks of about `chunk_size` bytes, and returns `None` if it has no answer, for whatever reason.
pub fn select(text: &str, chunk_size: usize, ask: impl FnOnce(&[Chunk<'_>]) -> Option<Answers>) -> Option<Kept> {
    if text.len() < SMALLEST {
        return None;
    }
    let chunks = chunks(text, chunk_size);
    decide(&chunks, &ask(&chunks)?)
}

/// `None` means that the output stays whole, as it does if an answer is missing or out of range.
pub fn decide(chunks: &[Chunk<'_>], answers: &Answers) -> Option<Kept> {
    let stays = answers.stays().filter(|stays| stays.len() == chunks.len())?;
    let kept: Vec<_> = chunks.iter().zip(stays).filter(|&(_, stays)| stays).map(|(chunk, _)| *chunk).collect();
    let size = |chunks: &[Chunk<'_>]| chunks.iter().map(|chunk| chunk.text.len() as u64).sum();
    is_worth_an_edit(size(&kept), size(chunks))
        .then(|| kept.iter().flat_map(|chunk| chunk.first_line..=chunk.last_line).collect())
}

/// Whether few enough of the `whole` bytes would stay.
pub fn is_worth_an_edit(kept: u64, whole: u64) -> bool {
    kept * 100 <= whole * MAX_KEPT_PERCENT
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(whole: f64, best: Best, needed: &[f64]) -> Option<Vec<usize>> {
        let answers = Answers { whole, best, needed: needed.to_vec() };
        decide(&chunks("a\nb\nc\nd\ne\n", 0), &answers).map(|kept| kept.numbers().collect())
    }

    #[test]
    fn the_best_chunk_and_the_needed_ones_stay() {
        assert_eq!(kept(0.69, Best::Chunk(4), &[0.6, 0.59, 1.0, 0.0, 0.0]), Some(vec![1, 3, 5]));
        assert_eq!(kept(0.0, Best::None, &[0.0; 5]), Some(vec![]));
    }

    #[test]
    fn in_doubt_the_output_stays_whole() {
        assert_eq!(kept(0.7, Best::None, &[0.0; 5]), None);
        assert_eq!(kept(0.0, Best::All, &[0.0; 5]), None);
        assert_eq!(kept(0.0, Best::Chunk(3), &[1.0, 1.0, 1.0, 0.0, 0.0]), None);
        assert_eq!(kept(0.0, Best::Chunk(5), &[0.0; 5]), None);
        assert_eq!(kept(0.0, Best::None, &[0.0; 4]), None);
        assert_eq!(kept(f64::NAN, Best::None, &[0.0; 5]), None);
    }
}
