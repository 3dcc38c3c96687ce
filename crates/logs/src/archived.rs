//! The source of logs that their agents have deleted, and of which the archive has a copy.
//!
//! Such a log keeps its path, so all that a layout tells from a path still holds. While the agent has the session there,
//! the copy is not read.

use std::collections::HashSet;
use std::io::{self, Read};
use std::path::Path;

use settings::{Folders, Root, Settings};
use store::archive::{About, CopiedFile, LogCopy, Manifest};
use transcript::{Agent, Depth, NoHost};

use crate::jsonl::{self, Cursor};
use crate::source::LogSource;
use crate::{Bookmark, Found, Listing, Log, Position, Record, Stamp};

const LARGEST_STUB: u64 = 64 << 10;

pub(crate) struct ArchivedLogs;

/// The copy of `log`, which may also be a side file of the log that the copy is named for.
fn copied_file(log: &Log) -> io::Result<(LogCopy, CopiedFile)> {
    let copy = LogCopy::at(log.copy.clone().ok_or(io::ErrorKind::NotFound)?);
    let Manifest { log: main, side_files, .. } = copy.manifest()?;
    let is_side_file = log.agent.layout().side_files(&log.path).iter().any(|name| log.path.ends_with(name));
    let file =
        if is_side_file { side_files.into_iter().find(|file| log.path.ends_with(&file.name)) } else { Some(main) };
    Ok((copy, file.ok_or(io::ErrorKind::NotFound)?))
}

fn stamp_of(copy: &LogCopy, file: &CopiedFile) -> Stamp {
    let files = [copy.manifest_path(), copy.path_of(file)].map(|path| Stamp::at(&path));
    Stamp::of_content(Stamp::digest(&files), file.size(), file.original.modified)
}

impl LogSource for ArchivedLogs {
    fn exists(&self, log: &Log) -> bool {
        copied_file(log).is_ok()
    }

    fn stamp(&self, log: &Log) -> io::Result<Stamp> {
        copied_file(log).map(|(copy, file)| stamp_of(&copy, &file))
    }

    fn continues(&self, log: &Log, position: &Position) -> io::Result<bool> {
        Ok(self.stamp(log)? == position.stamp)
    }

    fn read(&self, log: &Log, position: &mut Position, take: &mut dyn FnMut(Record<'_>) -> bool) -> io::Result<()> {
        let ((copy, file), mut cursor) = (copied_file(log)?, Cursor::at(position));
        let outcome = cursor.read_from(copy.open(&file, position.bytes_read)?, stamp_of(&copy, &file), take);
        *position = cursor.position();
        outcome
    }

    fn can_seek(&self, _: &Log) -> bool {
        true
    }

    fn position_before(&self, bookmark: Bookmark, bytes: u64) -> Position {
        jsonl::position_before(bookmark, bytes)
    }

    fn open(&self, log: &Log, offset: u64) -> io::Result<Box<dyn Read>> {
        let (copy, file) = copied_file(log)?;
        Ok(Box::new(copy.open(&file, offset)?))
    }
}

impl Log {
    pub fn is_archived(&self) -> bool {
        self.copy.is_some()
    }

    /// The log of this path as it can be read now: the agent's own, or else the archive's copy.
    pub fn located(&self, folders: &Folders) -> Option<Self> {
        let own = Self::new(self.agent, self.path.clone());
        let is_there = |log: &Self| log.source().exists(log);
        if !is_there(&own) {
            return Some(own.in_archive(folders)).filter(is_there);
        }
        // A client that still has a deleted session open leaves a few lines of bookkeeping in its place.
        let size = own.stamp().map(|stamp| stamp.size).filter(|&size| size <= LARGEST_STUB);
        let larger = size.and_then(|size| Some(own.clone().in_archive(folders)).filter(|copy| copy.size() > size));
        Some(larger.filter(|copy| !own.has_turn() && copy.has_turn()).unwrap_or(own))
    }

    fn has_turn(&self) -> bool {
        let mut reader = self.reader(&NoHost);
        let _ = self.source().read(self, &mut Position::default(), &mut |record| {
            reader.read_line(record.bytes.unwrap_or_default(), &NoHost, &self.path, Depth::Everything, &mut |_, _| {});
            reader.facts().turns == 0
        });
        reader.facts().turns > 0
    }

    pub fn in_archive(self, folders: &Folders) -> Self {
        Self { copy: Some(folders.archive().copy_of(self.agent, &self.path).folder().to_owned()), ..self }
    }

    /// What an archived log was scored with.
    pub(crate) fn about(&self) -> Option<About> {
        Some(LogCopy::at(self.copy.clone()?).manifest().ok()?.about)
    }
}

/// The archived logs under the roots, apart from those that are `present` there.
pub(crate) fn list(settings: &Settings, present: &[Found]) -> Listing {
    let (archive, mut listing) = (settings.folders.archive(), Listing::default());
    for &agent in Agent::ALL {
        let mut copies: HashSet<LogCopy> = archive.copies(agent).collect();
        for Found { log, .. } in present.iter().filter(|found| found.log.agent == agent) {
            if !copies.is_empty() {
                copies.remove(&archive.copy_of(agent, &log.path));
            }
        }
        for copy in copies {
            match copy.manifest() {
                Ok(manifest) => {
                    let found = Found::in_copy(agent, &archive.original_path(&manifest), &copy, &manifest);
                    if is_missed(&found.log, &settings.roots) {
                        listing.stamps.insert(found.log.clone(), stamp_of(&copy, &manifest.log));
                        listing.logs.push(found);
                    }
                }
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => listing.failures.push(error.to_string()),
            }
        }
    }
    listing
}

fn is_missed(log: &Log, roots: &[Root]) -> bool {
    let own = Log::new(log.agent, log.path.clone());
    own.is_under(roots) && !own.source().exists(&own)
}

impl Found {
    fn in_copy(agent: Agent, path: &Path, copy: &LogCopy, manifest: &Manifest) -> Self {
        let log = Log { agent, path: path.to_owned(), copy: Some(copy.folder().to_owned()) };
        Self { log, is_subagent: manifest.is_subagent }
    }
}
