//! Every threshold and weight, with its default. The config file sets these same structs.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use transcript::Reader;
use transcript::models::canonical;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Rules {
    /// No session's limit is higher than this, since quality falls long before a 1M window fills.
    pub budget: u64,
    /// The user's own limits, by canonical model id.
    pub limits: BTreeMap<String, u64>,
    pub thresholds: Thresholds,
    pub weights: Weights,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            budget: 367_000,
            limits: BTreeMap::new(),
            thresholds: Thresholds::default(),
            weights: Weights::default(),
        }
    }
}

/// Fills are shares of the limit. `docs/configuration.md` explains each field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Thresholds {
    pub filling: f64,
    pub full: f64,
    pub pinned_share: f64,
    pub churn_fill: f64,
    pub churn_ratio: f64,
    pub min_turns: u32,
    pub sprawl_areas: u32,
    pub pingpong_switches: u32,
    pub rereads: u32,
    pub reset_share: f64,
    pub reset_tokens: u64,
    pub bounded_score: u32,
    pub mixed_score: u32,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self {
            filling: 0.80,
            full: 0.92,
            pinned_share: 0.5,
            churn_fill: 0.5,
            churn_ratio: 1.8,
            min_turns: 8,
            sprawl_areas: 5,
            pingpong_switches: 12,
            rereads: 3,
            reset_share: 0.4,
            reset_tokens: 20_000,
            bounded_score: 72,
            mixed_score: 48,
        }
    }
}

/// The points that each factor takes off the score. 0 turns a factor off.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Weights {
    pub context_filling: u8,
    pub context_full: u8,
    pub context_pinned: u8,
    pub cache_churn_late: u8,
    pub task_sprawl: u8,
    pub task_pingpong: u8,
    pub reread_churn: u8,
}

impl Default for Weights {
    fn default() -> Self {
        Self {
            context_filling: 30,
            context_full: 25,
            context_pinned: 22,
            cache_churn_late: 18,
            task_sprawl: 18,
            task_pingpong: 12,
            reread_churn: 8,
        }
    }
}

/// The size at which a session is in trouble, and why we think so.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limit {
    pub tokens: u64,
    pub window: u64,
    pub source: Cow<'static, str>,
    pub guessed: bool,
}

impl Rules {
    pub(crate) fn limit(&self, reader: &Reader) -> Limit {
        let ceiling = reader.ceiling();
        let model = reader.facts().model.as_deref().filter(|_| !self.limits.is_empty());
        let (tokens, source, guessed) = match model.and_then(|model| self.limits.get(&canonical(model))) {
            Some(&own) => (own, "your agentgem config".into(), false),
            None if ceiling.point > self.budget => {
                (self.budget, format!("the budget ({})", ceiling.source).into(), ceiling.guessed)
            }
            None => (ceiling.point, ceiling.source, ceiling.guessed),
        };
        let source = if guessed { format!("a guess: {source}").into() } else { source };
        Limit { tokens: tokens.max(1), window: ceiling.window, source, guessed }
    }
}
