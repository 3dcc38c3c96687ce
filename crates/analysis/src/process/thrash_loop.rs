//! `thrash-loop`: round after round of editing one file and failing the same verify step.

use serde::{Deserialize, Serialize};
use transcript::Address;

use super::rule::{Rule, Work};

const ROUNDS: u32 = 4;
const MAX_FILES: usize = 16;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct ThrashLoop {
    step: String,
    rounds: u32,
    /// The files that every round so far has edited.
    suspects: Vec<String>,
    edited: Vec<String>,
}

impl Rule for ThrashLoop {
    const WEIGHT: u32 = 20;

    fn observe(&mut self, work: Work<'_>, _at: Address) -> Option<String> {
        match work {
            Work::Edit { file } => self.edit(file),
            Work::CheckEnded { command, passed } => return self.outcome(command, passed),
            _ => {}
        }
        None
    }
}

impl ThrashLoop {
    fn edit(&mut self, file: &str) {
        if self.edited.len() < MAX_FILES && !self.edited.iter().any(|known| known == file) {
            self.edited.push(file.to_owned());
        }
    }

    fn outcome(&mut self, step: &str, passed: bool) -> Option<String> {
        if passed && step == self.step {
            *self = Self::default();
        }
        if passed || self.edited.is_empty() {
            return None;
        }
        let edited = std::mem::take(&mut self.edited);
        self.suspects.retain(|file| step == self.step && edited.contains(file));
        if self.suspects.is_empty() {
            *self = Self { step: step.to_owned(), suspects: edited, ..Self::default() };
        }
        self.rounds += 1;
        let detail = || format!("{} was edited and `{step}` failed, {ROUNDS} times in a row", self.suspects[0]);
        (self.rounds == ROUNDS).then(detail)
    }
}
