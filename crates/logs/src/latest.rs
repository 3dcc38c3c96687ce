//! What came last in a session, as far as it decides whether a brief is due.

use serde::{Deserialize, Serialize};
use transcript::{Event, Kind, Source};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Latest {
    /// How many turns came before the user's last prompt.
    pub prompt_turn: u32,
    /// Whether a brief has come since the last compaction.
    pub has_brief: bool,
}

impl Latest {
    pub(crate) fn observe(&mut self, event: &Event<'_>) {
        match &event.kind {
            _ if event.aside => {}
            Kind::Prompt { .. } => self.prompt_turn = event.turn,
            Kind::Compaction { .. } => self.has_brief = false,
            Kind::Injection(injection) => self.has_brief |= injection.source == Source::Brief,
            _ => {}
        }
    }
}
