//! The thread that owns sled: it opens, flushes, gives up and starts afresh.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};
use std::{fs, io, mem};

use parking_lot::Mutex;

use super::database::{Database, SavedLog, Summaries};
use super::watchdog::Watchdog;
use crate::files::{self, Lock};
use crate::inventory;
use crate::state::FoldState;

/// Without explicit flushes sled's files and memory grow a hundredfold.
const WRITES_PER_FLUSH: u32 = 100;
const QUIET_BEFORE_FLUSH: Duration = Duration::from_secs(2);
/// sled frees the pages that it has touched only when it is closed. So it is opened again after this many bytes.
const MAX_TOUCHED_AT_WORK: usize = 4 << 20;
const MAX_TOUCHED_AT_REST: usize = 512 << 10;
const FIRST_RETRY: Duration = Duration::from_secs(2);
const LONGEST_RETRY: Duration = Duration::from_secs(600);
/// A database that failed keeps its memory and a descriptor until the process ends.
const MAX_ABANDONED: u32 = 8;
const LARGEST_FOLDER: u64 = 512 << 20;

#[derive(Clone, Debug, Default)]
pub struct CacheHealth {
    /// Why nothing is being saved.
    pub failure: Option<String>,
    /// How often the cache has started empty again since it was opened. What was saved before is then gone.
    pub restarts: u64,
}

pub(super) enum Request {
    Save(SavedLog),
    Load(u64, SyncSender<FoldState>),
    Remove(u64),
    StartAfresh(u64),
    Close(SyncSender<()>),
}

pub(super) struct Owner {
    folder: PathBuf,
    fingerprint: u64,
    health: Arc<Mutex<CacheHealth>>,
    lock: Option<Lock>,
    database: Option<Arc<Database>>,
    watchdog: Watchdog,
    unflushed: u32,
    touched_bytes: usize,
    retry: Option<(Instant, Duration)>,
    abandoned: u32,
}

impl Owner {
    pub(super) fn new(folder: &Path, fingerprint: u64, health: Arc<Mutex<CacheHealth>>) -> Self {
        let folder = folder.join("verdicts");
        Self {
            folder,
            fingerprint,
            health,
            lock: None,
            database: None,
            watchdog: Watchdog::default(),
            unflushed: 0,
            touched_bytes: 0,
            retry: None,
            abandoned: 0,
        }
    }

    pub(super) fn run(mut self, timeout: Duration, summaries: &SyncSender<Summaries>, inbox: &Receiver<Request>) {
        let found = self.start(timeout).unwrap_or_else(|error| {
            self.give_up(&error);
            Vec::new()
        });
        self.touched_bytes = found.iter().map(|(_, summary)| summary.len()).sum();
        let _ = summaries.send(found);
        loop {
            let has_chores = self.unflushed > 0 || self.touched_bytes > MAX_TOUCHED_AT_REST || self.retry.is_some();
            let outcome = match inbox.recv_timeout(if has_chores { QUIET_BEFORE_FLUSH } else { Duration::MAX }) {
                Ok(Request::Close(done)) => return self.close(Some(done)),
                Err(RecvTimeoutError::Disconnected) => return self.close(None),
                Ok(request) => self.serve(request),
                Err(RecvTimeoutError::Timeout) => self.tidy(MAX_TOUCHED_AT_REST),
            };
            if let Err(error) = outcome.and_then(|()| self.retry_if_due()) {
                self.give_up(&error);
            }
        }
    }

    fn take_lock(&mut self, timeout: Duration) -> io::Result<()> {
        if !self.lock.as_ref().is_some_and(Lock::is_in_place) {
            self.lock = Lock::take(&self.folder.with_extension("lock"), timeout)?;
        }
        self.lock
            .as_ref()
            .map(drop)
            .ok_or_else(|| io::Error::new(io::ErrorKind::WouldBlock, "another process has it open"))
    }

    fn start(&mut self, timeout: Duration) -> io::Result<Summaries> {
        self.take_lock(timeout)?;
        let why = match self
            .reopen()
            .and_then(|()| self.with(|database| Ok((database.fingerprint()?, database.summaries()?))))
        {
            Ok((Some(fingerprint), summaries)) if fingerprint == self.fingerprint => return Ok(summaries),
            Ok((None, summaries)) if summaries.is_empty() => return self.stamp().map(|()| summaries),
            Ok(_) => "it was made by another version or under other settings".to_owned(),
            Err(error) => {
                self.abandon();
                format!("it is damaged ({error})")
            }
        };
        self.rebuild()?;
        tracing::warn!("rebuilding the verdict cache: {why}");
        Ok(Vec::new())
    }

    fn open(&mut self) -> io::Result<()> {
        files::create_folder(&self.folder)?;
        let folder = self.folder.clone();
        self.database = Some(Arc::new(self.watchdog.run(move || Database::open(&folder))??));
        (self.unflushed, self.touched_bytes) = (0, 0);
        files::make_private(&self.folder);
        Ok(())
    }

    fn stamp(&mut self) -> io::Result<()> {
        self.unflushed += 1;
        let fingerprint = self.fingerprint;
        self.with(move |database| database.set_fingerprint(fingerprint))
    }

    fn rebuild(&mut self) -> io::Result<()> {
        self.shut();
        self.take_lock(Duration::ZERO)?;
        if self.folder.exists() {
            // An abandoned database keeps its file open, so deleting that would free no space.
            let _ = fs::File::options().write(true).open(self.folder.join("db")).and_then(|file| file.set_len(0));
            inventory::delete(&self.folder, inventory::SLED)?;
            if self.folder.is_file() {
                fs::remove_file(&self.folder)?;
            }
        }
        // A database that fails cannot be closed, so find out first whether there is room for one.
        let probe = self.folder.with_extension("probe");
        files::replace(&probe, &[1; 1 << 16]).and_then(|()| fs::remove_file(&probe))?;
        self.open()?;
        self.stamp()?;
        self.retry = None;
        let mut health = self.health.lock();
        *health = CacheHealth { failure: None, restarts: health.restarts + 1 };
        Ok(())
    }

    fn with<T: Default + Send + 'static>(
        &mut self,
        call: impl FnOnce(&Database) -> sled::Result<T> + Send + 'static,
    ) -> io::Result<T> {
        let Some(database) = self.database.clone() else { return Ok(T::default()) };
        Ok(self.watchdog.run(move || call(&database))??)
    }

    fn serve(&mut self, request: Request) -> io::Result<()> {
        match request {
            Request::Save(save) => {
                self.touched_bytes += save.summary.len() + save.state.as_ref().map_or(0, |(bytes, _)| bytes.len());
                self.with(move |database| database.save(&save))?;
            }
            Request::Remove(key) => self.with(move |database| database.remove(key))?,
            Request::Load(key, reply) => {
                if let Some(state) = self.with(move |database| database.load(key))? {
                    let _ = reply.send(state);
                }
                return Ok(());
            }
            Request::StartAfresh(fingerprint) => {
                self.fingerprint = fingerprint;
                return self.rebuild();
            }
            Request::Close(_) => {}
        }
        self.unflushed += 1;
        if self.unflushed >= WRITES_PER_FLUSH { self.tidy(MAX_TOUCHED_AT_WORK) } else { Ok(()) }
    }

    fn tidy(&mut self, max_touched: usize) -> io::Result<()> {
        if mem::take(&mut self.unflushed) > 0 {
            self.with(Database::flush)?;
        }
        if self.database.is_none() {
            self.touched_bytes = 0;
        } else if !self.folder.join("db").exists() || files::size_of(&self.folder) > LARGEST_FOLDER {
            tracing::info!("rebuilding the verdict cache: it was deleted or has grown too large");
            self.rebuild()?;
        } else if self.touched_bytes > max_touched {
            self.shut();
            self.reopen()?;
        }
        Ok(())
    }

    /// sled's worker threads let go of its file a moment after it is dropped, here or in the last process.
    fn reopen(&mut self) -> io::Result<()> {
        for _ in 0..50 {
            match self.open() {
                Err(error) if error.to_string().contains("could not acquire lock") => {
                    std::thread::sleep(Duration::from_millis(10))
                }
                outcome => return outcome,
            }
        }
        self.open()
    }

    fn retry_if_due(&mut self) -> io::Result<()> {
        let is_due = self.retry.is_some_and(|(since, pause)| since.elapsed() >= pause);
        if is_due && self.abandoned < MAX_ABANDONED { self.rebuild() } else { Ok(()) }
    }

    /// After an I/O error even dropping sled can hang.
    fn abandon(&mut self) {
        self.abandoned += u32::from(self.database.is_some());
        mem::forget(self.database.take());
    }

    fn give_up(&mut self, error: &io::Error) {
        self.abandon();
        // A disk with room for an empty cache but not for a full one fails again after each fresh start.
        let first = FIRST_RETRY * 2_u32.pow(self.abandoned.saturating_sub(1).min(MAX_ABANDONED));
        let pause = self.retry.map_or(first, |(_, pause)| pause * 2).min(LONGEST_RETRY);
        self.retry = Some((Instant::now(), pause));
        let failure = match error.kind() {
            // Taking turns with another process is no fault.
            io::ErrorKind::WouldBlock => None,
            _ if self.abandoned >= MAX_ABANDONED => Some(format!("{error}; only a restart tries it again")),
            _ => Some(error.to_string()),
        };
        self.health.lock().failure = failure;
    }

    fn shut(&mut self) {
        let database = self.database.take();
        let _ = self.watchdog.run(|| drop(database));
    }

    fn close(mut self, done: Option<SyncSender<()>>) {
        if self.unflushed > 0
            && let Err(error) = self.with(Database::flush)
        {
            self.give_up(&error);
        }
        self.shut();
        files::make_private(&self.folder);
        drop(self);
        if let Some(done) = done {
            let _ = done.send(());
        }
    }
}
