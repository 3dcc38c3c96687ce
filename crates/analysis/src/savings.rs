//! The tokens that were kept out of a context by shortening tool output.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use transcript::{Event, Kind, Shortening, Text, hash};
use ts_rs::TS;

/// The ids in the guard's notes that a log holds, each with the bytes of the text around it.
pub type Notes = BTreeMap<String, u64>;

/// One shortened output. A later one with the same key takes its place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Save {
    /// The same in every log that holds a copy.
    pub key: u64,
    pub at: Option<Timestamp>,
    pub source: String,
    pub tokens: u64,
    /// Whether `tokens` comes from a size in bytes, and not from an agent's own count.
    pub estimated: bool,
}

impl Save {
    /// We claim nothing for an edit that saved nothing. A ledger's row counts as its writer would count it.
    pub fn counts(&self) -> bool {
        self.tokens > 0 || !self.estimated
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Savings {
    pub saved_tokens: u64,
    pub count: u64,
    pub largest: u64,
    pub estimated: bool,
    pub by_source: BTreeMap<String, SourceSavings>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct SourceSavings {
    pub saved_tokens: u64,
    pub count: u64,
    pub estimated: bool,
}

impl Savings {
    pub fn of(saves: impl IntoIterator<Item = Save>) -> Self {
        let distinct: BTreeMap<u64, Save> = saves.into_iter().map(|save| (save.key, save)).collect();
        let mut savings = Self::default();
        distinct.into_values().filter(Save::counts).for_each(|save| savings.add_one(save));
        savings
    }

    fn add_one(&mut self, Save { source, tokens, estimated, .. }: Save) {
        self.add(source, SourceSavings { saved_tokens: tokens, count: 1, estimated }, tokens);
    }

    pub fn add(&mut self, source: String, more: SourceSavings, largest: u64) {
        let own = self.by_source.entry(source).or_default();
        own.saved_tokens += more.saved_tokens;
        own.count += more.count;
        own.estimated |= more.estimated;
        self.saved_tokens += more.saved_tokens;
        self.count += more.count;
        self.estimated |= more.estimated;
        self.largest = self.largest.max(largest);
    }
}

/// What one or more logs say of savings. The guard's own ledger has the rest.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LoggedSavings {
    pub savings: Savings,
    pub notes: Notes,
    pub compaction_freed: u64,
    pub skipped_ledger_rows: u64,
}

/// The rows of a ledger that an agent keeps beside a log.
#[derive(Default)]
pub struct AgentLedger {
    pub saves: Vec<Save>,
    pub skipped_rows: u64,
}

/// Finds the savings that a log itself records.
#[derive(Default, Serialize, Deserialize)]
pub struct SaveFinder {
    /// Each entry that an edit could still shorten.
    entries: BTreeMap<u64, EditableEntry>,
    saves: BTreeMap<u64, Save>,
    last_tokens: u64,
    is_compacted: bool,
    /// What compactions took out of the context. It is shown beside the savings, never in them.
    pub compaction_freed: u64,
    /// What these saved is in our own ledger.
    pub notes: Notes,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct EditableEntry {
    /// The key that its save would have.
    key: u64,
    bytes: u64,
}

impl SaveFinder {
    pub fn logged(&self, ledger: &AgentLedger) -> LoggedSavings {
        LoggedSavings {
            savings: Savings::of(ledger.saves.iter().chain(self.saves.values()).cloned()),
            notes: self.notes.clone(),
            compaction_freed: self.compaction_freed,
            skipped_ledger_rows: ledger.skipped_rows,
        }
    }

    /// Returns whether `text` holds a note of the guard's.
    fn find_notes(&mut self, text: &Text<'_>) -> bool {
        let text = text.decode();
        let ids: Vec<_> = guard::noted_ids(&text).collect();
        for &id in &ids {
            let size = self.notes.entry(id.to_owned()).or_default();
            *size = (text.len() as u64).max(*size);
        }
        !ids.is_empty()
    }

    /// `edits_save` is whether the agent's edits of earlier entries are made to save room, and so count.
    pub fn observe(&mut self, event: &Event<'_>, edits_save: bool) -> Option<Save> {
        let save = self.find(event, edits_save)?;
        self.saves.insert(save.key, save.clone());
        Some(save)
    }

    fn find(&mut self, event: &Event<'_>, edits_save: bool) -> Option<Save> {
        let key = || hash(format!("{:?} {}", event.at, event.handle));
        let save = |key, Shortening { source, saved_tokens }| Save {
            key,
            at: event.at,
            source,
            tokens: saved_tokens,
            estimated: true,
        };
        let size = match &event.kind {
            Kind::Prompt { text, .. } | Kind::Text { text } | Kind::Thinking { text, .. } => text.size(),
            Kind::Injection(injection) => injection.text.size(),
            Kind::ToolCall(call) => call.input.size(),
            Kind::ToolResult(result) => result.text.size(),
            _ => 0,
        };
        if edits_save && event.handle != 0 && size > 0 {
            let entry = self.entries.entry(event.handle).or_insert_with(|| EditableEntry { key: key(), bytes: 0 });
            entry.bytes += size as u64;
        }
        match &event.kind {
            Kind::ToolResult(result) => {
                self.find_notes(&result.text);
                let shortening = result.shortened.clone()?;
                Some(save(!key() ^ hash(&*result.call_id), shortening))
            }
            Kind::Replaced { target, replacement } => {
                let is_ours = replacement.as_ref().is_some_and(|text| self.find_notes(text));
                let &EditableEntry { key, bytes: original } = self.entries.get(target)?;
                let kept = if is_ours { original } else { replacement.as_ref().map_or(0, |text| text.size() as u64) };
                Some(save(
                    key,
                    Shortening {
                        source: "context_edit".into(),
                        saved_tokens: original.saturating_sub(kept) / transcript::BYTES_PER_TOKEN,
                    },
                ))
            }
            Kind::Compaction { .. } => {
                self.is_compacted = true;
                None
            }
            Kind::Measured { tokens } => {
                self.last_tokens = *tokens;
                None
            }
            Kind::Reply(reply) => {
                if self.is_compacted {
                    self.compaction_freed += self.last_tokens.saturating_sub(reply.tokens);
                }
                self.is_compacted = false;
                self.last_tokens = reply.tokens;
                None
            }
            _ => None,
        }
    }
}
