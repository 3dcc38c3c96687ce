//! `context-pinned`: the context has been filling for most of the epoch.

use serde::{Deserialize, Serialize};
use transcript::Profile;

use super::cache_churn_late::MIN_TURNS;
use super::context_filling::FILLING;
use super::detector::{Detector, Epoch};
use crate::percent;
use crate::threshold::Threshold;

const PINNED_SHARE: Threshold = Threshold::share("pinned_share", 0.5);

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct ContextPinned {
    /// The limit that `high_turns` was counted under.
    limit: u64,
    /// The turns that are filling.
    high_turns: usize,
}

impl Detector for ContextPinned {
    const WEIGHT: u8 = 22;
    const IS_DRIFT: bool = true;
    const THRESHOLDS: &[Threshold] = &[PINNED_SHARE];

    fn begin_turn(&mut self, epoch: &Epoch<'_>) {
        let filling = epoch.thresholds.get(FILLING);
        let is_high = |tokens: u64| tokens as f64 / epoch.limit as f64 >= filling;
        if epoch.limit == self.limit {
            self.high_turns += usize::from(is_high(epoch.turns.last_tokens()));
        } else {
            // Earlier turns are judged by today's limit too.
            self.limit = epoch.limit;
            self.high_turns = epoch.turns.tokens().filter(|&tokens| is_high(tokens)).count();
        }
    }

    fn fires(&self, epoch: &Epoch<'_>) -> bool {
        let turns = epoch.turns.len() as f64;
        turns >= epoch.thresholds.get(MIN_TURNS)
            && epoch.fill() >= epoch.thresholds.get(FILLING)
            && self.high_turns as f64 > turns * epoch.thresholds.get(PINNED_SHARE)
    }

    fn detail(&self, epoch: &Epoch<'_>) -> String {
        let filling = percent(epoch.thresholds.get(FILLING));
        format!("{} of {} turns were at least {filling} full", self.high_turns, epoch.turns.len())
    }

    fn advice(_: &Profile) -> String {
        "Every turn pays for this size, until you compact or start afresh.".to_owned()
    }
}
