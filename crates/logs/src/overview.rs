//! The little that a status line or a hook needs of a session, whose stored form is small enough to load at every step.

use analysis::savings::{LoggedSavings, SaveFinder};
use serde::{Deserialize, Serialize};
use settings::Settings;

use crate::tier::{Observers, Tier};
use crate::{Log, Step, read_agent_ledger};

pub type Overview = Tier<OverviewObservers>;

#[derive(Default, Serialize, Deserialize)]
pub struct OverviewObservers {
    saves: SaveFinder,
}

impl Observers for OverviewObservers {
    const FOLDER: &str = "overviews";
    const NAMES_ALL_ITEMS: bool = false;
    const MAX_IN_MEMORY: usize = 32;

    fn observe(&mut self, step: &Step<'_>, _: &Log, _: &Settings) {
        self.saves.observe(step.event, step.reader.agent().profile().edits_save);
    }
}

impl Overview {
    pub fn savings(&self) -> LoggedSavings {
        self.observers.saves.logged(&read_agent_ledger(self.fold().log()))
    }
}
