//! Finds and tails logs, owns the store, answers queries and delivers nudges.
//!
//! The same code runs in the daemon and, when there is none, inside a command.

pub mod client;
pub mod config;
mod folders;
pub mod guard;
mod index;
pub mod logs;
mod memory;
pub mod nudge;
mod problems;
pub mod query;
pub mod server;
pub mod service;
mod sync;
mod tracker;
mod watch;

pub use folders::Folders;
pub use problems::Problem;
pub use tracker::Progress;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
