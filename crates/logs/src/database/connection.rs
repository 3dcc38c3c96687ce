//! Opens an agent's database so that nothing in its folder changes. A connection lasts for one look: one that stayed open
//! would keep the agent from tidying up when it ends.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::limits::Limit;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use crate::Stamp;

const BUSY_TIMEOUT: Duration = Duration::from_millis(50);
const LONGEST_ROW: i32 = 64 << 20;
const CACHE_KIB: i32 = 256;

pub(super) fn beside(database: &Path, ending: &str) -> PathBuf {
    let mut path = database.as_os_str().to_owned();
    path.push(ending);
    path.into()
}

/// Of a database and its write-ahead log.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct FileStamps([Option<Stamp>; 2]);

impl FileStamps {
    pub(super) fn of(database: &Path) -> Self {
        Self([Stamp::at(database), Stamp::at(&beside(database, "-wal"))])
    }

    /// The time since either was written.
    pub(super) fn age(self) -> Duration {
        let ages = self.0.into_iter().flatten().map(|stamp| Timestamp::now().duration_since(stamp.modified()));
        ages.map(|age| age.unsigned_abs()).min().unwrap_or(Duration::MAX)
    }
}

/// Runs `look` in one transaction.
pub(super) fn with<T>(database: &Path, look: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> io::Result<T> {
    // Closing a descriptor of our own would drop the locks of this process's other connections, so none is opened.
    if !database.metadata()?.is_file() {
        return Err(io::Error::other("it is no regular file"));
    }
    let FileStamps([before, wal]) = FileStamps::of(database);
    let is_in_use = wal.is_some() && beside(database, "-shm").exists();
    if !is_in_use && wal.is_some_and(|wal| wal.size > 0) {
        return Err(busy("it is locked, or was copied without its -shm file"));
    }
    // Plain read-only access would write to the -shm file, and leave it behind.
    let mode = if is_in_use { "readonly_shm=1" } else { "immutable=1" };
    let path = percent_encode(database.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let outcome = Connection::open_with_flags(format!("file:{path}?mode=ro&{mode}"), flags).and_then(|connection| {
        connection.busy_timeout(BUSY_TIMEOUT)?;
        connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, LONGEST_ROW)?;
        connection.execute_batch(&format!("PRAGMA cache_size = -{CACHE_KIB}; BEGIN"))?;
        look(&connection)
    });
    if !is_in_use && Stamp::at(database) != before {
        return Err(busy("it changed while it was read"));
    }
    outcome.map_err(explain)
}

fn busy(cause: &str) -> io::Error {
    io::Error::new(io::ErrorKind::ResourceBusy, cause)
}

fn explain(error: rusqlite::Error) -> io::Error {
    use ErrorCode::*;
    match (error.sqlite_error_code(), &error) {
        (_, rusqlite::Error::QueryReturnedNoRows) => io::ErrorKind::NotFound.into(),
        // A reader that may not write meets these while the agent starts or ends.
        (Some(DatabaseBusy | DatabaseLocked | FileLockingProtocolFailed | ReadOnly), _) => {
            busy("the database is locked")
        }
        (Some(DatabaseCorrupt | NotADatabase), _) => io::Error::other(format!("the database is damaged ({error})")),
        (Some(TooBig), _) => io::Error::other(format!("it has a row of over {} MiB", LONGEST_ROW >> 20)),
        (Some(Unknown) | None, _) => {
            let cause = error.to_string();
            let cause = cause.split(" in ").next().unwrap_or_default();
            io::Error::other(format!("the database has a schema that this agentgem does not know ({cause})"))
        }
        _ => io::Error::other(error),
    }
}
