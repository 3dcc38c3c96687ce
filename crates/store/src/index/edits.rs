//! What a stretch of a log does to its facts, added up in memory so that each row is written at most once.

use std::collections::BTreeMap;

use super::rows::{Fact, Target};

#[derive(Default)]
pub struct FactEdits(pub(super) BTreeMap<u64, FactEdit>);

/// Its parts are applied in this order.
#[derive(Default)]
pub(super) struct FactEdit {
    pub(super) removes: bool,
    pub(super) fact: Option<Fact>,
    pub(super) target: Option<Target>,
}

impl FactEdits {
    /// Of a fact that is given again, the fullest counts stay. All else is as it was first given.
    pub fn put(&mut self, fact: Fact) {
        match &mut self.0.entry(fact.key).or_default().fact {
            Some(known) if fact.usage.output < known.usage.output => {}
            Some(known) => {
                known.usage = fact.usage;
                known.cost = fact.cost;
                known.is_undercounted = fact.is_undercounted;
            }
            empty => *empty = Some(fact),
        }
    }

    /// Gives a request the target of its first call, unless it has one.
    pub fn set_target(&mut self, key: u64, target: Target) {
        self.0.entry(key).or_default().target.get_or_insert(target);
    }

    pub fn remove(&mut self, key: u64) {
        self.0.insert(key, FactEdit { removes: true, ..FactEdit::default() });
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }
}
