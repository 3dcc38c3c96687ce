//! Questions to the index.

use std::collections::HashMap;
use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::os::unix::ffi::OsStringExt;

use jiff::Timestamp;
use rusqlite::{Row, params};
use transcript::{Address, Usage};

use super::rows::{FactKind, IndexedLog, QUARTER_SECONDS};
use super::write::sums_of;
use super::{Error, Index, Result};

/// Facts of one log, kind, quarter of an hour, name and target, added up. Each fact is in exactly one sum.
#[derive(Clone, Debug)]
pub struct Sum<'a> {
    pub log: u64,
    pub kind: FactKind,
    pub at: Timestamp,
    pub name: Option<&'a str>,
    pub tool: Option<&'a str>,
    pub skill: Option<&'a str>,
    pub server: Option<&'a str>,
    pub count: u64,
    pub usage: Usage,
    pub cost: Option<f64>,
    /// The largest `usage.input` of one fact.
    pub largest: u64,
    /// Whether that holds for any of the facts.
    pub is_undercounted: bool,
}

/// Where some text that matches a search is.
#[derive(Clone, Debug)]
pub struct Passage {
    pub log: u64,
    pub address: Address,
    pub bookmark: u64,
    pub at: Timestamp,
    pub kind: String,
}

/// Words that have to stand together.
#[derive(Clone, Debug)]
pub struct Phrase {
    pub text: String,
    /// Whether its last word may go on.
    pub is_prefix: bool,
}

/// How several phrases have to stand in a passage.
#[derive(Clone, Copy, Debug)]
pub enum Arrangement {
    InARow,
    Anywhere,
}

fn id(row: &Row<'_>, column: usize) -> Result<u64> {
    row.get::<_, i64>(column).map(|id| id as u64)
}

fn time(seconds: i64) -> Timestamp {
    Timestamp::from_second(seconds).unwrap_or_default()
}

fn log(row: &Row<'_>) -> Result<IndexedLog> {
    Ok(IndexedLog {
        id: id(row, 0)?,
        path: OsString::from_vec(row.get(1)?).into(),
        agent: row.get::<_, String>(2)?.parse().map_err(|_| Error::InvalidQuery)?,
        own_id: row.get(3)?,
        session: row.get(4)?,
        project: row.get(5)?,
        digest: row.get(6)?,
    })
}

fn sum<'a>(row: &'a Row<'_>) -> Result<Sum<'a>> {
    const KINDS: [FactKind; 6] = [
        FactKind::Request,
        FactKind::Call,
        FactKind::EstimatedSave,
        FactKind::LedgerSave,
        FactKind::Compaction,
        FactKind::Freed,
    ];
    let text = |column| row.get_ref(column).map(|value| value.as_str().ok());
    Ok(Sum {
        log: id(row, 0)?,
        kind: *KINDS.get(row.get::<_, usize>(1)?).ok_or(Error::InvalidQuery)?,
        at: time(row.get::<_, i64>(2)?.saturating_mul(QUARTER_SECONDS)),
        name: text(3)?,
        tool: text(4)?,
        skill: text(5)?,
        server: text(6)?,
        count: row.get(7)?,
        usage: Usage {
            input: row.get(8)?,
            output: row.get(9)?,
            cache_write: row.get(10)?,
            cache_read: row.get(11)?,
            cache_write_1h: 0,
        },
        cost: row.get(12)?,
        largest: row.get(13)?,
        is_undercounted: row.get(14)?,
    })
}

impl Index {
    pub fn signatures(&self) -> Result<HashMap<u64, u64>> {
        let mut statement = self.connection.prepare_cached("SELECT log, signature FROM reads")?;
        statement.query_map([], |row| Ok((id(row, 0)?, id(row, 1)?)))?.collect()
    }

    /// The digests are left empty unless they are `with_digests`.
    pub fn logs(&self, with_digests: bool) -> Result<Vec<IndexedLog>> {
        let sql = "SELECT id, path, agent, own_id, session, project, iif(?, digest, '') FROM logs";
        self.connection.prepare_cached(sql)?.query_map([with_digests], log)?.collect()
    }

    /// Shows `visit` the sums of all facts in `period`.
    pub fn each_sum(&self, period: RangeInclusive<Timestamp>, visit: &mut dyn FnMut(Sum<'_>)) -> Result<()> {
        let [start, end] = [period.start(), period.end()].map(|time| time.as_second());
        let [first, last] = [start, end].map(|second| second.div_euclid(QUARTER_SECONDS));
        // Of the quarters in which the period begins and ends, only some facts count.
        let partial = sums_of(&format!(
            "log IN (SELECT log FROM sums WHERE quarter IN (?1, ?2)) \
             AND at / {QUARTER_SECONDS} IN (?1, ?2) AND at BETWEEN ?3 AND ?4"
        ));
        let sql = format!("SELECT * FROM sums WHERE quarter > ?1 AND quarter < ?2 UNION ALL {partial}");
        let mut statement = self.connection.prepare_cached(&sql)?;
        let mut rows = statement.query([first, last, start, end])?;
        while let Some(row) = rows.next()? {
            visit(sum(row)?);
        }
        Ok(())
    }

    /// Shows `visit` the passages that hold all `phrases`, best first, until it returns `false`.
    pub fn search(
        &self,
        phrases: &[Phrase],
        arrangement: Arrangement,
        visit: &mut dyn FnMut(Passage) -> bool,
    ) -> Result<()> {
        // In quotes, nothing that a person types is an operator.
        let quote = |Phrase { text, is_prefix }: &Phrase| {
            format!("\"{}\"{}", text.replace(['"', '\0'], " "), if *is_prefix { "*" } else { "" })
        };
        let joint = match arrangement {
            Arrangement::InARow => " + ",
            Arrangement::Anywhere => " ",
        };
        let mut statement = self.connection.prepare_cached(
            "SELECT log, turn, entry, bookmark, at, kind FROM words JOIN passages ON passages.id = words.rowid \
             WHERE words MATCH ? ORDER BY rank * iif(kind = 'result', 0.7, 1), at DESC, log, bookmark, entry",
        )?;
        let mut rows = statement.query(params![phrases.iter().map(quote).collect::<Vec<_>>().join(joint)])?;
        while let Some(row) = rows.next()? {
            if !visit(Passage {
                log: id(row, 0)?,
                address: Address { turn: row.get(1)?, entry: row.get(2)? },
                bookmark: row.get(3)?,
                at: time(row.get(4)?),
                kind: row.get(5)?,
            }) {
                break;
            }
        }
        Ok(())
    }
}
