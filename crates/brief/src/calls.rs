//! Pairs calls with their results, and says what each has done.

use serde::{Deserialize, Serialize};
use transcript::{Action, Call, Facts, Meaning, OpenCalls, Todo, ToolResult, Touch, paths, simple_commands};

use crate::arguments::{self, LONGEST_LABEL};
use crate::commands;
use crate::deed::{Deed, Job, Plan};
use crate::text::{clean, line, opening};

const MAX_OPEN: usize = 48;
const MAX_JOBS: usize = 16;
const LONGEST_SCRIPT: usize = 16 << 10;
const LONGEST_PATH: usize = 200;
const LONGEST_TODO: usize = 160;
const LONGEST_PLAN: usize = 6_000;

/// What is remembered of a call until its result comes.
#[derive(Serialize, Deserialize)]
pub(crate) struct OpenCall {
    purpose: Purpose,
    /// What it will have done, unless it fails.
    deeds: Vec<Deed>,
    /// The one file that it is about.
    pub(crate) file: Option<String>,
    /// Whether another program words its result, and so could pose as the agent.
    pub(crate) is_foreign: bool,
}

#[derive(Serialize, Deserialize)]
enum Purpose {
    Script(String),
    Subagent(Job),
    /// Asks after a job, or stops it.
    Job {
        id: String,
        stops: bool,
    },
    NewTodo(Todo),
    Handoff,
    Other,
}

impl OpenCall {
    /// Whether its result is a brief that we wrote.
    pub(crate) fn asks_for_brief(&self) -> bool {
        match &self.purpose {
            Purpose::Script(script) if script.contains("agentgem handoff") => {
                let commands: Vec<_> =
                    simple_commands(script).into_iter().skip_while(|words| words[0] == "cd").collect();
                matches!(&commands[..], [words] if words.starts_with(&["agentgem".into(), "handoff".into()]))
            }
            purpose => matches!(purpose, Purpose::Handoff),
        }
    }

    pub(crate) fn is_subagent(&self) -> bool {
        matches!(self.purpose, Purpose::Subagent(_))
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Calls {
    open: OpenCalls<OpenCall, MAX_OPEN>,
    /// The ids of what runs in the background, each with its script if it is one.
    jobs: Vec<(String, Option<String>)>,
}

fn bounded(todo: &Todo) -> Todo {
    Todo { text: line(&todo.text, LONGEST_TODO), ..*todo }
}

impl Calls {
    /// Returns what is as good as done, and the file that the call is about.
    pub(crate) fn open(&mut self, call: &Call<'_>, facts: &Facts) -> (Vec<Deed>, Option<String>) {
        let mut touches = call.touches(facts.current_folder.as_deref());
        for touch in &mut touches {
            touch.path = line(&paths::relative(facts.start_folder.as_deref(), &touch.path), LONGEST_PATH);
        }
        let file = touches.first().map(|first| first.path.clone());
        let file = file.filter(|file| touches.iter().all(|touch| touch.path == *file));
        let as_deed = |touch: Touch| match touch.read {
            Some(_) => Deed::Read(touch.path),
            None if matches!(call.action, Action::Write { .. }) => Deed::Wrote(touch.path),
            None => Deed::Edited(touch.path),
        };
        let (mut now, deeds) = (Vec::new(), touches.into_iter().map(as_deed).collect());
        let purpose = match &call.action {
            Action::Shell { .. } => Purpose::Script(arguments::script(call, facts, LONGEST_SCRIPT).unwrap_or_default()),
            Action::Plan(todos) => {
                now.push(Deed::ListedTodos(todos.iter().take(100).map(bounded).collect()));
                Purpose::Other
            }
            Action::PlanItem { number: None, todo } => Purpose::NewTodo(bounded(todo)),
            Action::PlanItem { number, todo } => {
                now.push(Deed::SetTodo(*number, bounded(todo)));
                Purpose::Other
            }
            Action::Mcp { server } if server == "agentgem" && call.tool.ends_with("handoff") => Purpose::Handoff,
            Action::Delegate { .. } | Action::Poll | Action::Other => self.about_jobs(call, &mut now),
            _ => Purpose::Other,
        };
        let is_foreign = matches!(call.action, Action::Mcp { .. } | Action::Search(_));
        self.open.open(&call.call_id, OpenCall { purpose, deeds, file: file.clone(), is_foreign });
        (now, file)
    }

    fn about_jobs(&self, call: &Call<'_>, now: &mut Vec<Deed>) -> Purpose {
        let input = call.input.head(400);
        if let Some((id, _)) = self.jobs.iter().rfind(|(id, _)| input.contains(id)) {
            let tool = call.tool.to_lowercase();
            return Purpose::Job {
                id: id.clone(),
                stops: ["kill", "stop", "close"].iter().any(|verb| tool.contains(verb)),
            };
        }
        match &call.action {
            Action::Delegate { task } if task.size() > 0 => {
                let (id, label) = (line(&call.call_id, LONGEST_LABEL), line(&task.head(600), LONGEST_LABEL));
                let job = Job { id, label, is_subagent: true };
                now.push(Deed::Started(job.clone()));
                Purpose::Subagent(job)
            }
            _ => Purpose::Other,
        }
    }

    /// The call that `result` answers, and what it has done.
    pub(crate) fn close(&mut self, result: &ToolResult<'_>, facts: &Facts) -> Option<(OpenCall, Vec<Deed>)> {
        let mut call = self.open.close(&result.call_id)?;
        let mut deeds = std::mem::take(&mut call.deeds);
        // A command can change a file and still end badly.
        deeds.retain(|_| !result.failed || result.exit_code.is_some() && matches!(call.purpose, Purpose::Script(_)));
        match (&call.purpose, result.meaning.as_ref().filter(|_| !call.is_foreign)) {
            (Purpose::Script(script), Some(Meaning::Started(id))) => {
                let job = Job { id: line(id, LONGEST_LABEL), label: line(script, LONGEST_LABEL), is_subagent: false };
                deeds.push(self.start(job, Some(script.clone())));
            }
            (Purpose::Script(script), _) => deeds.extend(commands::deeds(script, result, facts)),
            (Purpose::Subagent(job), meaning) => {
                deeds.push(Deed::Ended(job.id.clone()));
                if let Some(Meaning::Started(id)) = meaning {
                    deeds.push(self.start(Job { id: line(id, LONGEST_LABEL), ..job.clone() }, None));
                }
            }
            (Purpose::Job { id, stops }, _) if *stops || tells_of_end(result) => {
                let script = self.jobs.extract_if(.., |(known, _)| known == id).last().and_then(|(_, script)| script);
                deeds.push(Deed::Ended(id.clone()));
                if let Some(script) = script.filter(|_| result.exit_code.is_some()) {
                    deeds.extend(commands::deeds(&script, result, facts));
                }
            }
            (Purpose::NewTodo(todo), Some(Meaning::TodoAdded(number))) => {
                deeds.push(Deed::SetTodo(Some(*number), todo.clone()));
            }
            (Purpose::NewTodo(todo), _) if !result.failed => deeds.push(Deed::SetTodo(None, todo.clone())),
            (Purpose::Other, Some(Meaning::PlanApproved { plan, file })) => {
                let file = file.as_ref().map(|file| line(file, LONGEST_PATH));
                deeds.push(Deed::Planned(Plan { file, text: clean(&opening(plan, LONGEST_PLAN)) }));
            }
            _ => {}
        }
        Some((call, deeds))
    }

    /// Ends the jobs that a report from the background names.
    pub(crate) fn note_report(&mut self, report: &str, facts: &Facts) -> Vec<Deed> {
        let summary = report.split_once("<summary>").and_then(|(_, rest)| rest.split("</").next()).unwrap_or_default();
        let result =
            ToolResult { text: summary.into(), failed: report.contains("<status>failed"), ..ToolResult::default() };
        let mut deeds = Vec::new();
        for (id, script) in self.jobs.extract_if(.., |(id, _)| report.contains(id.as_str())) {
            deeds.push(Deed::Ended(id));
            // The report has no output, and a pipe hides the exit code.
            let is_known =
                |script: &String| result.failed || report.contains("<status>completed") && !script.contains('|');
            deeds.extend(
                script.filter(is_known).into_iter().flat_map(|script| commands::deeds(&script, &result, facts)),
            );
        }
        deeds
    }

    fn start(&mut self, job: Job, script: Option<String>) -> Deed {
        self.jobs.push((job.id.clone(), script));
        self.jobs.drain(..self.jobs.len().saturating_sub(MAX_JOBS));
        Deed::Started(job)
    }
}

fn tells_of_end(result: &ToolResult<'_>) -> bool {
    let head = result.text.head(400);
    let states = ["completed", "failed", "killed", "errored"];
    result.failed
        || result.exit_code.is_some()
        || result.meaning.is_none()
            && states
                .iter()
                .any(|state| head.contains(&format!("{state}</status>")) || head.contains(&format!("\"{state}\"")))
}
