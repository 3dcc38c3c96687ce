//! Reads the rows that a session has gained, and notices when those before them have changed.

use rusqlite::types::ValueRef;
use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};
use transcript::{Database, Tables, hash};

use super::roster::Entry;
use crate::{Bookmark, Position, Stamp};

/// How far a session has been read.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Progress {
    /// The header is the first.
    records: u64,
    header: u64,
    /// Of all rows that were read.
    digest: u64,
    /// Whether the row after them was open.
    was_open: bool,
}

impl Progress {
    pub(super) fn at(position: &Position) -> Self {
        postcard::from_bytes(&position.state).unwrap_or_default()
    }

    pub(super) fn before(Bookmark(records): Bookmark) -> Self {
        Self { records, ..Self::default() }
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).unwrap_or_default()
    }
}

/// One session, in one transaction.
pub(super) struct Session<'a> {
    connection: &'a Connection,
    tables: &'a Tables,
    id: &'a str,
    pub(super) stamp: Stamp,
}

pub(super) enum Line<'a> {
    Done(Bookmark, &'a [u8]),
    Open(Bookmark, &'a [u8]),
}

fn bytes<'r>(row: &'r Row<'_>, column: usize) -> &'r [u8] {
    match row.get_ref(column) {
        Ok(ValueRef::Text(bytes) | ValueRef::Blob(bytes)) => bytes,
        _ => &[],
    }
}

fn add_to_digest(so_far: u64, row: &Row<'_>) -> u64 {
    hash([so_far.to_le_bytes(), hash(bytes(row, 0)).to_le_bytes()].as_flattened())
}

fn is_done(row: &Row<'_>) -> bool {
    row.get(1).unwrap_or(true)
}

impl<'a> Session<'a> {
    pub(super) fn find(connection: &'a Connection, database: &'a Database, id: &'a str) -> rusqlite::Result<Self> {
        let entry = Entry::find(connection, database, id)?.ok_or(rusqlite::Error::QueryReturnedNoRows)?;
        Ok(Self { connection, tables: &database.generations[entry.generation], id, stamp: entry.stamp() })
    }

    fn header(&self) -> rusqlite::Result<Vec<u8>> {
        self.connection.query_row(self.tables.header, [self.id], |row| Ok(bytes(row, 0).to_vec()))
    }

    /// Hands `take` the rows after the first `skipped`, until it returns `false`.
    fn each_row(&self, skipped: u64, with_lines: bool, mut take: impl FnMut(&Row<'_>) -> bool) -> rusqlite::Result<()> {
        let mut statement = self.connection.prepare_cached(self.tables.rows)?;
        let mut rows = statement.query(params![self.id, skipped, with_lines])?;
        while rows.next()?.is_some_and(&mut take) {}
        Ok(())
    }

    /// Whether it still begins with all that was read.
    pub(super) fn continues(&self, progress: &Progress) -> rusqlite::Result<bool> {
        let Some(count) = progress.records.checked_sub(1) else { return Ok(true) };
        if hash(self.header()?) != progress.header {
            return Ok(false);
        }
        if progress.was_open {
            let mut next = None;
            self.each_row(count, false, |row| next.replace(is_done(row)).is_some())?;
            // A row that is being written changes many times a second, so the rows before it are compared once it is done.
            if next != Some(true) {
                return Ok(next.is_some());
            }
        }
        let (mut digest, mut left) = (0, count);
        self.each_row(0, false, |row| {
            let counts = left > 0 && is_done(row);
            if counts {
                (digest, left) = (add_to_digest(digest, row), left - 1);
            }
            counts
        })?;
        Ok(digest == progress.digest && left == 0)
    }

    /// Hands `take` each line after `progress`, until it returns `false` or a row is open. Returns whether it got to the end.
    pub(super) fn read(
        &self,
        progress: &mut Progress,
        take: &mut dyn FnMut(Line<'_>) -> bool,
    ) -> rusqlite::Result<bool> {
        let mut wants_more = true;
        if progress.records == 0 {
            let header = self.header()?;
            (progress.records, progress.header) = (1, hash(&header));
            wants_more = take(Line::Done(Bookmark(0), &header));
        }
        progress.was_open = false;
        if wants_more {
            self.each_row(progress.records - 1, true, |row| {
                let bookmark = Bookmark(progress.records);
                if !is_done(row) {
                    progress.was_open = true;
                    take(Line::Open(bookmark, bytes(row, 2)));
                    return false;
                }
                (progress.records, progress.digest) = (progress.records + 1, add_to_digest(progress.digest, row));
                wants_more = take(Line::Done(bookmark, bytes(row, 2)));
                wants_more
            })?;
        }
        Ok(wants_more)
    }
}
