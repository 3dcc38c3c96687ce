//! The copies of logs that outlive them. `docs/storage.md` describes the format.

mod copy;
mod frames;
mod manifest;
mod switch;

use std::ffi::OsString;
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};
use transcript::Agent;

pub use self::copy::LogCopy;
use self::copy::plain_name;
pub use self::frames::Frame;
pub use self::manifest::{About, CopiedFile, Manifest, Original};
pub use self::switch::{Dropped, Switch};
use crate::files::{self, Lock};
use crate::inventory;

/// Long enough for another process to copy a log of several gigabytes.
const LOCK_TIMEOUT: Duration = Duration::from_secs(120);
const ESCAPED: &AsciiSet = &CONTROLS.add(b'%');

#[derive(Clone)]
pub struct Archive {
    folder: PathBuf,
    home: PathBuf,
}

/// Whoever changes a copy holds this.
pub struct ArchiveLock(Lock);

impl ArchiveLock {
    /// Changes the [`Archive::lock_file`], by which a daemon learns that a copy has gone.
    pub fn announce_removal(&mut self) {
        let _ = self.0.write_note(jiff::Timestamp::now().to_string().as_bytes());
    }
}

impl Archive {
    pub fn new(data: &Path, home: &Path) -> Self {
        Self { folder: data.join(inventory::ARCHIVE), home: home.to_owned() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn lock_file(&self) -> PathBuf {
        self.folder.join("archive.lock")
    }

    pub fn lock(&self) -> io::Result<ArchiveLock> {
        let busy = || io::Error::new(io::ErrorKind::TimedOut, "another process is writing to the archive");
        Lock::take(&self.lock_file(), LOCK_TIMEOUT)?.map(ArchiveLock).ok_or_else(busy)
    }

    /// Where the copy of the log at `path` is, or would be.
    pub fn copy_of(&self, agent: Agent, path: &Path) -> LogCopy {
        let name = plain_name(&agent.layout().session_name(path));
        LogCopy::at(self.folder.join(agent.name()).join(format!("{name}-{:016x}", transcript::hash(self.spell(path)))))
    }

    pub fn copies(&self, agent: Agent) -> impl Iterator<Item = LogCopy> + use<> {
        inventory::copy_folders(&self.folder.join(agent.name())).into_iter().map(LogCopy::at)
    }

    pub fn size(&self) -> u64 {
        files::size_of(&self.folder)
    }

    /// A path as a manifest has it. It begins with `~` where it can, so that the archive can move to another home.
    pub fn spell(&self, path: &Path) -> String {
        let path = path.strip_prefix(&self.home).map_or_else(|_| path.to_owned(), |rest| Path::new("~").join(rest));
        percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED).to_string()
    }

    /// Where the agent kept the log of `manifest`.
    pub fn original_path(&self, manifest: &Manifest) -> PathBuf {
        let path = PathBuf::from(OsString::from_vec(percent_decode_str(&manifest.path).collect()));
        path.strip_prefix("~").map_or_else(|_| path.clone(), |rest| self.home.join(rest))
    }
}
