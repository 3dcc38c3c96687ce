//! `retry-storm`: the same call with the same arguments, again and again.

use serde::{Deserialize, Serialize};
use transcript::{Action, Address, Call, Facts, hash};

use super::rule::{Rule, Work};
use crate::checks;

const STORM: u32 = 3;
/// A command with one of these in it waits for something, and is meant to be repeated.
const WAITING: [&str; 6] = ["sleep ", "gh pr checks", "gh run ", "tail ", "capture-pane", " logs"];

#[derive(Default, Serialize, Deserialize)]
pub(super) struct RetryStorm {
    last_call: u64,
    count: u32,
}

impl Rule for RetryStorm {
    const WEIGHT: u32 = 20;

    fn observe(&mut self, work: Work<'_>, _at: Address) -> Option<String> {
        match work {
            Work::Prompt => *self = Self::default(),
            Work::Call { call, facts } => return self.count_call(call, facts),
            _ => {}
        }
        None
    }
}

impl RetryStorm {
    fn count_call(&mut self, call: &Call<'_>, facts: &Facts) -> Option<String> {
        let fingerprint = hash(&*call.tool) ^ hash(&*call.input.decode());
        if fingerprint != self.last_call {
            *self = Self { last_call: fingerprint, count: 0 };
        }
        self.count += 1;
        (self.count == STORM && !is_polling(call))
            .then(|| format!("`{}` was called {STORM} times in a row", call.label(facts.start_folder.as_deref())))
    }
}

fn is_polling(call: &Call<'_>) -> bool {
    match &call.action {
        Action::Poll | Action::Delegate { .. } => true,
        Action::Read { path, .. } => path.ends_with(".output") || path.ends_with(".log"),
        Action::Shell { command, .. } => {
            checks::step(call).is_none() && WAITING.iter().any(|word| command.decode().contains(word))
        }
        _ => false,
    }
}
