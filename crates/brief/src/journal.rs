//! Notes that know where in the log they were taken, so that those of an abandoned branch can be passed over.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use transcript::{Branch, Place};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Moment {
    pub(crate) place: Place,
    /// 0 for what an earlier brief has brought.
    pub(crate) turn: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Note<T> {
    pub(crate) at: Moment,
    pub(crate) what: T,
}

/// Oldest first.
#[derive(Serialize, Deserialize)]
pub(crate) struct Journal<T>(pub(crate) VecDeque<Note<T>>);

impl<T> Default for Journal<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T> Journal<T> {
    /// What an earlier brief has brought is older than all of this session's own, whenever it came.
    pub(crate) fn add(&mut self, at: Moment, what: T) {
        let index = if at.turn == 0 { self.0.partition_point(|note| note.at.turn == 0) } else { self.0.len() };
        self.0.insert(index, Note { at, what });
    }

    pub(crate) fn keep_latest(&mut self, count: usize) {
        self.0.drain(..self.0.len().saturating_sub(count));
    }

    pub(crate) fn on<'j>(&'j self, branch: &Branch) -> impl DoubleEndedIterator<Item = &'j Note<T>> {
        self.0.iter().filter(|note| branch.contains(note.at.place))
    }
}
