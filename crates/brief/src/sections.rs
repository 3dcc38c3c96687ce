//! The parts of a brief that say where the work stands, and the headings of all parts.

use std::collections::HashSet;

use transcript::{TodoState, paths};

use crate::deed::{Job, Run};
use crate::mask::Masker;
use crate::page::{Block, Section, Voice, Worth};
use crate::standing::{EditedFile, Failure, FileState, Standing};

// Later releases find the parts of a brief in a log by these words.
pub(crate) const EARLIER_PROMPTS: &str = "What the user typed before, oldest first";
pub(crate) const LATEST_PROMPT: &str = "The user's latest request";
pub(crate) const PLAN: &str = "The plan";
pub(crate) const TODOS: &str = "Open to-dos";
pub(crate) const JOBS: &str = "Started, and not seen to end";
pub(crate) const EDITED: &str = "Files edited, latest first";
pub(crate) const FAILED: &str = "Failed, and not passed since";
pub(crate) const PASSED: &str = "Commands that passed";
pub(crate) const WORDS: &str = "The agent's last words";
pub(crate) const CALLS: &str = "The last calls, latest first";
pub(crate) const READ: &str = "Files read, latest first";
pub(crate) const CODE: &str = "Single lines of the code in play, as last seen";
pub(crate) const NAMES: &str = "Names in play, from calls and tool output";
pub(crate) const PLAN_FILE: &str = "In the file ";
const NOT_COMMITTED: &str = "Not committed, as far as the log shows:";
const OUTSIDE: &str = "Outside the project:";
pub(crate) const COMMITTED: &str = "Committed:";

/// An edit, or the failure of something other than a check, is news for this many turns.
const RECENT_TURNS: u32 = 25;
/// A command that nobody has asked after for this long has most likely ended.
const JOB_TURNS: u32 = 40;
const MAX_FAILURES: usize = 2;
const MAX_PASSED: usize = 4;
const MAX_READ: usize = 12;

pub(crate) struct Sections<'a> {
    pub(crate) standing: &'a Standing,
    pub(crate) masker: &'a Masker,
    pub(crate) turn: u32,
}

fn when(turn: u32) -> String {
    if turn == 0 { "earlier session".to_owned() } else { format!("turn {turn}") }
}

fn label_of(file: &EditedFile) -> &'static str {
    match file.state {
        _ if paths::is_absolute(&file.path) || file.path.starts_with(".git/") => OUTSIDE,
        FileState::Committed => COMMITTED,
        FileState::Changed | FileState::Staged => NOT_COMMITTED,
    }
}

impl Sections<'_> {
    fn age(&self, turn: u32) -> u32 {
        self.turn.saturating_sub(turn)
    }

    pub(crate) fn plan(&self) -> Section {
        let plan = &self.standing.plan;
        let file = plan.file.iter().map(|file| self.masker.mask(&format!("{PLAN_FILE}{file}")));
        let worth = if plan.file.is_some() { Worth::Useful } else { Worth::Context };
        let grades = [(300, Worth::State), (1_200, worth), (usize::MAX, Worth::Filler)];
        let text = Block::quote(Voice::Agent, &self.masker.mask(&plan.text), &grades);
        let blocks = vec![Block::list(file, &[(usize::MAX, Worth::State)]), text.labelled("As the user approved it:")];
        Section { heading: PLAN, blocks }
    }

    pub(crate) fn todos(&self) -> Section {
        let open = self.standing.todos.iter().filter(|(_, todo)| todo.state == TodoState::Open);
        let texts = open.map(|(_, todo)| self.masker.mask(&todo.text));
        Section { heading: TODOS, blocks: vec![Block::list(texts, &[(700, Worth::State), (2_000, Worth::Useful)])] }
    }

    pub(crate) fn jobs(&self) -> Section {
        let running = self.standing.jobs.iter().filter(|(job, turn)| job.is_subagent || self.age(*turn) <= JOB_TURNS);
        let describe = |(Job { id, label, is_subagent }, turn): &(Job, u32)| {
            let kind = if *is_subagent { "Subagent" } else { "Command" };
            self.masker.mask(&format!("{kind} {id} ({}): {label}", when(*turn)))
        };
        let list = Block::list(running.map(describe), &[(500, Worth::State), (usize::MAX, Worth::Useful)]);
        Section { heading: JOBS, blocks: vec![list] }
    }

    pub(crate) fn edited(&self) -> Section {
        let list = |label: &str, older: Worth| {
            let files: Vec<_> = self.standing.edited.iter().filter(|file| label_of(file) == label).collect();
            let recent = files.iter().take_while(|file| self.age(file.turn) <= RECENT_TURNS);
            let recent_bytes: usize = recent.map(|file| file.path.len() + 1).sum();
            let grades = [(recent_bytes.min(1_500), Worth::State), (400, older), (900, Worth::Filler)];
            Block::list(files.iter().map(|file| self.masker.mask(&file.path)), &grades).labelled(label)
        };
        let blocks =
            vec![list(NOT_COMMITTED, Worth::Context), list(COMMITTED, Worth::Useful), list(OUTSIDE, Worth::Filler)];
        Section { heading: EDITED, blocks }
    }

    pub(crate) fn failed(&self) -> Section {
        let matters = |Failure { run, turn, .. }: &&Failure| {
            let is_git = run.acts.iter().any(|act| act == "git commit" || act == "git push");
            run.check.is_some() || is_git || self.age(*turn) <= RECENT_TURNS
        };
        let latest: Vec<_> = self.standing.failures.iter().filter(matters).take(MAX_FAILURES).collect();
        let block = |(newer, Failure { run, output, turn }): (usize, &&Failure)| {
            let grades: &[_] = match newer {
                0 => &[(450, Worth::State), (900, Worth::Useful)],
                _ => &[(200, Worth::Context), (500, Worth::Filler)],
            };
            let output = self.masker.mask(if output.is_empty() { "(no output)" } else { output });
            let label = self.masker.mask(&format!("$ {} ({})", run.command, when(*turn)));
            Block::quote(Voice::Tool, &output, grades).labelled(&label)
        };
        Section { heading: FAILED, blocks: latest.iter().enumerate().map(block).rev().collect() }
    }

    pub(crate) fn passed(&self) -> Section {
        // One of each kind comes first, such as a test, a build and a linter.
        let (mut kinds, mut runs) = (HashSet::new(), self.standing.passed.iter().collect::<Vec<_>>());
        runs.sort_by_cached_key(|(run, _)| !kinds.insert(run.kind_of_check()));
        let describe = |(run, turn): &(Run, u32)| self.masker.mask(&format!("{} ({})", run.to_repeat(), when(*turn)));
        let lines = runs.into_iter().take(MAX_PASSED).map(describe);
        Section {
            heading: PASSED,
            blocks: vec![
                Block::list(lines, &[(150, Worth::Context), (300, Worth::Useful), (600, Worth::Filler)]).partial(),
            ],
        }
    }

    pub(crate) fn read(&self) -> Section {
        let is_edited = |path: &String| self.standing.edited.iter().any(|file| file.path == *path);
        let only_read = self.standing.read.iter().filter(|path| !is_edited(path)).take(MAX_READ);
        let paths = only_read.map(|path| self.masker.mask(path));
        Section {
            heading: READ,
            blocks: vec![Block::list(paths, &[(350, Worth::Useful), (700, Worth::Filler)]).partial()],
        }
    }
}
