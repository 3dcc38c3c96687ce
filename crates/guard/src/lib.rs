//! Shortens tool output verbatim, and decides whether an edit pays. It does no I/O.

pub mod aging;
pub mod arrival;
pub mod asked;
mod chunk;
mod excerpt;
mod kept;
mod select;

pub use chunk::{Chunk, chunks};
pub use excerpt::{Excerpt, GAP_SIZE, LeftOut, NOTE_SIZE, bytes_mark, early_note, noted_ids, rest_of_character};
pub use kept::Kept;
pub use select::{Answers, Best, Output, SMALLEST, decide, is_worth_an_edit, select};
