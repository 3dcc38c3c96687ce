//! When output that is held back goes out, although its command is still running.

use std::time::{Duration, Instant};

/// A command that ends within this is shortened in one piece.
const HOLD: Duration = Duration::from_secs(2);
/// An endless command should not fill the disk before its reader has had a chance to leave.
const FIRST_FLOOD: u64 = 32 << 20;
/// A short form this small, such as a question, makes the next one wait no longer.
const SLIGHT: usize = 300;

pub(super) struct Pace {
    /// When the first and the latest of what is held arrived.
    held: Option<(Instant, Instant)>,
    /// How many short forms have gone out. Each takes room, so each next one waits longer.
    short_forms: u32,
}

impl Pace {
    pub(super) fn new() -> Self {
        Self { held: None, short_forms: 0 }
    }

    pub(super) fn hold(&mut self) {
        let now = Instant::now();
        self.held = Some((self.held.map_or(now, |(first, _)| first), now));
    }

    /// For output that is still under the threshold. A person is not kept waiting.
    pub(super) fn is_whole_due(&self, is_terminal: bool) -> bool {
        self.held.is_some_and(|(first, _)| first.elapsed() >= if is_terminal { HOLD / 40 } else { HOLD })
    }

    /// A command that has gone quiet may hang, or wait for an answer. One that never does is still heard of.
    pub(super) fn is_short_form_due(&self, size: u64) -> bool {
        self.held.is_some_and(|(first, latest)| {
            latest.elapsed() >= HOLD * (self.short_forms + 1)
                || first.elapsed() >= 2 * HOLD * 4_u32.saturating_pow(self.short_forms)
                || (self.short_forms == 0 && size >= FIRST_FLOOD)
        })
    }

    pub(super) fn release_whole(&mut self) {
        self.held = None;
    }

    pub(super) fn release_short_form(&mut self, bytes: usize, size: u64) {
        self.held = None;
        self.short_forms += u32::from(bytes > SLIGHT || size >= FIRST_FLOOD);
    }
}
