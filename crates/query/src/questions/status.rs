//! The daemon's health, the sessions that are open, and what we could not see.

use std::sync::Arc;

use anyhow::Result;
use catalog::{Problem, Tracker};
use hygiene::counted;
use jiff::Timestamp;
use logs::{Session, Summary};
use serde::{Deserialize, Serialize};
use store::silence::Silence;
use transcript::{Agent, Omissions};

use super::open::open_sessions;
use crate::{DaemonStatus, Filter, Needs, QueryContext, Question};

const FILES_NAMED: usize = 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Status {
    pub daemon: DaemonStatus,
    /// Those that need the user most come first.
    pub sessions: Vec<Session>,
    pub roots: Vec<RootStatus>,
    pub reading: Reading,
    pub problems: Vec<Problem>,
    pub snoozed_until: Option<Timestamp>,
    /// The ids of those of `sessions` that are muted, by themselves or with their project.
    pub muted: Vec<String>,
    pub muted_projects: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RootStatus {
    pub agent: Agent,
    pub path: String,
    pub exists: bool,
    pub sessions: usize,
}

/// Without these counts, a change in an agent's format would look like a quiet day.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reading {
    pub logs: usize,
    pub skipped_lines: u64,
    pub logs_with_skipped_lines: usize,
    /// Empty files, which some agents leave at every start, are not counted.
    pub logs_without_turns: usize,
    pub guessed_limits: usize,
    /// The models whose limit is a guess.
    pub guessed_models: Vec<String>,
    pub unreadable_logs: usize,
    /// The first few, each with its cause.
    pub unreadable: Vec<String>,
    /// The logs with lines that were skipped or cut, and the agents' other files that were passed over.
    #[serde(default)]
    pub incomplete_files: usize,
    /// The first few, each with its cause.
    #[serde(default)]
    pub incomplete: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct StatusQuery {}

impl Question for StatusQuery {
    type Answer = Status;
    const ROUTE: &'static str = "/v1/status";

    fn needs(&self) -> Needs {
        Needs::VerdictsSoFar
    }

    fn answer(&self, context: &QueryContext<'_>) -> Result<Status> {
        Ok(Status::gather(context.tracker()?, (context.daemon)()))
    }
}

impl Status {
    fn gather(tracker: &Tracker, daemon: DaemonStatus) -> Self {
        let (now, settings, mut census) = (Timestamp::now(), tracker.settings(), tracker.census());
        let mut reading =
            Reading { logs: census.summaries.len(), unreadable_logs: census.unreadable.len(), ..Reading::default() };
        for summary in &census.summaries {
            reading.skipped_lines += summary.omissions.skipped_lines;
            reading.logs_with_skipped_lines += usize::from(summary.omissions.skipped_lines > 0);
            reading.logs_without_turns += usize::from(summary.turns == 0 && summary.stamp.size > 0);
            if summary.turns > 0 && summary.standing.context.limit_guessed {
                reading.guessed_limits += 1;
                reading.guessed_models.extend(summary.model.clone());
            }
        }
        reading.guessed_models.sort();
        reading.guessed_models.dedup();
        census.unreadable.truncate(FILES_NAMED);
        reading.incomplete = incomplete_files(&census.summaries);
        reading.incomplete_files = reading.incomplete.len();
        reading.incomplete.truncate(FILES_NAMED);

        let mut problems = tracker.problems.list();
        problems.extend(census.unreadable.first().map(|first| Problem {
            id: "logs".into(),
            detail: format!("{} cannot be read, such as {first}", counted(reading.unreadable_logs, "log")),
            fix: "Mend that cause, or upgrade agentgem if the agent has changed its format. Other logs are still read.".into(),
        }));
        let stored = store::health::unreadable_files(&settings.folders.data);
        problems.extend((!stored.is_empty()).then(|| Problem {
            id: "stored".into(),
            detail: stored.join("; "),
            fix: "What it holds has no effect. Mend it under its own name, or delete it.".into(),
        }));
        problems.extend(settings::privacy::awaiting_answer().first().map(|folder| Problem {
            id: "projects".into(),
            detail: format!("macOS is asking whether agentgem may read {}", folder.display()),
            fix:
                "Answer its dialog. Until then, the sessions there are scored without their projects' settings.".into(),
        }));
        let roots = settings.roots.iter().map(|root| {
            let under =
                census.summaries.iter().filter(|summary| summary.log.agent == root.agent && summary.is_session());
            let sessions = under.filter(|summary| summary.log.path.starts_with(&root.path)).count();
            RootStatus {
                agent: root.agent,
                path: root.path.to_string_lossy().into_owned(),
                exists: root.path.is_dir(),
                sessions,
            }
        });
        let (sessions, silence) = (open_sessions(tracker, &Filter::default()), Silence::read(&settings.folders.data));
        let is_muted = |session: &&Session| nudge::is_muted(session, &silence, &settings);
        Self {
            daemon,
            muted: sessions.iter().filter(is_muted).map(|session| session.id.clone()).collect(),
            muted_projects: settings.nudge.mute_projects.clone(),
            sessions,
            roots: roots.collect(),
            reading: Reading { unreadable: census.unreadable, ..reading },
            problems,
            snoozed_until: silence.snoozed_until.filter(|&until| until > now),
        }
    }
}

/// Settings come first, since one file of them bears on many sessions. Of the logs, the latest do.
fn incomplete_files(summaries: &[Arc<Summary>]) -> Vec<String> {
    let mut logs: Vec<_> = summaries.iter().filter(|summary| summary.omissions != Omissions::default()).collect();
    logs.sort_by_key(|summary| (std::cmp::Reverse(summary.last_active), &summary.log.path));
    let logs = logs.into_iter().map(|summary| (summary.log.path.clone(), describe(summary.omissions)));
    let files = settings::agent_files::passed_over().into_iter().chain(logs);
    files.map(|(path, cause)| format!("{}: {cause}", path.display())).collect()
}

fn describe(Omissions { skipped_lines, cut_lines, is_too_long }: Omissions) -> String {
    let parts = [
        is_too_long.then(|| "it has more turns or events than are read".to_owned()),
        (skipped_lines > 0).then(|| format!("{} skipped", counted(skipped_lines, "line"))),
        (cut_lines > 0).then(|| format!("{} read without the middle of a long text", counted(cut_lines, "line"))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}
