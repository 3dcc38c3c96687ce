//! What the file of a process detector has to provide, and what it is shown.

use serde::Serialize;
use serde::de::DeserializeOwned;
use transcript::{Address, Call, Facts};

/// One step of the work.
#[derive(Clone, Copy)]
pub(super) enum Work<'a> {
    /// A person has spoken, which begins a task.
    Prompt,
    /// Any call. Its edits, and the start of its verify step, follow it.
    Call {
        call: &'a Call<'a>,
        facts: &'a Facts,
    },
    /// `file` is relative to the project, if it lies in it.
    Edit {
        file: &'a str,
    },
    CheckStarted,
    CheckEnded {
        command: &'a str,
        passed: bool,
    },
}

/// One detector's rule and words. The type's name is its id: `RetryStorm` is `retry-storm`.
///
/// A value is what it has gathered in the session. It is stored with the session, so its size must be bounded.
pub(super) trait Rule: Default + Serialize + DeserializeOwned {
    /// The points that each finding takes off the score.
    const WEIGHT: u32;

    /// Returns the detail of a finding at this entry.
    fn observe(&mut self, work: Work<'_>, at: Address) -> Option<String>;

    /// The entry and the detail of a finding that stands only if the session ends here.
    fn at_end(&self) -> Option<(Address, String)> {
        None
    }
}
