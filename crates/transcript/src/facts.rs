//! What a log tells of its session as a whole.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::estimate::Estimate;
use crate::title::Title;
use crate::{Lineage, LoggedActivity, Prefix, paths};

/// Bounds what a hostile log can make us store.
const LONGEST_FACT: usize = 1024;

/// What is known about a session so far.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    pub id: String,
    /// The session that this one is a subagent of.
    pub parent: Option<String>,
    /// The working directory in which the session began. Paths are shown relative to it.
    pub start_folder: Option<String>,
    /// The working directory now, against which the paths in calls are resolved.
    pub current_folder: Option<String>,
    pub branch: Option<String>,
    pub model: Option<String>,
    /// That of the client which wrote last, for the agents where it matters.
    pub client_version: Option<[u32; 3]>,
    pub turns: u32,
    pub activity: LoggedActivity,
    /// Whether a brief of ours is in the context that the session has now.
    pub has_brief: bool,
    /// When it came, if its record says.
    pub briefed_at: Option<Timestamp>,
    /// Whether the log's times name no zone, and were read as ours.
    pub has_local_times: bool,
    pub lineage: Lineage,
    pub prefix: Option<Prefix>,
    /// The largest prompt since the model last changed.
    pub(crate) peak: u64,
    pub(crate) title: Title,
    pub(crate) estimate: Estimate,
    /// A worktree that the agent made, and the folder that it was made from.
    worktree: Option<(String, String)>,
}

impl Facts {
    pub(crate) fn drop_brief(&mut self) {
        (self.has_brief, self.briefed_at) = (false, None);
    }

    pub fn title(&self) -> Option<&str> {
        self.title.best()
    }

    /// The start folder, or the folder that the log says it is a worktree of.
    pub fn project_folder(&self) -> Option<&str> {
        let start = self.start_folder.as_deref()?;
        let made_from = self.worktree.as_ref().filter(|(path, _)| path == start || paths::below(path, start).is_some());
        Some(made_from.map_or(start, |(_, origin)| origin))
    }

    pub(crate) fn note_worktree(&mut self, path: &str, origin: &str) {
        self.worktree.get_or_insert_with(|| (bounded(path), bounded(origin)));
    }

    pub(crate) fn set_id(&mut self, id: &str) {
        self.id = bounded(id);
    }

    pub(crate) fn set_parent(&mut self, id: &str) {
        self.parent = Some(bounded(id));
    }

    pub(crate) fn set_branch(&mut self, branch: &str) {
        update(&mut self.branch, branch);
    }

    pub(crate) fn set_client_version(&mut self, version: &str) {
        let mut numbers = version.split(['.', '-']).map(|number| number.parse().ok());
        let mut next = || numbers.next().flatten();
        if let (Some(major), Some(minor), Some(patch)) = (next(), next(), next()) {
            self.client_version = Some([major, minor, patch]);
        }
    }

    pub(crate) fn enter(&mut self, folder: &str) {
        update(&mut self.current_folder, folder);
        self.start_folder.get_or_insert_with(|| bounded(folder));
    }

    /// Returns whether this is a change of model.
    pub(crate) fn set_model(&mut self, model: &str) -> bool {
        let had_model = self.model.is_some();
        let switched = update(&mut self.model, model) && had_model;
        if switched {
            self.peak = 0;
        }
        switched
    }
}

pub(crate) fn bounded(text: &str) -> String {
    text[..text.floor_char_boundary(LONGEST_FACT)].to_owned()
}

pub(crate) fn update(slot: &mut Option<String>, value: &str) -> bool {
    let changed = slot.as_deref() != Some(value);
    if changed {
        *slot = Some(bounded(value));
    }
    changed
}
