//! The source of logs that are files with one JSON record a line, plain or compressed.

mod cursor;
mod discover;
mod file;

use std::io::{self, Read};
use std::path::Path;

use settings::Root;
use transcript::Agent;

pub(crate) use self::cursor::{Cursor, take_line};
use self::file::{is_compressed, open_at};
use crate::{Affected, Bookmark, Listing, Log, LogFinder, LogSource, Position, Record, Stamp};

/// Bookkeeping can come before the first line that names its agent.
const LINES_TO_RECOGNISE: usize = 200;

pub(crate) struct JsonlFiles;

impl LogFinder for JsonlFiles {
    fn list(&self, root: &Root, folder: &Path, enter: &mut dyn FnMut(&Path)) -> Listing {
        discover::scan(root, folder, enter)
    }

    fn affected_by(&self, root: &Root, path: &Path) -> Affected {
        Affected { logs: discover::classify(root, path).into_iter().collect(), ..Affected::default() }
    }
}

impl LogSource for JsonlFiles {
    /// A link that leads nowhere is a log that cannot be read, not one that is gone.
    fn exists(&self, log: &Log) -> bool {
        log.path.symlink_metadata().is_ok()
    }

    fn stamp(&self, log: &Log) -> io::Result<Stamp> {
        Ok(Stamp::of(&log.path.metadata()?))
    }

    fn continues(&self, log: &Log, position: &Position) -> io::Result<bool> {
        Cursor::at(position).fits(&log.path)
    }

    fn read(&self, log: &Log, position: &mut Position, take: &mut dyn FnMut(Record<'_>) -> bool) -> io::Result<()> {
        let mut cursor = Cursor::at(position);
        if log.agent.layout().replaces_logs() {
            cursor.keep_checksum();
        }
        let outcome = cursor.read(&log.path, take);
        *position = cursor.position();
        outcome
    }

    fn can_seek(&self, log: &Log) -> bool {
        !is_compressed(&log.path)
    }

    fn position_before(&self, bookmark: Bookmark, bytes: u64) -> Position {
        position_before(bookmark, bytes)
    }

    fn open(&self, log: &Log, offset: u64) -> io::Result<Box<dyn Read>> {
        open_at(&log.path, offset)
    }
}

pub(crate) fn position_before(Bookmark(offset): Bookmark, bytes: u64) -> Position {
    Position { bytes_read: offset.saturating_sub(bytes), ..Position::default() }
}

/// The agent that wrote the file at `path`, if its first lines give that away.
pub(crate) fn agent_of(path: &Path) -> io::Result<Option<Agent>> {
    let (mut agent, mut lines) = (None, 0);
    Cursor::default().read(path, &mut |record| {
        agent = record.bytes.and_then(Agent::of_line);
        lines += 1;
        agent.is_none() && lines < LINES_TO_RECOGNISE
    })?;
    Ok(agent)
}
