//! The turns since a session became heavy, each known by a key that no name, setting or clock changes.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Verdict;

/// Enough to know a session again under another name, even if some of its turns went by unseen.
const KEYS_KEPT: usize = 16;

/// Tells a turn from every other, and is the same in every copy of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TurnId {
    pub key: u64,
    /// How many calls and late measurements have followed the reply. Each can make its own turn heavier.
    pub parts: u32,
}

/// A turn that earned a nudge.
///
/// Its verdict is heavier than bounded, and heavier than that of every earlier turn in its epoch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NudgeTurn {
    pub turn: u32,
    pub verdict: Verdict,
    pub at: Option<Timestamp>,
}

/// It begins with an epoch's first nudge, and lasts until the context is reset or its limit rises.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HeavyStretch {
    pub first_nudge: NudgeTurn,
    pub last_nudge: NudgeTurn,
    last_turn: u32,
    /// Those of the last few turns, oldest first.
    keys: Vec<u64>,
    /// Those of the first and the last nudge.
    nudge_keys: [u64; 2],
}

impl HeavyStretch {
    pub(crate) fn begin(turn: NudgeTurn, key: u64) -> Self {
        Self { first_nudge: turn, last_nudge: turn, last_turn: turn.turn, keys: vec![key], nudge_keys: [key; 2] }
    }

    pub(crate) fn extend(&mut self, turn: NudgeTurn, key: u64) {
        if turn.verdict > self.last_nudge.verdict {
            (self.last_nudge, self.nudge_keys[1]) = (turn, key);
        }
        if self.keys.len() == KEYS_KEPT {
            self.keys.remove(0);
        }
        self.keys.push(key);
        self.last_turn = turn.turn;
    }

    /// The number and the key of each of the last few turns, newest first.
    pub fn recent_turns(&self) -> impl Iterator<Item = (u32, u64)> {
        (1..=self.last_turn).rev().zip(self.keys.iter().rev().copied())
    }

    /// The number of the turn that has `key`, if that is a recent one or a nudge.
    pub fn turn_of(&self, key: u64) -> Option<u32> {
        let nudges = [self.first_nudge.turn, self.last_nudge.turn].into_iter().zip(self.nudge_keys);
        self.recent_turns().chain(nudges).find(|&(_, known)| known == key).map(|(number, _)| number)
    }

    /// Whether `turn` is so far back that its key is forgotten.
    pub fn is_distant(&self, turn: u32) -> bool {
        self.last_turn.saturating_sub(turn) as usize >= KEYS_KEPT
    }

    /// The heaviest that the session had been by `turn`. Outside this stretch that is bounded.
    pub fn peak_at(&self, turn: u32) -> Verdict {
        let mut nudges = [self.last_nudge, self.first_nudge].into_iter();
        nudges
            .find(|nudge| (nudge.turn..=self.last_turn).contains(&turn))
            .map(|nudge| nudge.verdict)
            .unwrap_or_default()
    }

    /// The turn that first made the session as heavy as `verdict`.
    pub fn nudge_for(&self, verdict: Verdict) -> NudgeTurn {
        if self.first_nudge.verdict >= verdict { self.first_nudge } else { self.last_nudge }
    }
}
