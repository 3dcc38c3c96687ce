//! Whether the archive is on.

use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::record::{self, Unreadable};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Switch {
    /// `None` until the user has chosen.
    pub enabled: Option<bool>,
    /// Whether `usage` has said what is lost without it.
    pub was_offered: bool,
    pub dropped: Option<Dropped>,
    /// What a later release has added is written back as it was.
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

/// What a cap on the size has pushed out. Logs that are still there would otherwise be copied again and again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Dropped {
    pub through: Option<Timestamp>,
    /// Hashes of the sessions that were past the cap all by themselves.
    pub too_large: Vec<u64>,
    pub max_mb: u64,
}

impl Switch {
    pub(crate) fn path(data: &Path) -> PathBuf {
        data.join("archive.json")
    }

    pub(crate) fn try_read(data: &Path) -> Result<Self, Unreadable> {
        record::read(&Self::path(data))
    }

    /// While the file cannot be read nothing is copied, and `status` reports it.
    pub fn read(data: &Path) -> Self {
        Self::try_read(data).unwrap_or_default()
    }

    pub fn update(data: &Path, change: impl FnOnce(&mut Self)) -> io::Result<()> {
        record::update(&Self::path(data), change)
    }

    pub fn is_on(&self) -> bool {
        self.enabled == Some(true)
    }
}
