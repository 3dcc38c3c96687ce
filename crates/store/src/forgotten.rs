//! The logs that `forget` has taken out, which are not read again. It holds only hashes of them.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files;

const FORMAT: u32 = 1;

/// A log is known by its name together with its file or its start, since a name alone may be given to a new session.
/// An entry with neither stands for a session's id.
#[derive(Serialize, Deserialize)]
pub struct ForgottenLog {
    format: u32,
    pub name: u64,
    pub file: Option<u64>,
    pub start: Option<u64>,
}

impl ForgottenLog {
    pub fn new(name: u64, file: Option<u64>, start: Option<u64>) -> Self {
        Self { format: FORMAT, name, file, start }
    }
}

pub struct ForgottenList {
    path: PathBuf,
}

impl ForgottenList {
    pub fn in_folder(data: &Path) -> Self {
        Self { path: data.join("forgotten.jsonl") }
    }

    /// Changes whenever the list does, and costs no read.
    pub fn version(&self) -> u64 {
        let version = |found: std::fs::Metadata| format!("{} {} {}", found.len(), found.mtime(), found.mtime_nsec());
        self.path.metadata().map(version).map_or(0, transcript::hash)
    }

    /// Torn lines are passed over.
    pub fn read(&self) -> io::Result<Vec<ForgottenLog>> {
        let content = files::read_if_present(&self.path)?;
        Ok(transcript::decode(&content).lines().filter_map(|line| serde_json::from_str(line).ok()).collect())
    }

    pub fn add(&self, logs: &[ForgottenLog]) -> io::Result<()> {
        let lines: Vec<String> = logs.iter().map(serde_json::to_string).collect::<Result<_, _>>()?;
        files::append_line(&self.path, &lines.join("\n"))
    }
}
