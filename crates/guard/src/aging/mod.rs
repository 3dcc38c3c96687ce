//! Shortens output that is already in the context, as it ages, and replays the guard on a log.
//!
//! Every decision is made from the events so far, so a replay and a live session get the same edits.

mod bill;
mod gate;
mod lines;
mod loss;
mod output;
mod planner;
mod replay;
mod words;

pub use self::output::{Edit, Held, Purpose};
pub use self::planner::{Planner, Setting};
pub use self::replay::{Made, Mode, Outcome, Point, Replay, Totals};
