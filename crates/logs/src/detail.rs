//! All that is worked out about one session beyond its verdict, in one fold that can be stored and resumed.

use analysis::phases::{Mapper, Phase};
use analysis::process::{Auditor, Process};
use analysis::savings::{LoggedSavings, SaveFinder};
use analysis::warnings::WarningCounts;
use anyhow::Result;
use hygiene::{Recorder, Rules, Timeline};
use serde::{Deserialize, Serialize};
use settings::Settings;

use crate::{Fold, Latest, Log, Step, briefs, read_agent_ledger};

pub struct Detail {
    fold: Fold,
    observers: Observers,
}

#[derive(Default, Serialize, Deserialize)]
struct Observers {
    timeline: Recorder,
    process: Auditor,
    phases: Mapper,
    brief: brief::Recorder,
    saves: SaveFinder,
    warnings: WarningCounts,
    latest: Latest,
}

impl Observers {
    fn observe(&mut self, step: &Step<'_>, log: &Log, settings: &Settings) {
        let &Step { event, reader, scorer, .. } = step;
        self.timeline.observe(event, scorer, &settings.rules);
        self.process.observe(event, reader.facts());
        self.phases.observe(event, reader.facts());
        briefs::observe(&mut self.brief, step, &[log], settings);
        self.saves.observe(event, reader.agent().profile().edits_save);
        self.warnings.observe(event);
        self.latest.observe(event);
    }
}

impl Detail {
    pub(crate) fn new(log: &Log, settings: &Settings) -> Self {
        Self { fold: Fold::new(log.clone(), &settings.machine()).detailed(), observers: Observers::default() }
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

    pub fn timeline(&self, rules: &Rules) -> Timeline {
        self.observers.timeline.clone().finish(self.fold.scorer(), rules)
    }

    pub fn process(&self) -> Process {
        self.observers.process.process()
    }

    pub fn phases(&self) -> Vec<Phase> {
        self.observers.phases.clone().finish()
    }

    pub(crate) fn brief(&self, max_bytes: usize) -> String {
        briefs::write(&self.observers.brief, self.fold.reader(), max_bytes)
    }

    /// What it would take to fold this again.
    pub(crate) fn bytes_read(&self) -> u64 {
        let prefix = self.fold.reader().facts().prefix.as_ref();
        self.fold.bytes_read().saturating_add(prefix.map_or(0, |prefix| prefix.bytes))
    }

    pub fn savings(&self) -> LoggedSavings {
        self.observers.saves.logged(&read_agent_ledger(self.fold.log()))
    }

    pub fn latest(&self) -> Latest {
        self.observers.latest
    }

    pub fn warnings(&self) -> &WarningCounts {
        &self.observers.warnings
    }
}
