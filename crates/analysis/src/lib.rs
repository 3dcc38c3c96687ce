//! What a session's events tell beyond its verdict. Nothing here ever raises a nudge.
//!
//! Each module has an observer that is shown the events in order. As in `hygiene`, there is no I/O and no clock.

pub mod checks;
pub mod culprits;
pub mod entries;
pub mod habits;
pub mod phases;
pub mod process;
pub mod savings;
pub mod warnings;
