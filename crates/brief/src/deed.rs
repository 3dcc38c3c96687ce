//! What the agent has done that changes where the work stands.

use serde::{Deserialize, Serialize};
use transcript::Todo;

use crate::run::Run;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Deed {
    Read(String),
    Edited(String),
    /// A whole file, which may be new.
    Wrote(String),
    /// Made the files under `paths` ready for the next commit. An empty path is the start folder.
    Staged {
        paths: Vec<String>,
        with_new: bool,
    },
    /// In this folder.
    Committed(String),
    /// Git has said that only these paths have changes.
    SawChanges(Vec<String>),
    Passed(Run),
    /// With the telling part of the output.
    Failed(Run, String),
    /// An earlier brief says that the work is in this other checkout.
    MovedTo(String),
    Planned(Plan),
    ListedTodos(Vec<Todo>),
    /// Adds an item, or changes the one with this number. Empty text stays as it was.
    SetTodo(Option<usize>, Todo),
    Started(Job),
    /// The job with this id.
    Ended(String),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Plan {
    pub(crate) file: Option<String>,
    /// As the user approved it; empty if only the file is known.
    pub(crate) text: String,
}

/// A subagent, or a command in the background.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Job {
    pub(crate) id: String,
    pub(crate) label: String,
    pub(crate) is_subagent: bool,
}
