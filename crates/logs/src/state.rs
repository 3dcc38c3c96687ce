//! Whether a session works, waits or has ended, as users see it.

use std::fmt;

use serde::{Deserialize, Serialize};
use transcript::Activity;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum SessionState {
    Working,
    Waiting,
    Ended,
}

/// The later ones hold up work that is under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum WaitingFor {
    Prompt,
    Answer,
    Permission,
}

pub(crate) fn of(activity: Activity) -> (SessionState, Option<WaitingFor>) {
    match activity {
        Activity::Working => (SessionState::Working, None),
        Activity::AwaitsPrompt => (SessionState::Waiting, Some(WaitingFor::Prompt)),
        Activity::AwaitsAnswer => (SessionState::Waiting, Some(WaitingFor::Answer)),
        Activity::AwaitsPermission => (SessionState::Waiting, Some(WaitingFor::Permission)),
        Activity::Ended => (SessionState::Ended, None),
    }
}

impl fmt::Display for SessionState {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

impl fmt::Display for WaitingFor {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}
