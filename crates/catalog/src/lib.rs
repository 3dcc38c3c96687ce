//! Keeps every session's summary and the index current, for the daemon and for a command that has none to ask.
//! It never knows who asks.

mod catalog;
pub mod crash;
mod index;
mod problems;
mod progress;
mod threads;
mod tracker;

pub use catalog::Catalog;
pub use index::{Digest, IndexMode, IndexUnreadable, Indexer, passage};
pub use problems::{Problem, Problems};
pub use progress::Progress;
pub use threads::{lower_thread_priority, spawn_vital};
pub use tracker::{Census, LogHandle, Tracker};
