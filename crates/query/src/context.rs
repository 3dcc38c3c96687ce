//! What a question is answered from.

use std::sync::Arc;

use anyhow::{Context as _, Result};
use catalog::{Catalog, Indexer, Tracker};
use logs::{Detail, Details, Log, Overview};
use settings::Settings;

use crate::{DaemonStatus, Subject};

pub struct QueryContext<'a> {
    pub settings: &'a Settings,
    pub details: &'a Details,
    /// A command opens it only for a question that needs it.
    pub catalog: Option<&'a Catalog>,
    pub daemon: &'a dyn Fn() -> DaemonStatus,
}

impl QueryContext<'_> {
    fn catalog(&self) -> Result<&Catalog> {
        self.catalog.context("the question needs more than it says")
    }

    pub(crate) fn tracker(&self) -> Result<&Arc<Tracker>> {
        Ok(&self.catalog()?.tracker)
    }

    pub(crate) fn indexer(&self) -> Result<&Indexer> {
        Ok(&self.catalog()?.indexer)
    }

    pub(crate) fn log(&self, subject: &Subject) -> Result<Log> {
        match subject.own_log() {
            Some(log) => Ok(log.clone()),
            None => Ok(subject.find(self.tracker()?)?),
        }
    }

    pub(crate) fn detail<T>(&self, subject: &Subject, ask: impl FnOnce(&Detail) -> T) -> Result<T> {
        let log = self.log(subject)?;
        if let Some(summary) = self.catalog.and_then(|catalog| catalog.tracker.known_summary(&log)) {
            summary.admit_project();
        }
        self.details.with(&log, self.settings, ask)
    }

    pub(crate) fn overview<T>(&self, subject: &Subject, ask: impl FnOnce(&Overview) -> T) -> Result<T> {
        self.details.with_overview(&self.log(subject)?, self.settings, ask)
    }
}
