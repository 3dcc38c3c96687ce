//! For the agents that go back by a number of steps, and whose records have no ids.

use serde::{Deserialize, Serialize};

use crate::dialect::Out;
use crate::{Place, hash};

const MAX_STEPS: usize = 128;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Steps {
    /// For each step that still stands, the place before it.
    before: Vec<Place>,
}

impl Steps {
    /// The current record begins a step.
    pub(crate) fn take(&mut self, out: &mut Out<'_, '_>) {
        if out.wants_everything() {
            if self.before.len() == MAX_STEPS {
                self.before.remove(0);
            }
            self.before.push(out.facts.lineage.place());
            take_new_place(out);
        }
    }

    pub(crate) fn go_back(&mut self, count: usize, out: &mut Out<'_, '_>) {
        let kept = self.before.len().saturating_sub(count);
        if let Some(from) = self.before.drain(kept..).next() {
            take_new_place(out);
            out.facts.lineage.fork(from);
        }
    }
}

fn take_new_place(out: &mut Out<'_, '_>) {
    out.take_place(hash(format!("after place {}", out.seen.last_place())));
}
