//! What a copy says of itself. Replacing this file is what makes a change to the copy count.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::frames::Frame;

pub(super) const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    pub(super) format: u32,
    /// Of the log, as [`super::Archive::spell`] gives it.
    pub path: String,
    /// Whether its name shows it to be a subagent's.
    pub is_subagent: bool,
    #[serde(flatten)]
    pub about: About,
    pub log: CopiedFile,
    pub side_files: Vec<CopiedFile>,
}

/// Whose log it is, and all that its scoring took from outside it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct About {
    pub id: String,
    pub parent: Option<String>,
    pub folder: Option<String>,
    pub project: Option<String>,
    /// Of a worktree, for the agents that log none.
    pub branch: Option<String>,
    /// The name that the agent kept outside the log.
    pub name: Option<String>,
    /// Tells the folder of the log from a later one of its name, where each session has its own.
    pub folder_id: Option<u64>,
    /// Only what we take from the agent's settings. The files themselves may hold keys.
    pub settings: Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CopiedFile {
    /// Relative to the folder of the log.
    pub name: String,
    /// The number before the name of its compressed file.
    pub number: u32,
    pub frames: Vec<Frame>,
    pub original: Original,
}

/// The agent's file as it was when it was last copied.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Original {
    pub modified: Timestamp,
    /// Tells the file from one that takes its place.
    pub file: u64,
    /// Changes whenever the file does.
    pub stamp: u64,
    /// Whether it had come to rest, and all of it was compared with the copy.
    pub is_settled: bool,
}

impl Manifest {
    pub fn new(path: String, is_subagent: bool, about: About, log: CopiedFile, side_files: Vec<CopiedFile>) -> Self {
        Self { format: FORMAT, path, is_subagent, about, log, side_files }
    }

    pub fn files(&self) -> impl Iterator<Item = &CopiedFile> {
        std::iter::once(&self.log).chain(&self.side_files)
    }

    pub fn packed_size(&self) -> u64 {
        self.files().map(CopiedFile::packed_size).sum()
    }
}

impl CopiedFile {
    /// When it is unpacked.
    pub fn size(&self) -> u64 {
        self.frames.iter().map(|frame| u64::from(frame.size)).sum()
    }

    pub(super) fn packed_size(&self) -> u64 {
        self.frames.iter().map(|frame| u64::from(frame.packed_size)).sum()
    }

    /// Whether so much of it was added in small pieces that packing it anew pays. That takes ever more as it grows, so
    /// all such rewrites together cost a few times its size.
    pub fn is_loosely_packed(&self) -> bool {
        let small = || self.frames.iter().filter(|frame| !frame.is_full());
        small().count() > 2 && small().map(|frame| u64::from(frame.packed_size)).sum::<u64>() * 4 > self.packed_size()
    }
}
