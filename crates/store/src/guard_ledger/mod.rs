//! Our own ledger: a line for each output that the guard shortened, and beside it the recalls.

mod forget;
mod rows;
mod shrink;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead};
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use serde::de::DeserializeOwned;

pub use self::rows::LedgerEntry;
use self::rows::Recall;
use crate::files::Lock;
use crate::outputs::OutputId;

/// The entries that stand, with what was recalled taken off their `saved_tokens`.
#[derive(Debug, Default)]
pub struct Balance {
    pub entries: BTreeMap<OutputId, LedgerEntry>,
    pub malformed: u64,
}

#[derive(Clone, Debug)]
pub struct GuardLedger {
    entries: PathBuf,
    /// The older entries, compressed.
    archive: PathBuf,
    recalls: PathBuf,
}

impl GuardLedger {
    pub fn in_folder(data: &Path) -> Self {
        Self {
            entries: data.join("ledger.jsonl"),
            archive: data.join("ledger-older.jsonl.zst"),
            recalls: data.join("recalls.jsonl"),
        }
    }

    pub fn add(&self, entry: &LedgerEntry) -> io::Result<()> {
        rows::append(&self.entries, entry)
    }

    pub fn add_recall(&self, id: OutputId, recalled_tokens: u64) -> io::Result<()> {
        rows::append(&self.recalls, Recall { ts: Timestamp::now(), id, recalled_tokens })
    }

    /// Does nothing while the ledger is small, or another process is at it. Others can add to it meanwhile.
    pub fn shrink(&self) -> io::Result<()> {
        if self.entries.metadata()?.len() >= shrink::LARGEST_LEDGER
            && let Some(_lock) = Lock::take(&self.entries.with_extension("lock"), Duration::ZERO)?
        {
            shrink::merge_recalls(&self.recalls)?;
            shrink::archive_entries(&self.entries, &self.archive)?;
        }
        Ok(())
    }

    /// Of the entries with the `wanted` ids, or else of all.
    pub fn balance(&self, wanted: Option<&BTreeSet<OutputId>>) -> io::Result<Balance> {
        let (mut entries, mut malformed) = (BTreeMap::new(), 0);
        // Entries move from the ledger to the archive, so in this order none is missed.
        malformed += read(rows::open(&self.entries)?, wanted, |entry| insert(&mut entries, entry))?;
        if wanted.is_none_or(|ids| ids.len() > entries.len()) {
            let newer = std::mem::take(&mut entries);
            let archive = shrink::open_archive(&self.archive);
            let skipped = archive.and_then(|lines| read(lines, wanted, |entry| insert(&mut entries, entry)));
            malformed += skipped.unwrap_or_else(|error| {
                tracing::warn!("older savings are missing, as {} cannot be read: {error}", self.archive.display());
                1
            });
            entries.extend(newer);
        }
        malformed += read(rows::open(&self.recalls)?, wanted, |recall: Recall| {
            if let Some(entry) = entries.get_mut(&recall.id) {
                entry.saved_tokens = entry.saved_tokens.saturating_sub(recall.recalled_tokens);
            }
        })?;
        Ok(Balance { entries, malformed })
    }
}

/// No total needs the long texts, which would be most of the memory.
fn insert(entries: &mut BTreeMap<OutputId, LedgerEntry>, entry: LedgerEntry) {
    entries.insert(entry.id, LedgerEntry { command_info: String::new(), saved_path: String::new(), ..entry });
}

/// Returns how many lines could not be read.
fn read<T: DeserializeOwned>(
    lines: Option<impl BufRead>,
    wanted: Option<&BTreeSet<OutputId>>,
    mut visit: impl FnMut(T),
) -> io::Result<u64> {
    let mut malformed = 0;
    rows::each_line(lines, |line| {
        // A status line wants a few rows of many, and finding an id is far quicker than parsing its row.
        if wanted.is_none_or(|ids| id_in(line).is_none_or(|id| ids.contains(&id))) {
            match rows::parse(line) {
                Some(row) => visit(row),
                None => malformed += 1,
            }
        }
    })?;
    Ok(malformed)
}

fn id_in(line: &[u8]) -> Option<OutputId> {
    let (_, rest) = str::from_utf8(line).ok()?.rsplit_once(r#""id":"#)?;
    OutputId::parse(rest.split('"').nth(1)?)
}
