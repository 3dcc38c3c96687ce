//! Shows the detectors one epoch, and turns what they find into a score.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use transcript::{Address, Event, Profile, Touch, paths};

use crate::areas::Areas;
use crate::factors::{Detectors, Epoch};
use crate::series::Turns;
use crate::{Factor, Finding, Judgement, Rules, Verdict};

#[derive(Clone, Copy)]
pub(crate) struct Scores {
    pub(crate) total: u32,
    pub(crate) drift: u32,
}

/// All that was gathered in one epoch. Its turns are stored apart, so they are passed in as `turns`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct EpochJudge {
    limit: u64,
    areas: Areas,
    detectors: Detectors,
    /// The factors that fire, each with the entry since which it does.
    onsets: Vec<(Factor, Address)>,
}

impl EpochJudge {
    /// `turns` ends with the turn that begins.
    pub(crate) fn begin_turn(&mut self, turns: Turns<'_>, limit: u64, rules: &Rules) {
        self.limit = limit;
        self.areas.begin_turn();
        self.detectors.begin_turn(&Epoch { turns, limit, areas: &self.areas, thresholds: &rules.thresholds });
    }

    pub(crate) fn touch(&mut self, touch: &Touch, call: Address, start_folder: Option<&str>) {
        let root = start_folder.map(|folder| paths::resolve(None, folder));
        let inside = match &root {
            Some(root) => paths::below(root, &touch.path),
            None => Some(touch.path.as_str()).filter(|path| !paths::is_absolute(path)),
        };
        if let Some(relative) = inside {
            self.areas.touch(relative);
        }
        self.detectors.touch(touch, inside.unwrap_or(&touch.path), call);
    }

    /// Blames `cause` for the factors that have begun to fire.
    pub(crate) fn note_onsets(&mut self, cause: Address, turns: Turns<'_>, rules: &Rules) {
        let onset = |(factor, _)| (factor, self.onset(factor).unwrap_or(cause));
        self.onsets = self.fired(&self.epoch(turns, rules), rules).map(onset).collect();
    }

    fn onset(&self, factor: Factor) -> Option<Address> {
        self.onsets.iter().find(|(known, _)| *known == factor).map(|&(_, address)| address)
    }

    pub(crate) fn observe(&mut self, event: &Event<'_>) {
        self.detectors.observe(event);
    }

    pub(crate) fn turn_area(&self) -> Option<&str> {
        self.areas.of_turn()
    }

    pub(crate) fn area_count(&self) -> usize {
        self.areas.seen().len()
    }

    /// The numbers alone, which is cheap enough for every turn.
    pub(crate) fn scores(&self, turns: Turns<'_>, rules: &Rules) -> Scores {
        let mut scores = Scores { total: 100, drift: 100 };
        for (factor, weight) in self.fired(&self.epoch(turns, rules), rules) {
            scores.total = scores.total.saturating_sub(weight);
            if factor.is_drift() {
                scores.drift = scores.drift.saturating_sub(weight);
            }
        }
        scores
    }

    pub(crate) fn judgement(&self, turns: Turns<'_>, rules: &Rules, agent: &Profile) -> Judgement {
        let epoch = self.epoch(turns, rules);
        let finding = |(id, weight): (Factor, u32)| Finding {
            id,
            weight,
            detail: self.detectors.detail(id, &epoch),
            advice: id.advice(agent),
            address: self.detectors.address(id).or(self.onset(id)).unwrap_or_default(),
        };
        let mut factors: Vec<Finding> = self.fired(&epoch, rules).map(finding).collect();
        factors.sort_by_key(|finding| Reverse(finding.weight));
        let score = self.scores(turns, rules).total;
        Judgement { score, verdict: Verdict::of(score, &rules.thresholds), factors }
    }

    fn epoch<'a>(&'a self, turns: Turns<'a>, rules: &'a Rules) -> Epoch<'a> {
        Epoch { turns, limit: self.limit, areas: &self.areas, thresholds: &rules.thresholds }
    }

    /// The factors that fire, each with its weight.
    fn fired(&self, epoch: &Epoch<'_>, rules: &Rules) -> impl Iterator<Item = (Factor, u32)> {
        let weighted = Factor::ALL.iter().map(|&factor| (factor, factor.weight(&rules.weights)));
        weighted.filter(|&(factor, weight)| weight > 0 && self.detectors.fires(factor, epoch))
    }
}
