//! The user's snooze and muted sessions.

use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use transcript::Agent;

use crate::record::{self, Unreadable};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Silence {
    pub snoozed_until: Option<Timestamp>,
    /// The first release noted no start.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snoozed_at: Option<Timestamp>,
    pub muted: Vec<Muted>,
    /// What a later release has added is written back as it was.
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Muted {
    pub agent: Agent,
    pub session: String,
}

impl Silence {
    pub(crate) fn path(data_folder: &Path) -> PathBuf {
        data_folder.join("silence.json")
    }

    pub fn try_read(data_folder: &Path) -> Result<Self, Unreadable> {
        record::read(&Self::path(data_folder))
    }

    /// A file that cannot be read silences nothing: a nudge too many is the smaller harm. `status` reports it.
    pub fn read(data_folder: &Path) -> Self {
        Self::try_read(data_folder).unwrap_or_default()
    }

    pub fn update(data_folder: &Path, change: impl FnOnce(&mut Self)) -> io::Result<()> {
        record::update(&Self::path(data_folder), change)
    }
}
