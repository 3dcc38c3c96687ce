//! Which sessions a database has, and how far each has come. It is kept, so that a stamp needs no query.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use parking_lot::Mutex;
use rusqlite::{Connection, OptionalExtension, Row};
use transcript::{Database, hash};

use super::connection::{self, FileStamps};
use crate::Stamp;

/// A commit shows only after its write to the file, so a look soon after that may have missed it.
const SETTLED_AFTER: Duration = Duration::from_secs(2);
const SOONEST_LOOK: Duration = Duration::from_millis(5);
const RETRY_AFTER: Duration = Duration::from_secs(1);
/// A lock that is held for less is nobody's concern.
const LOCK_IS_A_FAULT_AFTER: Duration = Duration::from_secs(2);
/// It is not known how large a session is until it is read, and this is about right.
const BYTES_PER_WRITE: u64 = 1 << 10;
/// Of subagents that have subagents.
const DEEPEST: usize = 8;

static ROSTERS: LazyLock<Mutex<HashMap<PathBuf, Roster>>> = LazyLock::new(Mutex::default);

#[derive(Clone, PartialEq)]
pub(super) struct Entry {
    pub(super) generation: usize,
    parent: Option<Box<str>>,
    writes: u64,
    updated: i64,
}

#[derive(Default)]
pub(super) struct Roster {
    sessions: HashMap<Box<str>, Entry>,
    last_look: Option<Look>,
    /// The names of the sessions that have changed or gone since someone last asked.
    changed: HashSet<PathBuf>,
    failure: Option<Failure>,
    /// Whether the last listing had a failure.
    was_listed_as_failed: bool,
}

struct Look {
    files: FileStamps,
    /// `None` if it holds for as long as the files stay as they are.
    holds_until: Option<Instant>,
}

struct Failure {
    error: io::Error,
    since: Instant,
}

impl Entry {
    fn from_row(row: &Row<'_>, generation: usize, writes: u64) -> rusqlite::Result<Self> {
        let parent = row.get::<_, Option<Box<str>>>(1)?.filter(|parent| is_plain(parent));
        Ok(Self { generation, parent, writes, updated: row.get(2).unwrap_or_default() })
    }

    /// As it is in the database now.
    pub(super) fn find(connection: &Connection, database: &Database, id: &str) -> rusqlite::Result<Option<Self>> {
        let query =
            format!("WITH changes (id, writes) AS ({}) SELECT writes FROM changes WHERE id = ?1", database.changes);
        let statement = connection.prepare_cached(&query).ok();
        let writes =
            statement.map(|mut it| it.query_row([id], |row| Ok(count(row, 0))).optional()).transpose()?.flatten();
        for generation in generations(connection, database)? {
            let query = format!("SELECT * FROM ({}) WHERE id = ?1", database.generations[generation].sessions);
            let from_row = |row: &Row<'_>| Self::from_row(row, generation, writes.unwrap_or(0));
            if let Some(entry) = connection.prepare_cached(&query)?.query_row([id], from_row).optional()? {
                return Ok(Some(entry));
            }
        }
        Ok(None)
    }

    pub(super) fn stamp(&self) -> Stamp {
        let version = hash(format!("{} {} {}", self.generation, self.writes, self.updated));
        let modified = Timestamp::from_millisecond(self.updated).unwrap_or_default();
        Stamp::of_content(version, (self.writes + 1) * BYTES_PER_WRITE, modified)
    }
}

fn count(row: &Row<'_>, column: usize) -> u64 {
    row.get::<_, u32>(column).map_or(0, u64::from)
}

/// An id becomes a part of a path.
fn is_plain(id: &str) -> bool {
    !id.is_empty() && !id.contains(['/', '\0']) && !id.starts_with('.')
}

/// Those that the database has. If it has none, the first stands in, and its query names what is missing.
fn generations(connection: &Connection, database: &Database) -> rusqlite::Result<Vec<usize>> {
    let mut has_table = connection.prepare_cached("SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = ?1")?;
    let mut found = Vec::new();
    for (number, tables) in database.generations.iter().enumerate() {
        found.extend(has_table.exists([tables.name])?.then_some(number));
    }
    Ok(if found.is_empty() { vec![0] } else { found })
}

impl Roster {
    /// Brings the roster of the database at `path` up to date, if it may not be, and hands it to `ask`.
    pub(super) fn with<T>(path: &Path, database: &Database, ask: impl FnOnce(&mut Self) -> T) -> T {
        Self::as_it_is(path, |roster| {
            let files = FileStamps::of(path);
            let holds = |look: &Look| look.files == files && look.holds_until.is_none_or(|end| Instant::now() < end);
            if !roster.last_look.as_ref().is_some_and(holds) {
                roster.look(path, database, files, roster.sessions.is_empty());
            }
            ask(roster)
        })
    }

    fn as_it_is<T>(path: &Path, ask: impl FnOnce(&mut Self) -> T) -> T {
        let mut rosters = ROSTERS.lock();
        match rosters.get_mut(path) {
            Some(roster) => ask(roster),
            // Anyone can name a path, so only those of real files are kept.
            None if !path.is_file() => ask(&mut Self::default()),
            None => ask(rosters.entry(path.to_owned()).or_default()),
        }
    }

    /// The names of all sessions, and why the database cannot be read, if so.
    pub(super) fn list(path: &Path, database: &Database) -> (Vec<PathBuf>, Option<String>) {
        Self::as_it_is(path, |roster| {
            roster.look(path, database, FileStamps::of(path), true);
            roster.changed = HashSet::new();
            let fault = roster.fault();
            roster.was_listed_as_failed = fault.is_some();
            (roster.sessions.keys().map(|id| roster.name_of(id)).collect(), fault)
        })
    }

    fn look(&mut self, path: &Path, database: &Database, files: FileStamps, is_full: bool) {
        let age = files.age();
        let read = |connection: &Connection| self.read(connection, database, is_full);
        let holds_for = match connection::with(path, read) {
            Ok(changes) => {
                self.failure = None;
                self.apply(changes);
                (age < SETTLED_AFTER).then(|| age.max(SOONEST_LOOK))
            }
            Err(error) => {
                let is_busy = error.kind() == io::ErrorKind::ResourceBusy;
                // What is only locked is still there.
                if !is_busy {
                    self.apply(self.sessions.keys().map(|id| (id.clone(), None)).collect());
                }
                let since = self.failure.as_ref().map_or_else(Instant::now, |failure| failure.since);
                self.failure = (error.kind() != io::ErrorKind::NotFound).then_some(Failure { error, since });
                (is_busy || age < SETTLED_AFTER).then(|| since.elapsed().clamp(SOONEST_LOOK, RETRY_AFTER))
            }
        };
        self.last_look = Some(Look { files, holds_until: holds_for.map(|time| Instant::now() + time) });
    }

    /// What may differ from this roster. Unless it `is_full`, only the sessions that were written to are looked up.
    fn read(&self, connection: &Connection, database: &Database, is_full: bool) -> rusqlite::Result<Changes> {
        let (mut writes, mut changes) = (HashMap::<Box<str>, u64>::new(), Changes::new());
        let mut statement = connection.prepare(database.changes).ok();
        if let Some(statement) = &mut statement {
            writes = statement.query_map([], |row| Ok((row.get(0)?, count(row, 1))))?.collect::<Result<_, _>>()?;
        }
        if !is_full && statement.is_some() {
            let written =
                writes.iter().filter(|&(id, &count)| self.sessions.get(id).is_none_or(|it| it.writes != count));
            let unlisted = self.sessions.iter().filter(|(id, entry)| entry.writes > 0 && !writes.contains_key(*id));
            for id in written.map(|(id, _)| id).chain(unlisted.map(|(id, _)| id)) {
                changes.insert(id.clone(), Entry::find(connection, database, id)?);
            }
            return Ok(changes);
        }
        changes.extend(self.sessions.keys().map(|id| (id.clone(), None)));
        for generation in generations(connection, database)?.into_iter().rev() {
            let tables = &database.generations[generation];
            // A schema that we do not know is named once, and not for each session.
            [tables.header, tables.rows].into_iter().try_for_each(|query| connection.prepare(query).map(drop))?;
            let mut statement = connection.prepare(tables.sessions)?;
            let mut rows = statement.query([])?;
            while let Some(row) = rows.next()? {
                let id: Box<str> = row.get(0)?;
                let entry = Entry::from_row(row, generation, writes.get(&id).copied().unwrap_or(0))?;
                changes.insert(id, Some(entry));
            }
        }
        Ok(changes)
    }

    fn apply(&mut self, mut changes: Changes) {
        changes.retain(|id, entry| is_plain(id) && self.sessions.get(id) != entry.as_ref());
        let before: Vec<_> =
            changes.keys().filter(|id| self.sessions.contains_key(*id)).map(|id| self.name_of(id)).collect();
        let mut present = Vec::new();
        for (id, entry) in changes {
            match entry {
                Some(entry) => {
                    present.push(id.clone());
                    self.sessions.insert(id, entry);
                }
                None => drop(self.sessions.remove(&id)),
            }
        }
        let after: Vec<_> = present.iter().map(|id| self.name_of(id)).collect();
        self.changed.extend(before.into_iter().chain(after));
    }

    /// The path of a session's log below its database.
    fn name_of(&self, id: &str) -> PathBuf {
        let parents = std::iter::successors(Some(id), |id| self.sessions.get(*id)?.parent.as_deref());
        parents.take(DEEPEST).skip(1).last().map_or_else(|| id.into(), |top| Path::new(top).join(id))
    }

    pub(super) fn get(&self, name: &Path) -> Option<&Entry> {
        let id = name.file_name()?.to_str()?;
        self.sessions.get(id).filter(|_| self.name_of(id) == name)
    }

    pub(super) fn take_changed(&mut self) -> HashSet<PathBuf> {
        std::mem::take(&mut self.changed)
    }

    /// When a change that has raised its event already may yet show.
    pub(super) fn look_again_in(&self) -> Option<Duration> {
        let left = self.last_look.as_ref()?.holds_until?.saturating_duration_since(Instant::now());
        Some((left * 3).clamp(SOONEST_LOOK, RETRY_AFTER))
    }

    pub(super) fn is_busy(&self) -> bool {
        self.failure.as_ref().is_some_and(|failure| failure.error.kind() == io::ErrorKind::ResourceBusy)
    }

    fn fault(&self) -> Option<String> {
        let Failure { error, since } = self.failure.as_ref()?;
        let may_pass = self.is_busy() && !self.sessions.is_empty() && since.elapsed() < LOCK_IS_A_FAULT_AFTER;
        (!may_pass).then(|| error.to_string())
    }

    pub(super) fn must_list(&self) -> bool {
        self.fault().is_some() != self.was_listed_as_failed
    }
}

/// `None` for a session that is not there.
type Changes = HashMap<Box<str>, Option<Entry>>;
