//! The parts of a brief that say where the work stands, and the headings of all parts.

use std::collections::HashSet;

use transcript::{TodoState, paths};

use crate::arguments::LONGEST_LABEL;
use crate::deed::Job;
use crate::mask::Masker;
use crate::page::{Block, Section, Voice, Worth};
use crate::run::Run;
use crate::standing::{EditedFile, Failure, FileState, Standing};
use crate::text::opening;

// Later releases find the parts of a brief in a log by these words.
pub(crate) const EARLIER_PROMPTS: &str = "What the user typed before, oldest first";
pub(crate) const LATEST_PROMPT: &str = "The user's latest request";
pub(crate) const PLAN: &str = "The plan";
pub(crate) const TODOS: &str = "Open to-dos";
pub(crate) const EDITED: &str = "Files edited, latest first";
pub(crate) const FAILED: &str = "Failed, and not passed since";
pub(crate) const PASSED: &str = "Commands that passed";
pub(crate) const WORDS: &str = "The agent's last words";
const CALLS: &str = "The last calls, latest first";
pub(crate) const READ: &str = "Files read, latest first";
pub(crate) const CODE: &str = "Single lines of the code in play, as last seen";
pub(crate) const NAMES: &str = "Names in play, from calls and tool output";
/// Stands for a checkout other than the one in which the session began.
pub(crate) const WORK: &str = "$WORK";
pub(crate) const PLAN_FILE: &str = "In the file ";
const JOBS: &str = "Started, and not seen to end";
const NOT_COMMITTED: &str = "Not committed, as far as the log shows:";
const OUTSIDE: &str = "Outside the project:";
pub(crate) const COMMITTED: &str = "Committed or clean:";

/// An edit, or the failure of something other than a check, is news for this many turns.
const RECENT_TURNS: u32 = 25;
/// A command that began this long ago has most likely ended, and one that failed then has most likely been mended.
const STALE_TURNS: u32 = 40;
const MAX_FAILURES: usize = 2;
const MAX_PASSED: usize = 4;
const MAX_CALLS: usize = 5;
const MAX_READ: usize = 12;

pub(crate) struct Sections<'a> {
    pub(crate) standing: &'a Standing,
    pub(crate) masker: &'a Masker,
    pub(crate) turn: u32,
}

fn when(turn: u32) -> String {
    if turn == 0 { "earlier session".to_owned() } else { format!("turn {turn}") }
}

fn label_of(file: &EditedFile, other_checkout: Option<&str>) -> &'static str {
    let is_in_other = other_checkout.is_some_and(|folder| paths::below(folder, &file.path).is_some());
    match file.state {
        _ if paths::is_absolute(&file.path) && !is_in_other || file.path.starts_with(".git/") => OUTSIDE,
        FileState::Committed => COMMITTED,
        FileState::Changed | FileState::Staged => NOT_COMMITTED,
    }
}

impl Sections<'_> {
    fn age(&self, turn: u32) -> u32 {
        self.turn.saturating_sub(turn)
    }

    fn show(&self, text: &str) -> String {
        let text = self.masker.mask(text);
        self.standing.other_checkout().map_or_else(|| text.clone(), |folder| text.replace(folder, WORK))
    }

    /// `labels` has the latest first.
    pub(crate) fn calls<'l>(&self, labels: impl Iterator<Item = &'l String>) -> Section {
        let lines = labels.take(MAX_CALLS).map(|label| opening(&self.show(label), LONGEST_LABEL));
        let list = Block::list(lines, &[(150, Worth::Context), (350, Worth::Useful), (usize::MAX, Worth::Filler)]);
        Section { heading: CALLS, blocks: vec![list.partial()] }
    }

    pub(crate) fn plan(&self) -> Section {
        let plan = &self.standing.plan;
        let file = plan.file.iter().map(|file| self.show(&format!("{PLAN_FILE}{file}")));
        let worth = if plan.file.is_some() { Worth::Useful } else { Worth::Context };
        let grades = [(300, Worth::State), (1_200, worth), (usize::MAX, Worth::Filler)];
        let text = Block::quote(Voice::Agent, &self.masker.mask(&plan.text), &grades);
        let blocks = vec![Block::list(file, &[(usize::MAX, Worth::State)]), text.labelled("As the user approved it:")];
        Section { heading: PLAN, blocks }
    }

    pub(crate) fn todos(&self) -> Section {
        let texts = self.standing.todos.iter().filter_map(|(_, todo)| match todo.state {
            TodoState::Open => Some(self.show(&todo.text)),
            TodoState::InProgress => Some(self.show(&format!("{} (in progress)", todo.text))),
            TodoState::Closed => None,
        });
        Section { heading: TODOS, blocks: vec![Block::list(texts, &[(700, Worth::State), (2_000, Worth::Useful)])] }
    }

    pub(crate) fn jobs(&self) -> Section {
        let running = self.standing.jobs.iter().filter(|(job, turn)| job.is_subagent || self.age(*turn) <= STALE_TURNS);
        let describe = |(Job { id, label, is_subagent }, turn): &(Job, u32)| {
            let kind = if *is_subagent { "Subagent" } else { "Command" };
            self.show(&format!("{kind} {id} ({}): {label}", when(*turn)))
        };
        let list = Block::list(running.map(describe), &[(500, Worth::State), (usize::MAX, Worth::Useful)]);
        Section { heading: JOBS, blocks: vec![list] }
    }

    pub(crate) fn edited(&self) -> Section {
        let other_checkout = self.standing.other_checkout();
        let list = |label: &str, older: Worth| {
            let files: Vec<_> =
                self.standing.edited.iter().filter(|file| label_of(file, other_checkout) == label).collect();
            let recent = files.iter().take_while(|file| self.age(file.turn) <= RECENT_TURNS);
            let recent_bytes: usize = recent.map(|file| file.path.len() + 1).sum();
            let grades = [(recent_bytes.min(1_500), Worth::State), (400, older), (900, Worth::Filler)];
            Block::list(files.iter().map(|file| self.show(&file.path)), &grades).labelled(label)
        };
        let blocks =
            vec![list(NOT_COMMITTED, Worth::Context), list(COMMITTED, Worth::Useful), list(OUTSIDE, Worth::Filler)];
        Section { heading: EDITED, blocks }
    }

    pub(crate) fn failed(&self) -> Section {
        let matters = |Failure { run, turn, .. }: &&Failure| {
            let is_git = run.does("git commit") || run.does("git push");
            // Agents seldom run the very same check again, so an old failure yields to any later pass.
            let is_stale =
                self.age(*turn) > STALE_TURNS && self.standing.passed.iter().any(|(_, passed)| passed > turn);
            (run.check.is_some() || is_git) && !is_stale || self.age(*turn) <= RECENT_TURNS
        };
        let latest: Vec<_> = self.standing.failures.iter().filter(matters).take(MAX_FAILURES).collect();
        let block = |(newer, Failure { run, output, turn }): (usize, &&Failure)| {
            let grades: &[_] = match newer {
                0 => &[(450, Worth::State), (900, Worth::Useful)],
                _ => &[(200, Worth::Context), (500, Worth::Filler)],
            };
            let output = self.show(if output.is_empty() { "(no output)" } else { output });
            let label = self.show(&format!("$ {} ({})", run.command, when(*turn)));
            Block::quote(Voice::Tool, &output, grades).labelled(&label)
        };
        Section { heading: FAILED, blocks: latest.iter().enumerate().map(block).rev().collect() }
    }

    pub(crate) fn passed(&self) -> Section {
        // One of each kind comes first, such as a test, a build and a linter.
        let (mut kinds, mut runs) = (HashSet::new(), self.standing.passed.iter().collect::<Vec<_>>());
        runs.sort_by_cached_key(|(run, _)| !kinds.insert(run.kind_of_check()));
        let describe = |(run, turn): &(Run, u32)| {
            self.show(&format!("{} ({})", run.bare_check.as_ref().unwrap_or(&run.command), when(*turn)))
        };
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
        let paths = only_read.map(|path| self.show(path));
        Section {
            heading: READ,
            blocks: vec![Block::list(paths, &[(350, Worth::Useful), (700, Worth::Filler)]).partial()],
        }
    }
}
