//! Brings a session's detail or overview up to date from wherever it was left: in this process, on disk, or nowhere.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::Result;
use parking_lot::Mutex;
use settings::Settings;
use store::details::DetailFiles;
use transcript::hash;

use crate::detail::DetailObservers;
use crate::overview::OverviewObservers;
use crate::tier::{Observers, Tier};
use crate::{Detail, Forgotten, Log, Overview};

/// Less than this is read again in a few milliseconds, which is cheaper than writing the state.
const SAVE_EVERY_BYTES: u64 = 1 << 20;
/// Long enough for the several questions of one page, and for its next refresh while the session works.
const KEEP_IN_MEMORY: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Details {
    details: Recent<DetailObservers>,
    overviews: Recent<OverviewObservers>,
}

impl Details {
    /// Hands `ask` the detail of all that `log` holds now.
    pub fn with<T>(&self, log: &Log, settings: &Settings, ask: impl FnOnce(&Detail) -> T) -> Result<T> {
        self.details.with(log, settings, ask)
    }

    pub fn with_overview<T>(&self, log: &Log, settings: &Settings, ask: impl FnOnce(&Overview) -> T) -> Result<T> {
        self.overviews.with(log, settings, ask)
    }

    /// The brief of all that the session has held, also where its agent has since replaced the log with a summary.
    pub fn brief(&self, log: &Log, settings: &Settings, max_bytes: usize) -> Result<String> {
        self.with(&log.whole_history(), settings, |detail| detail.brief(max_bytes))
    }

    /// Frees what nobody has asked for lately.
    pub fn release_idle(&self) {
        self.details.release_idle();
        self.overviews.release_idle();
    }
}

/// Deletes what is stored of logs that are gone, since it quotes them. A log that is among `found` under another path
/// was moved, and one that is still in its place may be under the roots of another environment.
pub fn prune_details<'l>(settings: &Settings, found: impl Iterator<Item = &'l Log>) {
    let stores = [files::<DetailObservers>(settings), files::<OverviewObservers>(settings)];
    let mut unknown: HashSet<u64> = stores.iter().flat_map(DetailFiles::sessions).collect();
    if unknown.is_empty() {
        return;
    }
    for log in found {
        unknown.remove(&log.identity());
    }
    for (files, session) in stores.iter().flat_map(|files| unknown.iter().map(move |&session| (files, session))) {
        // A fold's stored form begins with its log.
        let log = postcard::from_bytes::<Log>(&files.beginning(session));
        if !log.is_ok_and(|log| log.source().exists(&log)) {
            files.remove(session);
        }
    }
}

/// The one that was used last comes last.
#[derive(Default)]
struct Recent<O>(Mutex<Vec<Open<O>>>);

struct Open<O> {
    tier: Tier<O>,
    fingerprint: u64,
    /// How much of the log the stored state covers.
    bytes_saved: u64,
    used_at: Instant,
}

impl<O: Observers> Recent<O> {
    fn with<T>(&self, log: &Log, settings: &Settings, ask: impl FnOnce(&Tier<O>) -> T) -> Result<T> {
        let (files, fingerprint) = (files::<O>(settings), fingerprint(settings));
        let can_go_on = |open: &Open<O>| {
            open.fingerprint == fingerprint && open.tier.fold().can_resume(&settings.machine()).unwrap_or(false)
        };
        let from_disk = || Tier::from_bytes(&files.load(log.identity(), fingerprint)?, log);
        let mut open = self
            .take(log)
            .filter(can_go_on)
            .or_else(|| from_disk().map(|tier| Open::new(tier, fingerprint)).filter(can_go_on))
            .unwrap_or_else(|| Open::new(Tier::new(log, settings), fingerprint));

        open.tier.read_on(settings)?;
        if let Err(error) = open.save_if_due(&files, settings) {
            tracing::debug!("cannot save the state of {}, so it will be read again: {error}", log.path.display());
        }
        let answer = ask(&open.tier);
        self.put_back(open);
        Ok(answer)
    }

    fn release_idle(&self) {
        self.0.lock().retain(|open| open.used_at.elapsed() < KEEP_IN_MEMORY);
    }

    fn take(&self, log: &Log) -> Option<Open<O>> {
        self.0.lock().extract_if(.., |open| open.tier.fold().log() == log).last()
    }

    fn put_back(&self, open: Open<O>) {
        let mut recent = self.0.lock();
        if recent.len() == O::MAX_IN_MEMORY {
            recent.remove(0);
        }
        recent.push(Open { used_at: Instant::now(), ..open });
    }
}

impl<O: Observers> Open<O> {
    fn new(tier: Tier<O>, fingerprint: u64) -> Self {
        Self { bytes_saved: tier.bytes_read(), tier, fingerprint, used_at: Instant::now() }
    }

    fn save_if_due(&mut self, files: &DetailFiles, settings: &Settings) -> Result<()> {
        // A hook, or a user who names its path, can still ask about it.
        let is_forgotten = || Forgotten::read(&settings.folders).contains(self.tier.fold().log());
        if self.tier.bytes_read() - self.bytes_saved >= SAVE_EVERY_BYTES && !is_forgotten() {
            self.bytes_saved = self.tier.bytes_read();
            files.save(self.tier.fold().log().identity(), self.fingerprint, self.tier.to_bytes()?)?;
        }
        Ok(())
    }
}

pub(crate) fn files<O: Observers>(settings: &Settings) -> DetailFiles {
    DetailFiles::in_folder(settings.folders.cache.join(O::FOLDER))
}

pub(crate) fn fingerprint(settings: &Settings) -> u64 {
    hash(env!("SOURCE_HASH")) ^ settings.rules_hash()
}
