//! How much of a log is read. These bound the time and memory of all that comes after a reader.

/// In bytes as the log spells it. That is about a million tokens, so no model was sent a longer text.
pub const MAX_TEXT_BYTES: usize = 4 << 20;
/// Of an id, a name, a path or a pattern. No system opens a longer path.
pub(crate) const MAX_WORD_BYTES: usize = 4096;
/// In one record. The largest real ones have a few thousand.
pub(crate) const MAX_VALUES: usize = 100_000;
/// Of one log. A turn a minute, day and night, would take two months to get there.
pub(crate) const MAX_TURNS: u32 = 100_000;
/// Of one log, which has about five for each turn.
pub(crate) const MAX_EVENTS: usize = 1_000_000;

/// As much of `text` as an id, a name or a path can have.
pub(crate) fn as_word(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_WORD_BYTES)]
}
