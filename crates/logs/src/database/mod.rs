//! The source of sessions that are rows in an agent's SQLite database. [`Database`] says how they are named and read.

mod connection;
mod roster;
mod rows;

use std::collections::VecDeque;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use settings::Root;
use transcript::{Database, Role};

use self::roster::Roster;
use self::rows::{Line, Progress, Session};
use crate::jsonl::{JsonlFiles, take_line};
use crate::{Affected, Bookmark, Found, Listing, Log, LogFinder, LogSource, Position, Record, Stamp};

/// What a record means can depend on a few before it.
const BYTES_PER_RECORD: u64 = 32 << 10;

pub(crate) struct Databases;

/// Where in a database a log is.
pub(crate) struct Place<'a> {
    file: &'a Path,
    /// The rest of the log's path.
    name: &'a Path,
    database: &'static Database,
}

impl<'a> Place<'a> {
    /// `None` for a file, such as a session that was restored from the archive.
    pub(crate) fn of(log: &'a Log) -> Option<Self> {
        let layout = log.agent.layout();
        let database = layout.database()?;
        let file = log.path.ancestors().skip(1).take(2).find(|path| layout.role(path) == Some(Role::Log))?;
        Some(Self { file, name: log.path.strip_prefix(file).ok()?, database })
    }

    fn with_roster<T>(&self, ask: impl FnOnce(&mut Roster) -> T) -> T {
        Roster::with(self.file, self.database, ask)
    }
}

impl Log {
    /// A client that names only a session's id may keep that in any database of the folder.
    pub fn in_its_database(self) -> Self {
        let others = |place: Place<'_>| {
            let files = store::files::list(place.file.parent()?).into_iter();
            files.map(|file| Self::new(self.agent, file.join(place.name))).find(|log| Databases.exists(log))
        };
        Place::of(&self).filter(|_| !Databases.exists(&self)).and_then(others).unwrap_or(self)
    }
}

fn with_session<T>(log: &Log, look: impl FnOnce(Session<'_>) -> rusqlite::Result<T>) -> io::Result<T> {
    let place = Place::of(log).ok_or(io::ErrorKind::NotFound)?;
    let id = place.name.file_name().unwrap_or_default().to_string_lossy();
    connection::with(place.file, |connection| look(Session::find(connection, place.database, &id)?))
}

fn found(root: &Root, file: &Path, names: impl IntoIterator<Item = PathBuf>) -> impl Iterator<Item = Found> {
    let found =
        |name: PathBuf| Found { is_subagent: name.iter().count() > 1, log: Log::new(root.agent, file.join(name)) };
    names.into_iter().map(found)
}

impl LogFinder for Databases {
    fn list(&self, root: &Root, folder: &Path, enter: &mut dyn FnMut(&Path)) -> Listing {
        let Listing { logs: files, failures, .. } = JsonlFiles.list(root, folder, enter);
        let mut listing = Listing { failures, ..Listing::default() };
        for (file, database) in files.iter().filter_map(|file| Some((&file.log.path, root.agent.layout().database()?)))
        {
            let (names, fault) = Roster::list(file, database);
            listing.logs.extend(found(root, file, names));
            listing.failures.extend(fault.map(|cause| format!("{}: {cause}", file.display())));
        }
        listing
    }

    fn affected_by(&self, root: &Root, path: &Path) -> Affected {
        let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let file = path.with_file_name(name.trim_end_matches("-wal").trim_end_matches("-shm"));
        let is_database = !JsonlFiles.affected_by(root, &file).logs.is_empty();
        let Some(database) = root.agent.layout().database().filter(|_| is_database) else { return Affected::default() };
        Roster::with(&file, database, |roster| Affected {
            logs: found(root, &file, roster.take_changed()).collect(),
            look_again_in: roster.look_again_in(),
            must_list: roster.must_list(),
        })
    }
}

impl LogSource for Databases {
    fn exists(&self, log: &Log) -> bool {
        Place::of(log)
            .is_some_and(|place| place.with_roster(|roster| roster.get(place.name).is_some() || roster.is_busy()))
    }

    fn stamp(&self, log: &Log) -> io::Result<Stamp> {
        let stamp = Place::of(log).and_then(|place| place.with_roster(|roster| Some(roster.get(place.name)?.stamp())));
        stamp.ok_or(io::ErrorKind::NotFound.into())
    }

    fn continues(&self, log: &Log, position: &Position) -> io::Result<bool> {
        with_session(log, |session| session.continues(&Progress::at(position)))
    }

    fn read(&self, log: &Log, position: &mut Position, take: &mut dyn FnMut(Record<'_>) -> bool) -> io::Result<()> {
        let mut progress = Progress::at(position);
        let outcome = with_session(log, |session| {
            position.stamp = session.stamp;
            let is_at_end = session.read(&mut progress, &mut |line| match line {
                Line::Done(bookmark, line) => {
                    position.bytes_read += line.len() as u64;
                    take_line(bookmark, line, take)
                }
                Line::Open(bookmark, line) => take_line(bookmark, &[br#"{"open":"#, line, b"}"].concat(), take),
            })?;
            // The stamp's size is an estimate, and what lies between the two counts as unread.
            position.bytes_read = position.bytes_read.max(if is_at_end { session.stamp.size } else { 0 });
            Ok(())
        });
        position.state = progress.to_bytes();
        outcome
    }

    fn can_seek(&self, _: &Log) -> bool {
        true
    }

    fn position_before(&self, Bookmark(record): Bookmark, bytes: u64) -> Position {
        let progress = Progress::before(Bookmark(record.saturating_sub(bytes / BYTES_PER_RECORD)));
        Position { state: progress.to_bytes(), ..Position::default() }
    }

    /// The header and the rows that are done, a line each.
    fn open(&self, log: &Log, offset: u64) -> io::Result<Box<dyn Read>> {
        let mut lines =
            Lines { log: log.clone(), progress: Progress::default(), unread: VecDeque::new(), is_at_end: false };
        lines.fill(0)?;
        io::copy(&mut lines.by_ref().take(offset), &mut io::sink())?;
        Ok(Box::new(lines))
    }
}

/// Takes a session in pieces, so that neither all of it is in memory nor a transaction stays open.
struct Lines {
    log: Log,
    progress: Progress,
    unread: VecDeque<u8>,
    is_at_end: bool,
}

impl Lines {
    const PIECE_BYTES: usize = 1 << 20;

    /// With at least one line, and with more while there are no more than `bytes`.
    fn fill(&mut self, bytes: usize) -> io::Result<()> {
        let Self { log, progress, unread, .. } = self;
        let mut add = |line: Line<'_>| {
            if let Line::Done(_, line) = line {
                // In JSON, a line break is only ever a space.
                unread.extend(line.iter().map(|&byte| if byte == b'\n' { b' ' } else { byte }).chain([b'\n']));
            }
            unread.len() <= bytes
        };
        self.is_at_end = with_session(log, |session| session.read(progress, &mut add))?;
        Ok(())
    }
}

impl Read for Lines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.is_empty() && !self.is_at_end {
            self.fill(Self::PIECE_BYTES)?;
        }
        self.unread.read(buffer)
    }
}
