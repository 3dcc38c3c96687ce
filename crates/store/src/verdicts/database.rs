//! The layout of the verdict cache in sled.

use std::path::Path;

use sled::{Batch, Db};

use crate::state::{ColumnTail, FoldState};

/// sled leaks a file for every rewrite of a value much larger than this.
const LARGEST_VALUE: usize = 48 << 10;
const FINGERPRINT: &[u8] = b"fingerprint";
/// Summaries have a prefix of their own, since sled keeps in memory every page that a scan passes.
const SUMMARY: u8 = b's';
const STATE: u8 = b't';

/// What is saved of one log, in one batch.
pub struct SavedLog {
    pub key: u64,
    pub summary: Vec<u8>,
    pub state: Option<(Vec<u8>, Vec<ColumnTail>)>,
}

/// Each log's key, with its summary.
pub type Summaries = Vec<(u64, Vec<u8>)>;

pub(super) struct Database(Db);

fn prefix(kind: u8, log: u64) -> Vec<u8> {
    [&[kind][..], &log.to_be_bytes()].concat()
}

/// Part 0 is the state's bytes, and the columns follow.
fn chunk_key(log: u64, part: usize, chunk: usize) -> Vec<u8> {
    [&prefix(STATE, log)[..], &[part as u8], &(chunk as u32).to_be_bytes()].concat()
}

impl Database {
    pub(super) fn open(folder: &Path) -> sled::Result<Self> {
        // sled's own flusher syncs twice a second even with nothing to write.
        sled::Config::new().path(folder).cache_capacity(8 << 20).flush_every_ms(None).open().map(Self)
    }

    /// `None` for a database that is new.
    pub(super) fn fingerprint(&self) -> sled::Result<Option<u64>> {
        Ok(self.0.get(FINGERPRINT)?.and_then(|bytes| Some(u64::from_be_bytes(bytes.as_ref().try_into().ok()?))))
    }

    pub(super) fn set_fingerprint(&self, fingerprint: u64) -> sled::Result<()> {
        self.0.insert(FINGERPRINT, &fingerprint.to_be_bytes()).map(drop)
    }

    pub(super) fn summaries(&self) -> sled::Result<Summaries> {
        let log = |key: &[u8]| key.last_chunk().map_or(0, |&bytes| u64::from_be_bytes(bytes));
        self.0.scan_prefix([SUMMARY]).map(|row| row.map(|(key, summary)| (log(&key), summary.to_vec()))).collect()
    }

    pub(super) fn save(&self, save: &SavedLog) -> sled::Result<()> {
        let Some((bytes, columns)) = &save.state else {
            // sled writes to the disk before and after each batch, however small.
            return self.0.insert(prefix(SUMMARY, save.key), save.summary.as_slice()).map(drop);
        };
        let mut batch = Batch::default();
        batch.insert(prefix(SUMMARY, save.key), save.summary.as_slice());
        self.replace_from(&mut batch, save.key, 0, 0, bytes.chunks(LARGEST_VALUE).map(<[u8]>::to_vec))?;
        for (index, column) in columns.iter().enumerate() {
            self.replace_from(&mut batch, save.key, index + 1, column.first_chunk, column.chunks())?;
        }
        self.0.apply_batch(batch)
    }

    fn replace_from(
        &self,
        batch: &mut Batch,
        log: u64,
        part: usize,
        first: usize,
        chunks: impl Iterator<Item = Vec<u8>>,
    ) -> sled::Result<()> {
        for key in self.0.range(chunk_key(log, part, first)..chunk_key(log, part + 1, 0)).keys() {
            batch.remove(key?);
        }
        chunks.zip(first..).for_each(|(chunk, number)| batch.insert(chunk_key(log, part, number), chunk));
        Ok(())
    }

    pub(super) fn load(&self, log: u64) -> sled::Result<Option<FoldState>> {
        let mut parts: Vec<Vec<u8>> = Vec::new();
        let prefix = prefix(STATE, log);
        for entry in self.0.scan_prefix(&prefix) {
            let (key, chunk) = entry?;
            let part = usize::from(key[prefix.len()]);
            parts.resize(parts.len().max(part + 1), Vec::new());
            parts[part].extend_from_slice(&chunk);
        }
        Ok(FoldState::from_parts(parts))
    }

    pub(super) fn remove(&self, log: u64) -> sled::Result<()> {
        let mut batch = Batch::default();
        batch.remove(prefix(SUMMARY, log));
        for key in self.0.scan_prefix(prefix(STATE, log)).keys() {
            batch.remove(key?);
        }
        self.0.apply_batch(batch)
    }

    pub(super) fn flush(&self) -> sled::Result<()> {
        self.0.flush().map(drop)
    }
}
