//! The lines of the ledger's files, which many processes append to.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::files::{self, Lock};
use crate::outputs::OutputId;

const VERSION: u32 = 1;

/// It has gptme's fields under gptme's names. A later entry with the same id takes its place.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LedgerEntry {
    pub ts: Timestamp,
    pub source: String,
    /// What the model would have received.
    pub original_tokens: u64,
    pub kept_tokens: u64,
    pub saved_tokens: u64,
    pub command_info: String,
    pub saved_path: String,
    pub id: OutputId,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
    /// Nothing showed that an agent had started the command.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub outside_agent: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Recall {
    pub(super) ts: Timestamp,
    pub(super) id: OutputId,
    pub(super) recalled_tokens: u64,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    v: u32,
    #[serde(flatten)]
    row: T,
}

pub(super) fn parse<T: DeserializeOwned>(line: &[u8]) -> Option<T> {
    let Versioned { v, row } = serde_json::from_str(&String::from_utf8_lossy(line)).ok()?;
    (v == VERSION).then_some(row)
}

pub(super) fn line_of(row: impl Serialize) -> io::Result<String> {
    Ok(serde_json::to_string(&Versioned { v: VERSION, row })?)
}

pub(super) fn append(path: &Path, row: impl Serialize) -> io::Result<()> {
    let _lock = lock(path)?;
    files::append_line(path, &line_of(row)?)
}

/// Whoever appends to the file or replaces it holds this. The file may have been replaced during the wait.
pub(super) fn lock(path: &Path) -> io::Result<Lock> {
    loop {
        let lock = Lock::wait(path)?;
        if lock.is_in_place() {
            return Ok(lock);
        }
    }
}

/// `None` if there is no such file.
pub(super) fn open(path: &Path) -> io::Result<Option<BufReader<File>>> {
    match files::open_regular(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        file => Ok(Some(BufReader::new(file?))),
    }
}

/// Visits the lines that are not blank, each with its line break.
pub(super) fn each_line(lines: Option<impl BufRead>, mut visit: impl FnMut(&[u8])) -> io::Result<()> {
    let (Some(mut lines), mut line) = (lines, Vec::new()) else { return Ok(()) };
    while lines.read_until(b'\n', &mut line)? > 0 {
        if !line.trim_ascii().is_empty() {
            visit(&line);
        }
        line.clear();
    }
    Ok(())
}
