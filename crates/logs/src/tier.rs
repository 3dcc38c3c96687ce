//! A fold together with what watches it, which can be stored and resumed as one.

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use settings::Settings;

use crate::{Fold, Log, Step};

pub trait Observers: Default + Serialize + DeserializeOwned {
    /// In the cache folder.
    const FOLDER: &str;
    /// Whether the scorer is to name far more of what fills the window.
    const NAMES_ALL_ITEMS: bool;
    const MAX_IN_MEMORY: usize;

    fn observe(&mut self, step: &Step<'_>, log: &Log, settings: &Settings);
}

pub struct Tier<O> {
    fold: Fold,
    pub(crate) observers: O,
}

impl<O: Observers> Tier<O> {
    pub(crate) fn new(log: &Log, settings: &Settings) -> Self {
        let fold = Fold::new(log.clone(), &settings.machine());
        Self { fold: if O::NAMES_ALL_ITEMS { fold.detailed() } else { fold }, observers: O::default() }
    }

    /// Folds in what the log has gained.
    pub(crate) fn read_on(&mut self, settings: &Settings) -> Result<()> {
        self.fold.look_at_checkout();

        // A compressed log would be unpacked again only to find its end.
        if self.fold.log().stamp() == Some(self.fold.stamp()) {
            self.fold.look_up_name(&settings.machine());
            return Ok(());
        }
        let log = self.fold.log().clone();
        self.fold.read_on(settings, &mut |step| {
            self.observers.observe(step, &log, settings);
            true
        })
    }

    pub(crate) fn to_bytes(&self) -> postcard::Result<Vec<u8>> {
        postcard::to_stdvec(&(&self.fold, self.fold.columns(), &self.observers))
    }

    pub(crate) fn from_bytes(bytes: &[u8], log: &Log) -> Option<Self> {
        let (mut fold, columns, observers): (Fold, _, _) = postcard::from_bytes(bytes).ok()?;
        fold.set_columns(columns);
        Some(Self { fold: fold.moved_to(log), observers })
    }

    pub fn fold(&self) -> &Fold {
        &self.fold
    }

    /// What it would take to fold this again.
    pub(crate) fn bytes_read(&self) -> u64 {
        let prefix = self.fold.reader().facts().prefix.as_ref();
        self.fold.bytes_read().saturating_add(prefix.map_or(0, |prefix| prefix.bytes))
    }
}
