//! What was not read of a log.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Omissions {
    /// Those that were broken, unknown or past a limit.
    pub skipped_lines: u64,
    /// Those that were read without the middle of a long text.
    pub cut_lines: u32,
    /// Whether the log has more turns or events than are read. Every line from there on is skipped.
    pub is_too_long: bool,
}
