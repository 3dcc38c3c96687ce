//! `context-full`: the context is close to its limit, or over it.

use serde::{Deserialize, Serialize};
use transcript::Profile;

use super::detector::{Detector, Epoch};
use crate::short;
use crate::threshold::Threshold;

const FULL: Threshold = Threshold::share("full", 0.92);

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct ContextFull;

impl Detector for ContextFull {
    const WEIGHT: u8 = 25;
    const IS_DRIFT: bool = false;
    const THRESHOLDS: &[Threshold] = &[FULL];

    fn fires(&self, epoch: &Epoch<'_>) -> bool {
        epoch.fill() >= epoch.thresholds.get(FULL)
    }

    fn detail(&self, epoch: &Epoch<'_>) -> String {
        let tokens = epoch.turns.last_tokens();
        match epoch.limit.checked_sub(tokens) {
            Some(0) => "no tokens are left below the limit".to_owned(),
            Some(room) => format!("only {} tokens are left below the limit", short(room)),
            None => format!("{} tokens over the limit", short(tokens - epoch.limit)),
        }
    }

    fn advice(_: &Profile) -> String {
        "Compact it or start afresh now.".to_owned()
    }
}
