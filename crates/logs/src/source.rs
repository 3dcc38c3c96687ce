//! Where sessions come from. A finder lists logs and a source hands out their records; neither parses one.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use settings::Root;

use crate::{Log, Stamp};

pub trait LogFinder: Sync {
    /// The logs in and under `folder`, which lies in `root`.
    ///
    /// `enter` is told of each folder before it is listed, so that a watch set there misses nothing.
    fn list(&self, root: &Root, folder: &Path, enter: &mut dyn FnMut(&Path)) -> Listing;

    /// The logs that may have changed with the file at `path`.
    fn affected_by(&self, root: &Root, path: &Path) -> Affected;
}

pub trait LogSource: Sync {
    fn exists(&self, log: &Log) -> bool;

    /// Costs next to nothing, and changes whenever the log does.
    fn stamp(&self, log: &Log) -> io::Result<Stamp>;

    /// Whether the log still begins with all that was read up to `position`.
    fn continues(&self, log: &Log, position: &Position) -> io::Result<bool>;

    /// Hands `take` each record after `position`, until it returns `false` or the log ends, and moves `position` on.
    fn read(&self, log: &Log, position: &mut Position, take: &mut dyn FnMut(Record<'_>) -> bool) -> io::Result<()>;

    /// Whether going on from a position costs only what follows it.
    fn can_seek(&self, log: &Log) -> bool;

    /// Where to read from to meet the record at `bookmark` after about `bytes` of others. The first may be cut short.
    fn position_before(&self, bookmark: Bookmark, bytes: u64) -> Position;

    /// The log as its agent wrote it, from `offset` on.
    fn open(&self, log: &Log, offset: u64) -> io::Result<Box<dyn Read>>;
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Found {
    pub log: Log,
    /// Whether its name shows it to be a subagent's, which is never scored.
    pub is_subagent: bool,
}

#[derive(Default)]
pub struct Affected {
    pub logs: Vec<Found>,
    /// For a file whose change may show only after its event.
    pub look_again_in: Option<Duration>,
    /// Whether a listing would now have other failures.
    pub must_list: bool,
}

#[derive(Default)]
pub struct Listing {
    pub logs: Vec<Found>,
    /// The places that could not be listed, each with its cause.
    pub failures: Vec<String>,
    /// Those that came with listing a log, and would cost as much again.
    pub stamps: HashMap<Log, Stamp>,
}

/// How far a log has been read. The default is its start.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Position {
    /// The log as the last read found it.
    pub(crate) stamp: Stamp,
    pub(crate) bytes_read: u64,
    /// Whatever the source needs in order to go on.
    pub(crate) state: Vec<u8>,
}

/// Lets a source find one record again. To anyone else, the number only tells which record comes first.
#[derive(Clone, Copy, Debug)]
pub struct Bookmark(pub u64);

pub struct Record<'a> {
    pub bookmark: Bookmark,
    /// `None` for a record that is too long to read.
    pub bytes: Option<&'a [u8]>,
    /// Whether a long text in it has lost its middle.
    pub is_cut: bool,
}
