//! Brings the rows of a stretch of one log in line with a new reading of it, and writes only those that differ.
//!
//! So a log can be read again from its start, after a rewrite or under other settings, at no cost to the disk.

use std::collections::{HashMap, VecDeque};

use rusqlite::{Result, params};
use transcript::Address;

use super::edits::{FactEdit, FactEdits};
use super::rows::{Fact, Text};
use super::write::Writer;

/// The bookmark of a fact that comes from a file beside the log, and so after all of its records.
pub const BESIDE_THE_LOG: u64 = i64::MAX as u64;

/// The rows of a log from some record on that the new reading has not given again so far.
pub struct Stretch {
    log: u64,
    /// Each key with its bookmark.
    facts: HashMap<u64, u64>,
    /// By their hash, each list in the log's order.
    passages: HashMap<i64, VecDeque<StoredPassage>>,
}

struct StoredPassage {
    id: i64,
    address: Address,
    bookmark: u64,
    at: i64,
}

impl Stretch {
    /// For a reading of `log` that begins at the record at `bookmark`.
    pub fn begin(writer: &Writer<'_>, log: u64, bookmark: u64) -> Result<Self> {
        let range = params![log as i64, bookmark];
        let mut facts = writer.prepare("SELECT key, bookmark FROM facts WHERE log = ? AND bookmark >= ?")?;
        let facts = facts.query_map(range, |row| Ok((row.get::<_, i64>(0)? as u64, row.get(1)?)))?;
        let mut stretch = Self { log, facts: facts.collect::<Result<_>>()?, passages: HashMap::new() };

        let mut passages = writer.prepare(
            "SELECT hash, id, turn, entry, bookmark, at FROM passages WHERE log = ? AND bookmark >= ? \
             ORDER BY bookmark, id",
        )?;
        let mut rows = passages.query(range)?;
        while let Some(row) = rows.next()? {
            let address = Address { turn: row.get(2)?, entry: row.get(3)? };
            let stored = StoredPassage { id: row.get(1)?, address, bookmark: row.get(4)?, at: row.get(5)? };
            stretch.passages.entry(row.get(0)?).or_default().push_back(stored);
        }
        Ok(stretch)
    }

    pub fn add_text(&mut self, writer: &Writer<'_>, Text { address, bookmark, at, kind, text }: &Text) -> Result<()> {
        let Address { turn, entry } = address;
        let (hash, at) = ((transcript::hash(text) ^ transcript::hash(kind)) as i64, at.as_second());
        match self.passages.get_mut(&hash).and_then(VecDeque::pop_front) {
            Some(stored) if (stored.address, stored.bookmark, stored.at) == (*address, *bookmark, at) => Ok(()),
            Some(moved) => writer.run(
                "UPDATE passages SET (turn, entry, bookmark, at) = (?, ?, ?, ?) WHERE id = ?",
                params![turn, entry, bookmark, at, moved.id],
            ),
            None => {
                let id = writer.prepare("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)")?.insert(params![
                    self.log as i64,
                    turn,
                    entry,
                    bookmark,
                    at,
                    kind,
                    hash
                ])?;
                writer.run("INSERT INTO words (rowid, text) VALUES (?, ?)", params![id, text])
            }
        }
    }

    pub fn edit_facts(&mut self, writer: &mut Writer<'_>, edits: FactEdits) -> Result<()> {
        for (key, FactEdit { removes, fact, target }) in edits.0 {
            // Otherwise a row of this key is from an earlier record, and the edit adds to it.
            let starts_afresh = self.facts.remove(&key).is_some() || removes;
            match fact {
                Some(fact) => {
                    let target = target.clone().filter(|_| fact.target.tool.is_none());
                    let fact = Fact { target: target.unwrap_or(fact.target), ..fact };
                    if starts_afresh {
                        writer.replace_fact(self.log, &fact)?;
                    } else {
                        writer.merge_fact(self.log, &fact)?;
                    }
                }
                None if starts_afresh => writer.remove_fact(self.log, key)?,
                None => {}
            }
            if let Some(target) = &target {
                writer.set_target(self.log, key, target)?;
            }
        }
        Ok(())
    }

    /// Removes what the log no longer holds. A reading that `paused_before` a record says nothing of the rest.
    pub fn finish(self, writer: &mut Writer<'_>, paused_before: Option<u64>) -> Result<()> {
        let was_passed = |bookmark: u64| paused_before.is_none_or(|next| bookmark < next);
        for (key, bookmark) in self.facts {
            if was_passed(bookmark) {
                writer.remove_fact(self.log, key)?;
            }
        }
        let passed = self.passages.into_values().flatten().filter(|stored| was_passed(stored.bookmark));
        let mut ids: Vec<i64> = passed.map(|stored| stored.id).collect();
        // The full-text table writes out a segment whenever a row's id is lower than the last.
        ids.sort_unstable();
        for id in ids {
            writer.run("DELETE FROM words WHERE rowid = ?", [id])?;
            writer.run("DELETE FROM passages WHERE id = ?", [id])?;
        }
        Ok(())
    }
}

impl Writer<'_> {
    pub fn remove_log(&mut self, log: u64) -> Result<()> {
        Stretch::begin(self, log, 0)?.finish(self, None)?;
        let tables = ["state WHERE log", "reads WHERE log", "logs WHERE id"];
        tables.iter().try_for_each(|table| self.run(&format!("DELETE FROM {table} = ?"), [log as i64]))
    }
}
