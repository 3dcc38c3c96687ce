//! Where something is in a session. Every view and every answer points to things in this one way.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Written `19.4` for the fourth entry of turn 19, and `19` for the whole turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
pub struct Address {
    /// A prompt is under the turn that answers it, and turn 0 has whatever else precedes the first reply.
    pub turn: u32,
    /// From 1; 0 for the whole turn.
    pub entry: u32,
}

impl Address {
    pub fn of_turn(turn: u32) -> Self {
        Self { turn, entry: 0 }
    }

    pub fn is_whole_turn(&self) -> bool {
        self.entry == 0
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.entry {
            0 => write!(formatter, "{}", self.turn),
            entry => write!(formatter, "{}.{entry}", self.turn),
        }
    }
}

impl FromStr for Address {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (turn, entry) = text.split_once('.').unwrap_or((text, "0"));
        Ok(Self { turn: turn.trim().parse()?, entry: entry.trim().parse()? })
    }
}

/// The last address that was given out in each of the turns that can still gain entries: the newest, the one whose
/// parts precede its size, and the one that a prompt after those belongs to.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Numbering([Address; 3]);

impl Numbering {
    pub(crate) fn next(&mut self, turn: u32) -> Address {
        let last = &mut self.0[turn as usize % 3];
        *last = Address { turn, entry: if last.turn == turn { last.entry + 1 } else { 1 } };
        *last
    }
}
