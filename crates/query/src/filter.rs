//! What every list can be narrowed by.

use std::fmt::Display;
use std::str::FromStr;
use std::sync::Arc;

use catalog::Tracker;
use logs::Summary;
use serde::{Deserialize, Deserializer, Serialize, de};
use settings::{ProjectPattern, Settings};
use transcript::{Agent, paths};

use crate::Period;

const DEFAULT_LIMIT: usize = 20;
/// Stands for no project, model or tool.
pub(crate) const NONE: &str = "(none)";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Filter {
    pub agent: Option<Agent>,
    pub project: Option<String>,
    /// Leaves out the projects in folders below `project`.
    #[serde(deserialize_with = "from_text")]
    pub exact: bool,
    /// For the console: one project, spelled as the answers spell it.
    pub project_is: Option<String>,
    /// For the console: a part of a project's name or, with a slash in it, of its path.
    pub project_has: Option<String>,
    #[serde(flatten)]
    pub period: Period,
    /// 0 for all.
    #[serde(deserialize_with = "some_from_text")]
    pub limit: Option<usize>,
    /// The beginning of a session's id.
    pub id: Option<String>,
}

pub(crate) struct Matcher<'a> {
    filter: &'a Filter,
    project: Option<ProjectPattern>,
}

impl Matcher<'_> {
    pub(crate) fn admits_session(&self, summary: &Summary) -> bool {
        self.filter.id.as_ref().is_none_or(|prefix| summary.id.starts_with(prefix))
            && self.admits(summary.log.agent, summary.project.as_deref())
            && self.filter.period.overlaps(summary.started, summary.last_active)
    }

    pub(crate) fn admits(&self, agent: Agent, project: Option<&str>) -> bool {
        self.filter.agent.is_none_or(|wanted| wanted == agent)
            && self.filter.project_is.as_ref().is_none_or(|wanted| wanted == project.unwrap_or(NONE))
            && self.filter.project_has.as_ref().is_none_or(|part| project.is_some_and(|project| has(project, part)))
            && self
                .project
                .as_ref()
                .is_none_or(|pattern| pattern.matches(project) && (!self.filter.exact || pattern.is_exactly(project)))
    }
}

fn has(project: &str, part: &str) -> bool {
    let whole = if part.contains(['/', '\\']) { project } else { paths::name(project) };
    whole.to_lowercase().contains(&part.to_lowercase())
}

impl Filter {
    pub(crate) fn matcher(&self, settings: &Settings) -> Matcher<'_> {
        let project = self.project.as_ref().map(|pattern| ProjectPattern::new(pattern, &settings.folders.home));
        Matcher { filter: self, project }
    }

    /// Newest first.
    pub(crate) fn sessions(&self, tracker: &Tracker) -> Vec<Arc<Summary>> {
        let matcher = self.matcher(&tracker.settings());
        tracker.sessions(|summary| matcher.admits_session(summary))
    }

    pub(crate) fn max_rows(&self) -> usize {
        Some(self.limit.unwrap_or(DEFAULT_LIMIT)).filter(|&limit| limit > 0).unwrap_or(usize::MAX)
    }

    pub(crate) fn cut<T>(&self, mut rows: Vec<T>) -> Vec<T> {
        rows.truncate(self.max_rows());
        rows
    }

    /// Whether anything is left out, apart from what the limit cuts off.
    pub fn narrows(&self) -> bool {
        self.agent.is_some() || self.project.is_some() || !self.period.is_all_time()
    }
}

/// In a flattened struct, serde hands over each parameter as the text that the URL has.
fn from_text<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(deserializer: D) -> Result<T, D::Error> {
    String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
}

fn some_from_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<usize>, D::Error> {
    from_text(deserializer).map(Some)
}
