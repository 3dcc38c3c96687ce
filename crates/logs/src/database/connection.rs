//! Opens an agent's database so that nothing in its folder changes. A connection lasts for one look: one that stayed open
//! would keep the agent from tidying up when it ends.

use std::ffi::c_int;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{io, ptr};

use jiff::Timestamp;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::limits::Limit;
use rusqlite::{Connection, ErrorCode, OpenFlags, ffi};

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
        // As root, SQLite sets the owner of the log whenever it opens it, so each look would call for the next.
        Self([Stamp::at(database), Stamp::at(&beside(database, "-wal")).map(Stamp::without_change_time)])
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
    let before = Stamp::at(database);
    let shared = open_if_in_use(database).map_err(explain)?;
    let is_in_use = shared.is_some();
    if !is_in_use && Stamp::at(&beside(database, "-wal")).is_some_and(|wal| wal.size > 0) {
        return Err(busy("it is locked, or was copied without its -shm file"));
    }
    let outcome = shared.map_or_else(|| open(database, "immutable=1"), Ok).and_then(|connection| {
        connection.busy_timeout(BUSY_TIMEOUT)?;
        connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, LONGEST_ROW)?;
        connection.execute_batch(&format!("BEGIN; PRAGMA cache_size = -{CACHE_KIB}"))?;
        look(&connection)
    });
    if !is_in_use && Stamp::at(database) != before {
        return Err(busy("it changed while it was read"));
    }
    outcome.map_err(explain)
}

/// Plain read-only access would make a -wal and a -shm file, and leave them behind. So a `mode` has to go with it.
fn open(database: &Path, mode: &str) -> rusqlite::Result<Connection> {
    let path = percent_encode(database.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    Connection::open_with_flags(format!("file:{path}?mode=ro&{mode}"), flags)
}

/// An agent that ends deletes both files, and SQLite would make the -wal file anew. Under a lock they stay or are gone.
fn open_if_in_use(database: &Path) -> rusqlite::Result<Option<Connection>> {
    let is_in_use = || beside(database, "-wal").exists() && beside(database, "-shm").exists();
    if !is_in_use() {
        return Ok(None);
    }
    let (connection, start) = (open(database, "readonly_shm=1")?, Instant::now());
    loop {
        match take_shared_lock(&connection) {
            ffi::SQLITE_OK => return Ok(is_in_use().then_some(connection)),
            ffi::SQLITE_BUSY if start.elapsed() < BUSY_TIMEOUT => std::thread::sleep(BUSY_TIMEOUT / 10),
            code => return Err(rusqlite::Error::SqliteFailure(ffi::Error::new(code), None)),
        }
    }
}

/// The lock that every reader has, which SQLite offers only together with a read. It lasts as long as `connection`.
#[allow(unsafe_code)]
fn take_shared_lock(connection: &Connection) -> c_int {
    let mut file: *mut ffi::sqlite3_file = ptr::null_mut();
    // SAFETY: the connection is open and not shared. SQLite gives the pointer to its own file, and both pointers are checked.
    unsafe {
        ffi::sqlite3_file_control(
            connection.handle(),
            ptr::null(),
            ffi::SQLITE_FCNTL_FILE_POINTER,
            (&raw mut file).cast(),
        );
        let lock = file.as_ref().and_then(|file| file.pMethods.as_ref()?.xLock);
        lock.map_or(ffi::SQLITE_CANTOPEN, |lock| lock(file, ffi::SQLITE_LOCK_SHARED))
    }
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
