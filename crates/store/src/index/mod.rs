//! The query index, in SQLite: usage, calls, savings and full text. Like the verdicts, it is only a cache.

mod edits;
mod read;
mod rows;
mod stretch;
mod write;

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, TransactionBehavior};

pub use self::edits::FactEdits;
pub use self::read::{Arrangement, Passage, Phrase, Sum};
pub use self::rows::{Fact, FactKind, IndexedLog, Origin, Target, Text};
pub use self::stretch::{BESIDE_THE_LOG, Stretch};
pub use self::write::{Checkpoint, Writer};
use crate::files;

pub type Error = rusqlite::Error;
pub type Result<T> = rusqlite::Result<T>;

/// Commands with no daemon take turns at writing.
const TURN_TIMEOUT: Duration = Duration::from_secs(20);
const LONGEST_JOURNAL_AT_REST: u64 = 4 << 20;
const PAGES_PER_MERGE: u32 = 2000;

pub struct Index {
    connection: Connection,
    /// `None` for one that lives only as long as the process.
    path: Option<PathBuf>,
}

/// Whether starting afresh would mend `error`.
pub fn is_damage(error: &Error) -> bool {
    !matches!(
        error.sqlite_error_code(),
        Some(
            ErrorCode::DatabaseBusy
                | ErrorCode::DatabaseLocked
                | ErrorCode::DiskFull
                | ErrorCode::CannotOpen
                | ErrorCode::ReadOnly
                | ErrorCode::SystemIoFailure
                | ErrorCode::OutOfMemory
        )
    )
}

impl Index {
    pub fn path_in(cache_folder: &Path) -> PathBuf {
        cache_folder.join("index.sqlite")
    }

    /// One that is damaged, or was made under another `fingerprint`, is replaced by an empty one.
    pub fn open(cache_folder: &Path, fingerprint: u64) -> Result<Self> {
        let path = Self::path_in(cache_folder);
        // Two processes that both set up or replace the file would undo each other's work.
        let _lock = files::Lock::take(&path.with_extension("lock"), TURN_TIMEOUT);
        let why = match Self::connect(Some(&path), fingerprint) {
            Ok(Some(index)) => return Ok(index),
            Ok(None) => "it was made by another version or under other settings".to_owned(),
            Err(error) if is_damage(&error) => format!("it is damaged ({error})"),
            Err(error) => return Err(error),
        };
        tracing::warn!("rebuilding the index: {why}");
        remove_files(&path);
        Self::connect(Some(&path), fingerprint)?.ok_or(Error::InvalidQuery)
    }

    /// An index for a process that must not or cannot use the shared one.
    pub fn temporary() -> Result<Self> {
        Self::connect(None, 0)?.ok_or(Error::InvalidQuery)
    }

    fn connect(path: Option<&Path>, fingerprint: u64) -> Result<Option<Self>> {
        // SQLite would make the file readable to all. Its journal takes the file's mode.
        if let Some(path) = path.filter(|path| !path.exists()) {
            remove_files(path);
            let _ = files::open_to_append(path);
        }
        let connection = Connection::open(path.unwrap_or(Path::new("")))?;
        connection.busy_timeout(TURN_TIMEOUT)?;
        connection.set_prepared_statement_cache_capacity(32);
        let version = (fingerprint % i32::MAX as u64) as i64 + 1;
        let found: i64 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
        if found == 0 {
            connection.execute_batch(
                "PRAGMA auto_vacuum = INCREMENTAL; PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL",
            )?;
            connection.execute_batch(&format!(
                "BEGIN; {} PRAGMA user_version = {version}; COMMIT",
                include_str!("schema.sql")
            ))?;
        }
        connection.execute_batch(
            "PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 1048576; PRAGMA wal_autocheckpoint = 8192; \
             PRAGMA cache_size = -8192",
        )?;
        Ok((found == 0 || found == version).then(|| Self { connection, path: path.map(Path::to_owned) }))
    }

    /// Whether someone has deleted the file from under us.
    pub fn is_orphaned(&self) -> bool {
        self.path.as_ref().is_some_and(|path| !path.exists())
    }

    /// Deletes an index that has turned out to be damaged.
    pub fn discard(self) {
        drop(self.connection);
        if let Some(path) = &self.path {
            remove_files(path);
        }
    }

    /// Nothing is kept unless [`Writer::commit`] is called.
    pub fn writer(&mut self) -> Result<Writer<'_>> {
        self.connection.transaction_with_behavior(TransactionBehavior::Immediate).map(Writer::new)
    }

    /// Gives the disk back what removed rows took. Their words go only once that is worth rewriting the others.
    pub fn shrink(&self) -> Result<()> {
        // Each step is a transaction of its own, and one that finds nothing to merge counts as a single change.
        loop {
            let before = self.connection.total_changes();
            self.connection.execute("INSERT INTO words (words, rank) VALUES ('merge', ?)", [PAGES_PER_MERGE])?;
            if self.connection.total_changes() - before < 2 {
                break;
            }
        }
        // It frees one page for each row that is asked for.
        self.connection.pragma_query(None, "incremental_vacuum", |_| Ok(()))?;
        self.connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")
    }

    /// Gives back the memory and the journal that work has taken. A short journal stays, since its pages may change again.
    pub fn rest(&self) -> Result<()> {
        let journal = self.path.as_ref().and_then(|path| path.with_extension("sqlite-wal").metadata().ok());
        if journal.is_some_and(|journal| journal.len() > LONGEST_JOURNAL_AT_REST) {
            self.connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?;
        }
        self.connection.execute_batch("PRAGMA shrink_memory")
    }
}

fn remove_files(path: &Path) {
    for extension in ["sqlite", "sqlite-wal", "sqlite-shm"] {
        let _ = std::fs::remove_file(path.with_extension(extension));
    }
}
