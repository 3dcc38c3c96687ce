//! The user's snooze and muted sessions.

use std::io;
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use transcript::Agent;

use crate::files::{self, Lock};

const FILE: &str = "silence.json";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Silence {
    pub snoozed_until: Option<Timestamp>,
    pub muted: Vec<Muted>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Muted {
    pub agent: Agent,
    pub session: String,
}

impl Silence {
    /// A file that cannot be read silences nothing: a nudge too many is the smaller harm.
    pub fn read(data_folder: &Path) -> Self {
        let content = files::read_if_present(&data_folder.join(FILE)).unwrap_or_default();
        serde_json::from_slice(&content).unwrap_or_default()
    }

    pub fn update(data_folder: &Path, change: impl FnOnce(&mut Self)) -> io::Result<()> {
        let path = data_folder.join(FILE);
        let _lock = Lock::wait(&path.with_extension("lock"))?;
        let mut silence = Self::read(data_folder);
        change(&mut silence);
        files::replace(&path, &serde_json::to_vec_pretty(&silence)?)
    }
}
