//! Brings a session's detail up to date from wherever it was left: in this process, on disk, or nowhere.

use std::time::{Duration, Instant};

use anyhow::Result;
use parking_lot::Mutex;
use settings::Settings;
use store::details::DetailFiles;
use transcript::hash;

use crate::{Detail, Log};

/// Less than this is read again in a few milliseconds, which is cheaper than writing the state.
const SAVE_EVERY_BYTES: u64 = 1 << 20;
const MAX_IN_MEMORY: usize = 4;
/// Long enough for the several questions of one page, and for its next refresh while the session works.
const KEEP_IN_MEMORY: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Details {
    /// The one that was used last comes last.
    recent: Mutex<Vec<OpenDetail>>,
}

struct OpenDetail {
    detail: Detail,
    fingerprint: u64,
    /// How much of the log the stored state covers.
    bytes_saved: u64,
    used_at: Instant,
}

impl Details {
    /// Hands `ask` the detail of all that `log` holds now.
    pub fn with<T>(&self, log: &Log, settings: &Settings, ask: impl FnOnce(&Detail) -> T) -> Result<T> {
        let (files, fingerprint) = (DetailFiles::in_folder(&settings.folders.cache), fingerprint(settings));
        let can_go_on = |open: &OpenDetail| {
            open.fingerprint == fingerprint && open.detail.fold().can_resume(&settings.machine()).unwrap_or(false)
        };
        let from_disk = || Detail::from_bytes(&files.load(log.identity(), fingerprint)?, log);
        let mut open = self
            .take(log)
            .filter(can_go_on)
            .or_else(|| from_disk().map(|detail| OpenDetail::new(detail, fingerprint)).filter(can_go_on))
            .unwrap_or_else(|| OpenDetail::new(Detail::new(log, settings), fingerprint));

        open.detail.read_on(settings)?;
        if let Err(error) = open.save_if_due(&files) {
            tracing::debug!("cannot save the detail of {}, so it will be read again: {error}", log.path.display());
        }
        let answer = ask(&open.detail);
        self.put_back(open);
        Ok(answer)
    }

    /// The brief of all that the session has held, also where its agent has since replaced the log with a summary.
    pub fn brief(&self, log: &Log, settings: &Settings, max_bytes: usize) -> Result<String> {
        self.with(&log.whole_history(), settings, |detail| detail.brief(max_bytes))
    }

    /// Frees the details that nobody has asked for lately.
    pub fn release_idle(&self) {
        self.recent.lock().retain(|open| open.used_at.elapsed() < KEEP_IN_MEMORY);
    }

    fn take(&self, log: &Log) -> Option<OpenDetail> {
        self.recent.lock().extract_if(.., |open| open.detail.fold().log() == log).last()
    }

    fn put_back(&self, open: OpenDetail) {
        let mut recent = self.recent.lock();
        if recent.len() == MAX_IN_MEMORY {
            recent.remove(0);
        }
        recent.push(OpenDetail { used_at: Instant::now(), ..open });
    }
}

impl OpenDetail {
    fn new(detail: Detail, fingerprint: u64) -> Self {
        Self { bytes_saved: detail.bytes_read(), detail, fingerprint, used_at: Instant::now() }
    }

    fn save_if_due(&mut self, files: &DetailFiles) -> Result<()> {
        let fold = self.detail.fold();
        if self.detail.bytes_read() - self.bytes_saved >= SAVE_EVERY_BYTES {
            self.bytes_saved = self.detail.bytes_read();
            files.save(fold.log().identity(), self.fingerprint, self.detail.to_bytes()?)?;
        }
        Ok(())
    }
}

pub(crate) fn fingerprint(settings: &Settings) -> u64 {
    hash(env!("SOURCE_HASH")) ^ settings.rules_hash() ^ settings::time_zone_hash()
}
