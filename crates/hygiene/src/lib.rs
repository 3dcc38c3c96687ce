//! Folds a session's events into turns, factors, verdicts and nudges.
//!
//! There is no I/O, no clock and no agent's field name here: the same events and rules always give the same result.

mod activity;
mod advice;
mod episodes;
mod factors;
mod forecast;
mod record;
mod rules;
mod scorer;
mod series;
mod timeline;
mod verdict;
mod window;

pub use activity::Category;
pub use episodes::{Cut, Episode};
pub use factors::Factor;
pub use record::NudgeTurn;
pub use rules::{Limit, Rules, Thresholds, Weights};
pub use scorer::{Context, Scorer, Standing};
pub use timeline::{Cause, Jump, Marker, Nudge, Point, Recorder, Timeline};
pub use verdict::{Finding, Judgement, Verdict, Worst};
pub use window::{Item, Window};

/// A token count for reading at a glance: `950`, `9.5k`, `141k`, `2.9M`.
pub fn short(tokens: u64) -> String {
    let (unit, suffix) = match tokens {
        0..1_000 => return tokens.to_string(),
        1_000..999_500 => (1e3, "k"),
        999_500..999_500_000 => (1e6, "M"),
        _ => (1e9, "G"),
    };
    let value = tokens as f64 / unit;
    let digits = format!("{value:.*}", usize::from(value < 9.95));
    format!("{}{suffix}", digits.trim_end_matches(".0"))
}

/// `1 turn`, `2 turns`.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or_default();
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
