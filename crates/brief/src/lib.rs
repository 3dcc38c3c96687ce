//! The brief: what a fresh context needs to know of a session, quoted from its events with no model.
//!
//! A [`Recorder`] is shown the events in order and keeps a bounded record. Only when a brief is asked for is that
//! narrowed to the live branch, masked, and cut to size. There is no I/O and no clock.

mod arguments;
mod calls;
mod commands;
mod deed;
mod earlier;
mod git;
mod journal;
mod mask;
mod names;
mod page;
mod prompts;
mod recorder;
mod rules;
mod run;
mod scope;
mod sections;
mod standing;
mod text;
mod words;
mod write;

pub use recorder::Recorder;
pub use write::Origin;

/// Claude Code and Codex cut a hook's text at 10,000 bytes.
pub const MAX_BYTES: usize = 9_000;
/// The opening lines take about half of this.
pub const MIN_BYTES: usize = 1_000;
