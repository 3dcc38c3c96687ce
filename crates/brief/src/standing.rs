//! Where the work stands, from the deeds so far.

use serde::{Deserialize, Serialize};
use transcript::{Todo, paths};

use crate::deed::{Deed, Job, Plan};
use crate::git;
use crate::run::Run;

const MAX_FILES: usize = 200;
const MAX_TODOS: usize = 200;
const MAX_RUNS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum FileState {
    Changed,
    Staged,
    Committed,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct EditedFile {
    pub(crate) path: String,
    pub(crate) turn: u32,
    pub(crate) state: FileState,
    /// Written without having been read, and not staged since, so most likely unknown to git.
    is_new: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Failure {
    pub(crate) run: Run,
    pub(crate) output: String,
    pub(crate) turn: u32,
}

/// In each list the latest comes first, except for the to-dos. A number beside an item is its turn.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Standing {
    pub(crate) edited: Vec<EditedFile>,
    pub(crate) read: Vec<String>,
    pub(crate) failures: Vec<Failure>,
    pub(crate) passed: Vec<(Run, u32)>,
    pub(crate) plan: Plan,
    pub(crate) jobs: Vec<(Job, u32)>,
    /// Each with the number by which the agent knows it.
    pub(crate) todos: Vec<(usize, Todo)>,
    /// Whether the to-dos are an earlier session's, which this one cannot close.
    has_inherited_todos: bool,
    has_staged: bool,
    /// The last folder outside the start folder in which a command ran, and under which a file was edited.
    other_checkout: Option<String>,
}

fn put_first<T>(list: &mut Vec<T>, item: T, max: usize, is_same: impl Fn(&T, &T) -> bool) {
    list.retain(|known| !is_same(known, &item));
    list.insert(0, item);
    list.truncate(max);
}

impl Standing {
    pub(crate) fn apply(&mut self, deed: Deed, turn: u32) {
        match deed {
            Deed::Read(path) => put_first(&mut self.read, path, MAX_FILES, PartialEq::eq),
            Deed::Edited(path) => self.edit(path, turn, false),
            Deed::Wrote(path) => self.edit(path, turn, true),
            Deed::Staged { paths, with_new } => self.stage(&paths, with_new),
            Deed::Committed(folder) => self.commit(&folder),
            Deed::SawChanges(paths) => self.note_changes(&paths),
            Deed::Passed(run) => {
                self.note_folder(&run);
                self.failures.retain_mut(|failure| !run.clears(&mut failure.run));
                if run.check.is_some() {
                    put_first(&mut self.passed, (run, turn), MAX_RUNS, |one, other| one.0.is_same_as(&other.0));
                }
            }
            Deed::Failed(run, output) => {
                self.note_folder(&run);
                let is_same = |one: &Failure, other: &Failure| one.run.is_same_as(&other.run);
                put_first(&mut self.failures, Failure { run, output, turn }, MAX_RUNS, is_same);
            }
            Deed::MovedTo(folder) => self.other_checkout = Some(folder),
            Deed::Planned(plan) => self.plan = Plan { file: plan.file.or(self.plan.file.take()), ..plan },
            Deed::ListedTodos(todos) => {
                self.todos = (1..=MAX_TODOS).zip(todos).collect();
                self.has_inherited_todos = turn == 0;
            }
            Deed::SetTodo(number, todo) => self.set_todo(number, todo),
            Deed::Started(job) => put_first(&mut self.jobs, (job, turn), MAX_RUNS, |one, other| one.0.id == other.0.id),
            Deed::Ended(id) => self.jobs.retain(|(job, _)| job.id != id),
        }
    }

    pub(crate) fn other_checkout(&self) -> Option<&str> {
        self.other_checkout.as_deref()
    }

    fn note_folder(&mut self, run: &Run) {
        let Some(folder) = run.folder.as_deref().map(|folder| folder.trim_end_matches('/')) else { return };
        let is_inside_known = self.other_checkout().is_some_and(|known| paths::below(known, folder).is_some());
        let holds_edits = self.edited.iter().any(|file| paths::below(folder, &file.path).is_some());
        // A folder such as `/tmp` is no checkout, and its name is short as it is.
        if paths::is_absolute(folder) && folder.matches('/').count() > 2 && holds_edits && !is_inside_known {
            self.other_checkout = Some(folder.to_owned());
        }
    }

    fn note_changes(&mut self, changed: &[String]) {
        // The paths may begin above the start folder.
        let is_listed =
            |file: &str| changed.iter().any(|path| git::covers(path, file) || path.ends_with(&format!("/{file}")));
        for file in self.edited.iter_mut().filter(|file| git::covers("", &file.path) && !is_listed(&file.path)) {
            file.state = FileState::Committed;
        }
    }

    fn edit(&mut self, path: String, turn: u32, is_whole: bool) {
        if is_plan_file(&path, !self.plan.text.is_empty()) && self.plan.file.as_ref() != Some(&path) {
            self.plan = Plan { file: Some(path.clone()), text: String::new() };
        }
        let known = self.edited.iter().find(|file| file.path == path);
        let is_new = known.map_or_else(|| is_whole && !self.read.contains(&path), |file| file.is_new);
        let file = EditedFile { path, turn, state: FileState::Changed, is_new };
        put_first(&mut self.edited, file, MAX_FILES, |one, other| one.path == other.path);
    }

    fn stage(&mut self, paths: &[String], with_new: bool) {
        self.has_staged = true;
        for file in self.edited.iter_mut().filter(|file| file.state == FileState::Changed && (with_new || !file.is_new))
        {
            if paths.iter().any(|path| git::covers(path, &file.path)) {
                (file.state, file.is_new) = (FileState::Staged, false);
            }
        }
    }

    fn commit(&mut self, folder: &str) {
        // If the log shows no staging, the user or a hook has done it.
        let takes_all = !std::mem::take(&mut self.has_staged);
        for file in &mut self.edited {
            if file.state == FileState::Staged || takes_all && git::covers(folder, &file.path) {
                file.state = FileState::Committed;
            }
        }
    }

    fn set_todo(&mut self, number: Option<usize>, todo: Todo) {
        if !todo.text.is_empty() && std::mem::take(&mut self.has_inherited_todos) {
            self.todos.clear();
        }
        let number = number.unwrap_or_else(|| self.todos.last().map_or(1, |(last, _)| last.saturating_add(1)));
        match self.todos.iter_mut().find(|(known, _)| *known == number) {
            Some(_) if self.has_inherited_todos => {}
            Some((_, known)) if todo.text.is_empty() => known.state = todo.state,
            Some((_, known)) => *known = todo,
            None if todo.text.is_empty() => {}
            None => self.todos.push((number, todo)),
        }
        self.todos.drain(..self.todos.len().saturating_sub(MAX_TODOS));
    }
}

/// A mere name, such as `pricing-plan.md`, does not outrank a plan that was approved.
fn is_plan_file(path: &str, has_approved: bool) -> bool {
    let path = format!("/{}", path.to_lowercase());
    let mut words = paths::name(&path).split(|letter: char| !letter.is_alphabetic());
    path.ends_with(".md") && (path.contains("/plans/") || !has_approved && words.any(|word| word == "plan"))
}
