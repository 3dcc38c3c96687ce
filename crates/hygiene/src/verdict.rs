//! Scores, and the words for them.

use std::fmt;

use serde::{Deserialize, Serialize};
use transcript::Address;
use ts_rs::TS;

use crate::threshold::Threshold;
use crate::{Factor, Thresholds};

/// The lowest score that earns each verdict.
pub(crate) const BOUNDED_SCORE: Threshold = Threshold::count("bounded_score", 72, 0..=100);
pub(crate) const MIXED_SCORE: Threshold = Threshold::count("mixed_score", 48, 0..=u32::MAX);

/// Ordered from light to heavy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    #[default]
    Bounded,
    Mixed,
    Bloated,
}

impl Verdict {
    pub(crate) fn of(score: u32, thresholds: &Thresholds) -> Self {
        if f64::from(score) >= thresholds.get(BOUNDED_SCORE) {
            Self::Bounded
        } else if f64::from(score) >= thresholds.get(MIXED_SCORE) {
            Self::Mixed
        } else {
            Self::Bloated
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Bounded => "bounded",
            Self::Mixed => "mixed",
            Self::Bloated => "bloated",
        })
    }
}

/// A factor that fired.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Finding {
    // A plain string for the page, so that a new factor changes no generated type.
    #[ts(type = "string")]
    pub id: Factor,
    pub weight: u32,
    pub detail: String,
    pub advice: String,
    /// The entry that set it off.
    pub address: Address,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Judgement {
    pub score: u32,
    pub verdict: Verdict,
    /// Heaviest first.
    pub factors: Vec<Finding>,
}

impl Default for Judgement {
    fn default() -> Self {
        Self { score: 100, verdict: Verdict::Bounded, factors: Vec::new() }
    }
}

/// The first turn with the lowest score; turn 0 in a session that has none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Worst {
    pub turn: u32,
    pub score: u32,
    pub verdict: Verdict,
    pub factors: Vec<Finding>,
}

impl Worst {
    pub(crate) fn new(turn: u32, Judgement { score, verdict, factors }: Judgement) -> Self {
        Self { turn, score, verdict, factors }
    }
}
