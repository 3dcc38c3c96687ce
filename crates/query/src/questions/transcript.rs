//! Some turns of one session, with nothing shortened.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use analysis::entries::{Transcriber, TranscriptEntry};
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
    /// The turns before this one come without their entries, for a page that has them and asks whether they still hold.
    pub entries_from: Option<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Transcript {
    /// Those that have entries, in order.
    pub turns: Vec<TranscriptTurn>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct TranscriptTurn {
    pub number: u32,
    /// Changes with its entries.
    pub digest: u32,
    pub entries: Vec<TranscriptEntry>,
}

impl TranscriptQuery {
    pub fn whole(subject: Subject) -> Self {
        Self { subject, from: None, to: None, entries_from: None }
    }
}

impl Question for TranscriptQuery {
    type Answer = Transcript;
    const ROUTE: &'static str = "/private/sessions/{agent}/{id}/transcript";

    fn needs(&self) -> Needs {
        self.subject.needs_in_process()
    }

    fn answer(&self, context: &QueryContext<'_>) -> Result<Transcript> {
        let wanted = self.from.unwrap_or(0)..=self.to.unwrap_or(u32::MAX);
        let (mut transcriber, mut turns, mut bytes) = (Transcriber::default(), BTreeMap::new(), 0);
        Fold::new(context.log(&self.subject)?, &context.settings.machine()).read_on(context.settings, &mut |step| {
            let (event, number) = (step.event, step.event.address.turn);
            let start_folder = step.reader.facts().start_folder.as_deref();
            if !wanted.contains(&number) {
                transcriber.skip(event, start_folder);
            } else if let Some(entry) = transcriber.entry(event, start_folder) {
                let turn = turns.entry(number).or_insert_with(|| TranscriptTurn { number, ..Default::default() });
                turn.digest = digest(turn.digest, &entry);
                if number >= self.entries_from.unwrap_or(0) {
                    bytes += size_on_a_page(&entry);
                    turn.entries.push(entry);
                }
            }
            event.turn <= *wanted.end() && bytes <= MAX_BYTES
        })?;
        if bytes > MAX_BYTES {
            let size = MAX_BYTES >> 20;
            let advice =
                format!("this transcript has over {size} MiB, too much for one page; use `agentgem show --full`");
            return Err(Refusal::BadRequest(advice).into());
        }
        Ok(Transcript { turns: turns.into_values().collect() })
    }
}

fn digest(so_far: u32, entry: &TranscriptEntry) -> u32 {
    let mut hasher = DefaultHasher::new();
    (so_far, entry).hash(&mut hasher);
    hasher.finish() as u32
}

/// At most, in HTML or in JSON.
fn size_on_a_page(TranscriptEntry { label, text, .. }: &TranscriptEntry) -> usize {
    const MARKUP_BYTES: usize = 200;
    let size = |byte: u8| if byte < b' ' || b"<>&\"\\".contains(&byte) { "&quot;".len() } else { 1 };
    MARKUP_BYTES + label.bytes().chain(text.bytes()).map(size).sum::<usize>()
}
