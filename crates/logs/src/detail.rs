//! All that is worked out about one session beyond its verdict, in one fold that can be stored and resumed.

use analysis::phases::{Landmark, Mapper, Phase};
use analysis::process::{Auditor, Process};
use analysis::savings::{LoggedSavings, SaveFinder};
use analysis::warnings::WarningCounts;

use hygiene::{Recorder, Rules, Timeline};
use serde::{Deserialize, Serialize};
use settings::Settings;
use transcript::Kind;

use crate::tier::{Observers, Tier};
use crate::{Log, Step, briefs, read_agent_ledger};

pub type Detail = Tier<DetailObservers>;

#[derive(Default, Serialize, Deserialize)]
pub struct DetailObservers {
    timeline: Recorder,
    process: Auditor,
    phases: Mapper,
    brief: brief::Recorder,
    saves: SaveFinder,
    warnings: WarningCounts,
    prompt_turn: u32,
}

impl Observers for DetailObservers {
    const FOLDER: &str = "details";
    const NAMES_ALL_ITEMS: bool = true;
    const MAX_IN_MEMORY: usize = 4;

    fn observe(&mut self, step: &Step<'_>, log: &Log, settings: &Settings) {
        let &Step { event, reader, scorer, .. } = step;
        self.timeline.observe(event, scorer, &settings.rules);
        self.process.observe(event, reader.facts());
        self.phases.observe(event, reader.facts());
        briefs::observe(&mut self.brief, step, &[log], settings);
        self.saves.observe(event, reader.agent().profile().edits_save);
        self.warnings.observe(event);
        if matches!(event.kind, Kind::Prompt { .. }) && !event.aside {
            self.prompt_turn = event.turn;
        }
    }
}

impl Detail {
    pub fn timeline(&self, rules: &Rules) -> Timeline {
        self.observers.timeline.clone().finish(self.fold().scorer(), rules)
    }

    pub fn process(&self) -> Process {
        self.observers.process.process()
    }

    pub fn phases(&self) -> Vec<Phase> {
        self.observers.phases.clone().finish()
    }

    pub fn landmarks(&self) -> &[Landmark] {
        self.observers.phases.landmarks()
    }

    pub(crate) fn brief(&self, max_bytes: usize) -> String {
        briefs::write(&self.observers.brief, self.fold().reader(), max_bytes)
    }

    pub fn savings(&self) -> LoggedSavings {
        self.observers.saves.logged(&read_agent_ledger(self.fold().log()))
    }

    /// How many turns came before the user's last prompt.
    pub fn prompt_turn(&self) -> u32 {
        self.observers.prompt_turn
    }

    pub fn warnings(&self) -> &WarningCounts {
        &self.observers.warnings
    }
}
