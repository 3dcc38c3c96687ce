//! The names in play: identifiers, file names and long numbers, which are what the next calls use.

mod code;
mod mentions;
mod ranking;
mod scan;

pub(crate) use code::CodeLines;
pub(crate) use mentions::{Mentions, Occasion};
pub(crate) use ranking::Ranking;
