//! Some turns of one session, with nothing shortened.

use analysis::entries::TranscriptEntry;
use anyhow::Result;
use logs::Fold;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Needs, QueryContext, Question, Refusal, Subject};

/// An answer is held in memory three times over before it is written.
const MAX_BYTES: usize = 64 << 20;

/// A prompt belongs to the turn that answers it.
#[derive(Serialize, Deserialize)]
pub struct TranscriptQuery {
    #[serde(flatten)]
    pub subject: Subject,
    pub from: Option<u32>,
    pub to: Option<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Transcript {
    pub entries: Vec<TranscriptEntry>,
}

impl Question for TranscriptQuery {
    type Answer = Transcript;
    const ROUTE: &'static str = "/private/sessions/{agent}/{id}/transcript";

    fn needs(&self) -> Needs {
        self.subject.needs_in_process()
    }

    fn answer(&self, context: &QueryContext<'_>) -> Result<Transcript> {
        let (turns, mut entries, mut bytes) = (self.from.unwrap_or(1)..=self.to.unwrap_or(u32::MAX), Vec::new(), 0);
        Fold::new(context.log(&self.subject)?, &context.settings.machine()).read_on(context.settings, &mut |step| {
            let (event, turn) = (step.event, step.event.shown_turn().max(1));
            if turns.contains(&turn)
                && !event.aside
                && let Some(entry) = TranscriptEntry::of(event, turn, step.reader.facts().start_folder.as_deref())
            {
                bytes += size_on_a_page(&entry);
                entries.push(entry);
            }
            event.turn <= *turns.end() && bytes <= MAX_BYTES
        })?;
        if bytes > MAX_BYTES {
            let size = MAX_BYTES >> 20;
            let advice =
                format!("this transcript has over {size} MiB, too much for one page; use `agentgem show --full`");
            return Err(Refusal::BadRequest(advice).into());
        }
        Ok(Transcript { entries })
    }
}

/// At most, in HTML or in JSON.
fn size_on_a_page(TranscriptEntry { label, text, .. }: &TranscriptEntry) -> usize {
    const MARKUP_BYTES: usize = 200;
    let size = |byte: u8| if byte < b' ' || b"<>&\"\\".contains(&byte) { "&quot;".len() } else { 1 };
    MARKUP_BYTES + label.bytes().chain(text.bytes()).map(size).sum::<usize>()
}
