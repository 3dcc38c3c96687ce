//! Follows the records' parents. A rewind writes nothing: the next record just has an earlier parent.

use serde::{Deserialize, Serialize};

use super::record::Record;
use crate::dialect::Out;
use crate::hash;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Tree {
    /// Whether the last record had a parent. Programs that convert other logs may give none any.
    is_chained: bool,
}

impl Tree {
    /// Results of parallel calls point back too, so it is a fork only if a prompt is left behind.
    pub(super) fn follow(&mut self, record: &Record<'_>, out: &mut Out<'_, '_>) {
        let Some(uuid) = record.uuid.string().filter(|_| out.wants_everything()) else { return };
        let parent = record.parent_uuid.or(record.logical_parent_uuid).string().map(|parent| hash(&*parent));
        let kind = record.kind.word();
        let from = match parent {
            Some(parent) => out.seen.place_of(parent).or_else(|| out.seen.place_of(progress_key(parent))),
            None => (self.is_chained && kind == "user" && !record.is_compact_summary.is_true()).then_some(0),
        };
        self.is_chained = parent.is_some();
        out.take_place(if kind == "progress" { progress_key(hash(&*uuid)) } else { hash(&*uuid) });

        // Hooks' records and late results hang on whatever started them, and the conversation goes on without them.
        let is_conversation = kind == "user" && !record.tool_use_result.is_present()
            || kind == "assistant"
            || record.logical_parent_uuid.is_present();
        if let Some(from) = from.filter(|&from| is_conversation && out.facts.lineage.has_prompt_after(from)) {
            out.facts.lineage.fork(from);
        }
    }
}

/// Progress is read at one depth only, so it must not look like a record that has been seen.
fn progress_key(key: u64) -> u64 {
    key.rotate_left(7)
}
