//! One line of the table, in Markdown.

use std::fmt;
use std::time::Duration;

use anyhow::{Error, Result};

pub(crate) const HEADING: &str = "| Work | Figure | Target | Result |\n|---|---|---|---|";

pub(crate) struct Row([String; 4]);

impl Row {
    pub(crate) fn judged(work: &str, figure: String, target: String, is_met: bool) -> Self {
        Self([work.into(), figure, target, if is_met { "met" } else { "MISSED" }.into()])
    }

    pub(crate) fn at_most(work: &str, figure: f64, most: f64, unit: &str) -> Self {
        Self::judged(work, format!("{figure:.2} {unit}"), format!("at most {most} {unit}"), figure <= most)
    }

    /// `figure` as a multiple of `base`.
    pub(crate) fn ratio(work: &str, figure: Duration, base: Duration, most: f64) -> Self {
        let ratio = figure.div_duration_f64(base);
        let figure = format!("{ratio:.3} times ({figure:.2?} against {base:.2?})");
        Self::judged(work, figure, format!("at most {most} times"), ratio <= most)
    }

    /// Our time against a peer's, if one was given.
    pub(crate) fn against(work: &str, ours: Result<Duration>, peer: Option<Result<Duration>>, most: f64) -> Self {
        match (ours, peer) {
            (Err(error), _) | (_, Some(Err(error))) => Self::failed(work, &error),
            (Ok(ours), Some(Ok(theirs))) => Self::ratio(work, ours, theirs, most),
            (Ok(ours), None) => {
                Self([work.into(), format!("{ours:.2?}"), format!("at most {most} times"), "no peer given".into()])
            }
        }
    }

    pub(crate) fn failed(work: &str, error: &Error) -> Self {
        Self([work.into(), format!("{error:#}"), String::new(), "FAILED".into()])
    }
}

impl fmt::Display for Row {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [work, figure, target, result] = &self.0;
        write!(formatter, "| {work:<56} | {figure:<42} | {target:<22} | {result} |")
    }
}
