//! Files and folders that only their user can open, and locks on them.

use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

/// Begins the name of a file that is not yet in its place.
pub const DRAFT_PREFIX: &str = ".agentgem-draft-";

pub fn create_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Opens `path` for reading and appending, and creates it and its folder if need be.
pub fn open_to_append(path: &Path) -> io::Result<File> {
    create_folder(path.parent().unwrap_or(path))?;
    OpenOptions::new().read(true).append(true).create(true).mode(0o600).open(path)
}

/// Appends `line` in one write. A line that a crash or a full disk left torn is closed first, so it costs only itself.
pub fn append_line(path: &Path, line: &str) -> io::Result<()> {
    let mut file = open_to_append(path)?;
    let mut last = [b'\n'];
    if file.seek(SeekFrom::End(-1)).is_ok() {
        file.read_exact(&mut last)?;
    }
    file.write_all(format!("{}{line}\n", if last == *b"\n" { "" } else { "\n" }).as_bytes())
}

/// Readers see the old content or the new, never a part, even after a power cut.
pub fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let draft = draft_beside(path, content)?;
    draft.as_file().sync_data()?;
    Ok(draft.persist(path).map(drop)?)
}

/// As [`replace`] without the wait for the disk, for a cache that notices its own damage.
pub(crate) fn replace_unsynced(path: &Path, content: &[u8]) -> io::Result<()> {
    Ok(draft_beside(path, content)?.persist(path).map(drop)?)
}

fn draft_beside(path: &Path, content: &[u8]) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    create_folder(folder)?;
    let draft = NamedTempFile::with_prefix_in(DRAFT_PREFIX, folder)?;
    draft.as_file().write_all(content)?;
    Ok(draft)
}

/// Opens a file that someone else put there. A FIFO in its place would otherwise keep us waiting for a writer.
pub fn open_regular(path: &Path) -> io::Result<File> {
    let file = File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path)?;
    if file.metadata()?.is_file() { Ok(file) } else { Err(io::Error::other("it is not a regular file")) }
}

/// All of a file that someone else put there, unless it has over `max_bytes`.
pub fn read_at_most(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let too_large =
        || io::Error::new(io::ErrorKind::FileTooLarge, format!("it is larger than {} KiB", max_bytes >> 10));
    let file = open_regular(path)?;
    let size = Some(file.metadata()?.len()).filter(|&size| size <= max_bytes).ok_or_else(too_large)?;
    let mut bytes = Vec::with_capacity(size as usize + 1);
    if file.take(max_bytes + 1).read_to_end(&mut bytes)? as u64 > max_bytes {
        return Err(too_large());
    }
    Ok(bytes)
}

/// Closes to others the files that a library has made in `folder`.
pub fn make_private(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let mode = if entry.path().is_dir() { 0o700 } else { 0o600 };
        if entry.metadata().is_ok_and(|found| !found.is_symlink() && found.mode() & 0o777 != mode) {
            let _ = fs::set_permissions(entry.path(), fs::Permissions::from_mode(mode));
        }
    }
}

/// The content of `path`; nothing if there is no such file.
pub fn read_if_present(path: &Path) -> io::Result<Vec<u8>> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        read => read,
    }
}

/// All that is in `folder`, sorted; nothing if it cannot be listed.
pub fn list(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// Where `path` leads if it is a symbolic link, even if nothing is there yet.
pub fn link_target(path: &Path) -> io::Result<PathBuf> {
    match (path.canonicalize(), path.read_link()) {
        (Err(error), Ok(next)) if error.kind() == io::ErrorKind::NotFound => link_target(&path.with_file_name(next)),
        (Err(error), Err(_)) if error.kind() == io::ErrorKind::NotFound => std::path::absolute(path),
        (found, _) => found,
    }
}

/// The bytes of all files in and under `folder`.
pub fn size_of(folder: &Path) -> u64 {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let size = |entry: fs::DirEntry| {
        entry.metadata().map(|found| if found.is_dir() { size_of(&entry.path()) } else { found.len() })
    };
    entries.flat_map(size).sum()
}

/// A size as people read it.
pub fn spell_size(bytes: u64) -> String {
    if bytes < 100_000 { format!("{} kB", bytes.div_ceil(1000)) } else { format!("{:.1} MB", bytes as f64 / 1e6) }
}

/// An exclusive lock that the system releases when its process ends, however it ends.
#[derive(Debug)]
pub struct Lock {
    file: File,
    path: PathBuf,
}

impl Lock {
    /// `None` if another process still holds the lock after `timeout`.
    pub fn take(path: &Path, timeout: Duration) -> io::Result<Option<Self>> {
        let (file, start) = (open_to_append(path)?, Instant::now());
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Some(Self { file, path: path.to_owned() })),
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) if start.elapsed() >= timeout => return Ok(None),
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(5)),
            }
        }
    }

    /// Takes a lock that others hold only for a moment.
    pub fn wait(path: &Path) -> io::Result<Self> {
        let busy = || io::Error::new(io::ErrorKind::TimedOut, format!("another process holds {}", path.display()));
        Self::take(path, Duration::from_secs(2))?.ok_or_else(busy)
    }

    /// Whether others can still find this lock: it keeps nobody out once its file is deleted.
    pub fn is_in_place(&self) -> bool {
        matches!((self.file.metadata(), fs::metadata(&self.path)), (Ok(held), Ok(named)) if held.ino() == named.ino())
    }

    /// Leaves a few words in the lock's file for other processes.
    pub fn write_note(&mut self, note: &[u8]) -> io::Result<()> {
        self.file.set_len(0)?;
        self.file.write_all(note)
    }
}
