//! Changes to the index, all of one transaction. None touches a row that is as it should be.

use std::collections::HashMap;

use rusqlite::{CachedStatement, OptionalExtension, Params, Result, Transaction, params};

use super::rows::{Fact, IndexedLog, QUARTER_SECONDS, Target};
use crate::state::{ColumnTail, FoldState};

/// The fold's own bytes are part 0, and its columns follow the caller's extra part.
const EXTRA_PART: usize = 1;
const FACT_VALUES: &str = "?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16";

pub struct Writer<'a> {
    transaction: Transaction<'a>,
    /// For each log whose sums are out of date, the earliest time at which they are.
    stale: HashMap<i64, i64>,
}

/// What there is to go on from in a large log.
pub struct Checkpoint {
    pub fold: FoldState,
    pub extra: Vec<u8>,
    /// Where the last read ended, which may be some way past the rest.
    pub position: Vec<u8>,
}

pub(super) fn sums_of(condition: &str) -> String {
    format!(
        "SELECT log, kind, at / {QUARTER_SECONDS} AS quarter, name, tool, skill, server, count(*), sum(input), sum(output), \
         sum(cache_write), sum(cache_read), sum(cost), max(input), max(is_undercounted) FROM counted \
         WHERE {condition} GROUP BY 1, 2, 3, 4, 5, 6, 7"
    )
}

/// In the order of the table's columns.
fn row_of(log: u64, fact: &Fact) -> impl Params {
    let Fact { key, kind, at, origin, name, target, usage, cost, is_undercounted, bookmark } = fact;
    (
        log as i64,
        *key as i64,
        *kind as u8,
        at.as_second().max(0),
        *origin as u8,
        name,
        &target.tool,
        &target.skill,
        &target.server,
        usage.input,
        usage.output,
        usage.cache_write,
        usage.cache_read,
        cost,
        is_undercounted,
        bookmark,
    )
}

impl<'a> Writer<'a> {
    pub(super) fn new(transaction: Transaction<'a>) -> Self {
        Self { transaction, stale: HashMap::new() }
    }

    pub(super) fn prepare(&self, sql: &str) -> Result<CachedStatement<'_>> {
        self.transaction.prepare_cached(sql)
    }

    pub(super) fn run(&self, sql: &str, parameters: impl Params) -> Result<()> {
        self.prepare(sql)?.execute(parameters).map(drop)
    }

    pub fn checkpoint(&self, log: u64) -> Result<Option<Checkpoint>> {
        let mut position = self.prepare("SELECT position FROM reads WHERE log = ? AND position NOT NULL")?;
        let Some(position) = position.query_row([log as i64], |row| row.get(0)).optional()? else { return Ok(None) };
        let mut parts: Vec<Vec<u8>> = Vec::new();
        let mut statement = self.prepare("SELECT part, bytes FROM state WHERE log = ? ORDER BY part, chunk")?;
        for row in statement.query_map([log as i64], |row| Ok((row.get::<_, u8>(0)?, row.get::<_, Vec<u8>>(1)?)))? {
            let (part, bytes) = row?;
            parts.resize(usize::from(part) + 1, Vec::new());
            parts[usize::from(part)].extend(bytes);
        }
        let extra = (parts.len() > EXTRA_PART).then(|| parts.remove(EXTRA_PART));
        Ok(FoldState::from_parts(parts).zip(extra).map(|(fold, extra)| Checkpoint { fold, extra, position }))
    }

    pub fn save_state(&self, log: u64, bytes: &[u8], columns: &[ColumnTail], extra: &[u8]) -> Result<()> {
        let put = |part: usize, chunk: usize, bytes: &[u8]| {
            let sql = "INSERT INTO state VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET bytes = ?4 WHERE bytes <> ?4";
            self.run(sql, params![log as i64, part, chunk, bytes])
        };
        put(0, 0, bytes)?;
        put(EXTRA_PART, 0, extra)?;
        for (column, part) in columns.iter().zip(EXTRA_PART + 1..) {
            let mut next = column.first_chunk;
            for bytes in column.chunks() {
                put(part, next, &bytes)?;
                next += 1;
            }
            self.run("DELETE FROM state WHERE log = ? AND part = ? AND chunk >= ?", params![log as i64, part, next])?;
        }
        Ok(())
    }

    /// With no `position`, the log has no state to go on from.
    pub fn note_read(&self, log: u64, signature: u64, position: Option<&[u8]>) -> Result<()> {
        if position.is_none() {
            self.run("DELETE FROM state WHERE log = ?", [log as i64])?;
        }
        self.run(
            "INSERT INTO reads VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET (signature, position) = (?2, ?3)",
            params![log as i64, signature as i64, position],
        )
    }

    pub fn put_log(&mut self, log: &IndexedLog) -> Result<()> {
        let IndexedLog { id, path, agent, own_id, session, project, digest } = log;
        let (id, path) = (*id as i64, path.as_os_str().as_encoded_bytes());
        // Among equal copies of a fact, the session and the path decide which counts.
        self.mark_stale(
            "SELECT key FROM logs JOIN facts ON log = id WHERE id = ? AND (path, session) <> (?, ?)",
            params![id, path, session],
        )?;
        self.run(
            "INSERT INTO logs VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE \
             SET (path, agent, own_id, session, project, digest) = (?2, ?3, ?4, ?5, ?6, ?7) \
             WHERE (path, agent, own_id, session, project, digest) IS NOT (?2, ?3, ?4, ?5, ?6, ?7)",
            params![id, path, agent.name(), own_id, session, project, digest],
        )
    }

    /// Marks the sums of every log that has a fact with a key that `keys` selects.
    fn mark_stale(&mut self, keys: &str, parameters: impl Params) -> Result<()> {
        let mut statement =
            self.transaction.prepare_cached(&format!("SELECT log, at FROM facts WHERE key IN ({keys})"))?;
        for row in statement.query_map(parameters, |row| Ok((row.get(0)?, row.get(1)?)))? {
            let (log, at): (i64, i64) = row?;
            self.stale.entry(log).and_modify(|earliest| *earliest = at.min(*earliest)).or_insert(at);
        }
        Ok(())
    }

    /// Runs a statement about the fact with `key`, and marks the sums if it changed anything.
    fn change_fact(&mut self, key: u64, sql: &str, parameters: impl Params) -> Result<()> {
        let changed = self.prepare(sql)?.execute(parameters)?;
        if changed > 0 { self.mark_stale("?", [key as i64]) } else { Ok(()) }
    }

    /// As [`super::FactEdits::put`], for a fact that an earlier stretch may have given.
    pub(super) fn merge_fact(&mut self, log: u64, fact: &Fact) -> Result<()> {
        let counts = "(input, output, cache_write, cache_read, cost, is_undercounted)";
        let sql = format!(
            "INSERT INTO facts VALUES ({FACT_VALUES}) ON CONFLICT DO UPDATE \
             SET {counts} = (?10, ?11, ?12, ?13, ?14, ?15) \
             WHERE ?11 >= output AND {counts} IS NOT (?10, ?11, ?12, ?13, ?14, ?15)"
        );
        self.change_fact(fact.key, &sql, row_of(log, fact))
    }

    pub(super) fn replace_fact(&mut self, log: u64, fact: &Fact) -> Result<()> {
        let sql = format!("SELECT 1 WHERE (SELECT * FROM facts WHERE log = ?1 AND key = ?2) IS ({FACT_VALUES})");
        if self.prepare(&sql)?.exists(row_of(log, fact))? {
            return Ok(());
        }
        self.remove_fact(log, fact.key)?;
        self.merge_fact(log, fact)
    }

    pub(super) fn set_target(&mut self, log: u64, key: u64, Target { tool, skill, server }: &Target) -> Result<()> {
        let sql = "UPDATE facts SET (tool, skill, server) = (?, ?, ?) WHERE log = ? AND key = ? AND tool IS NULL";
        self.change_fact(key, sql, params![tool, skill, server, log as i64, key as i64])
    }

    pub(super) fn remove_fact(&mut self, log: u64, key: u64) -> Result<()> {
        let row = [log as i64, key as i64];
        self.mark_stale("SELECT key FROM facts WHERE log = ? AND key = ?", row)?;
        self.run("DELETE FROM facts WHERE log = ? AND key = ?", row)
    }

    pub fn commit(self) -> Result<()> {
        let add_up = format!("INSERT INTO sums {}", sums_of("log = ? AND at >= ?"));
        for (&log, &earliest) in &self.stale {
            let quarter = earliest / QUARTER_SECONDS;
            self.run("DELETE FROM sums WHERE log = ? AND quarter >= ?", [log, quarter])?;
            self.run(&add_up, [log, quarter * QUARTER_SECONDS])?;
        }
        self.transaction.commit()
    }
}
