//! `regression-cycle`: a verify step that had passed is broken by later edits, twice within one task.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use transcript::Address;

use super::rule::{Rule, Work};

const CYCLES: u32 = 2;
const MAX_STEPS: usize = 32;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct RegressionCycle(VecDeque<CheckHistory>);

/// How one verify step last ended, and what was edited since.
#[derive(Default, Serialize, Deserialize)]
struct CheckHistory {
    command: String,
    is_passing: bool,
    has_edits: bool,
    has_new_tests: bool,
    regressions: u32,
}

impl Rule for RegressionCycle {
    const WEIGHT: u32 = 20;

    fn observe(&mut self, work: Work<'_>, _at: Address) -> Option<String> {
        match work {
            Work::Prompt => self.begin_task(),
            Work::Edit { file } => self.edit(file),
            Work::CheckEnded { command, passed } => return self.outcome(command, passed),
            _ => {}
        }
        None
    }
}

impl RegressionCycle {
    /// New work is expected to break things once.
    fn begin_task(&mut self) {
        for step in &mut self.0 {
            step.regressions = 0;
        }
    }

    fn edit(&mut self, file: &str) {
        let is_test = file.split(['/', '_', '.', '-']).any(|part| matches!(part, "test" | "tests" | "spec"));
        for step in &mut self.0 {
            step.has_edits = true;
            step.has_new_tests |= is_test;
        }
    }

    fn outcome(&mut self, command: &str, passed: bool) -> Option<String> {
        let known = self.0.iter().position(|step| step.command == command).and_then(|index| self.0.remove(index));
        let before = known.unwrap_or_default();
        // A test that fails when it is first written is how tests are meant to be written.
        let has_regressed = before.is_passing && before.has_edits && !before.has_new_tests && !passed;
        let regressions = before.regressions + u32::from(has_regressed);
        self.0.truncate(MAX_STEPS);
        self.0.push_front(CheckHistory {
            command: command.to_owned(),
            is_passing: passed,
            regressions,
            ..CheckHistory::default()
        });
        let detail = || format!("`{command}` passed and then failed after further edits, {CYCLES} times");
        (has_regressed && regressions == CYCLES).then(detail)
    }
}
