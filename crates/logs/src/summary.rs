//! What is kept in memory for every log, and how it looks from outside.

use hygiene::{Context, Judgement, Standing, Worst};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use settings::Folders;
use transcript::{Activity, Agent, Host, LoggedActivity, Omissions, hash};
use ts_rs::TS;

use crate::{Log, SessionState, Stamp, WaitingFor, state};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub log: Log,
    pub stamp: Stamp,
    pub settings_digest: u64,
    pub(crate) name_digest: u64,
    pub id: String,
    pub parent: Option<String>,
    pub title: Option<String>,
    /// The start folder, or for a worktree the same place in its repository's main checkout.
    pub project: Option<String>,
    /// The working directory in which the session began.
    pub start_folder: Option<String>,
    pub branch: Option<String>,
    pub model: Option<String>,
    pub client_version: Option<[u32; 3]>,
    pub turns: u32,
    pub omissions: Omissions,
    pub started: Timestamp,
    pub last_active: Timestamp,
    pub(crate) activity: LoggedActivity,
    pub(crate) briefed_at: Option<Timestamp>,
    pub standing: Standing,
}

/// An entry of `sessions[]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Session {
    pub id: String,
    #[ts(type = "string")]
    pub agent: Agent,
    pub title: Option<String>,
    pub project: Option<String>,
    #[serde(rename = "folder")]
    pub start_folder: Option<String>,
    pub branch: Option<String>,
    pub model: Option<String>,
    pub path: String,
    /// Whether the log at `path` is gone, so that only the archive has the session.
    pub archived: bool,
    #[ts(type = "string")]
    pub last_active: Timestamp,
    pub state: SessionState,
    pub waiting_for: Option<WaitingFor>,
    /// When a brief of ours entered the context that the session has now.
    #[ts(type = "string | null")]
    pub carried_over_at: Option<Timestamp>,
    pub turns: u32,
    pub compactions: u32,
    pub drift_score: u32,
    pub context: Context,
    pub now: Judgement,
    pub worst: Worst,
    pub advice: Option<String>,
    /// At most 24 points of the curve, for drawing it small.
    pub sketch: Vec<u64>,
}

impl Summary {
    /// Whether the agent's other files still say of this session what they said when its log was read.
    pub fn agrees_with(&self, host: &dyn Host) -> bool {
        let Log { agent, path, .. } = &self.log;
        self.log.is_archived()
            || self.settings_digest == agent.settings_digest(host, path, self.start_folder.as_deref())
                && self.name_digest == hash(self.log.stored_name(host, &self.id).unwrap_or_default())
    }

    /// Lets a LaunchAgent look at the session's project. Returns whether the log may be due for another reading.
    pub fn admit_project(&self) -> bool {
        !self.log.is_archived()
            && self.start_folder.as_ref().is_some_and(|folder| settings::privacy::admit(folder.as_ref()))
    }

    /// Subagents are no sessions, and nor are the empty files that agents leave behind.
    pub fn is_session(&self) -> bool {
        self.parent.is_none() && (self.turns > 0 || self.title.is_some())
    }

    pub fn is_live(&self, now: Timestamp) -> bool {
        !self.log.is_archived() && hygiene::is_live(self.turns, self.last_active, now)
    }

    pub(crate) fn session(&self, advice: Option<String>, activity: Activity) -> Session {
        let (state, waiting_for) = state::of(activity);
        let Standing { context, now, worst, drift_score, compactions, sketch, .. } = self.standing.clone();
        Session {
            id: self.id.clone(),
            agent: self.log.agent,
            title: self.title.clone(),
            project: self.project.clone(),
            start_folder: self.start_folder.clone(),
            branch: self.branch.clone(),
            model: self.model.clone(),
            path: self.log.path.to_string_lossy().into_owned(),
            archived: self.log.is_archived(),
            last_active: self.last_active,
            state,
            waiting_for,
            carried_over_at: self.briefed_at,
            turns: self.turns,
            compactions,
            drift_score,
            context,
            now,
            worst,
            advice,
            sketch,
        }
    }
}

impl Session {
    pub fn log(&self, folders: &Folders) -> Log {
        let log = Log::new(self.agent, self.path.clone().into());
        if self.archived { log.in_archive(folders) } else { log }
    }

    pub fn is_live(&self, now: Timestamp) -> bool {
        !self.archived && hygiene::is_live(self.turns, self.last_active, now)
    }

    pub fn short_id(&self) -> &str {
        short_id(&self.id)
    }

    pub fn project_name(&self) -> &str {
        project_name(self.project.as_deref())
    }
}

/// Enough of an id to tell sessions apart, and to pass to a command.
pub fn short_id(id: &str) -> &str {
    match id.as_bytes() {
        // This much of such an id is the millisecond in which it was made.
        bytes if bytes.len() == 30 && id.is_ascii() && id.starts_with("ses_") => &id[..13],
        bytes if bytes.len() != 36 || !id.is_ascii() || bytes[8] != b'-' || bytes[13] != b'-' => id,
        // These begin with the time, so ids of the same minute share their first eight digits.
        bytes if bytes[14] == b'7' => &id[..13],
        _ => &id[..8],
    }
}

pub fn project_name(project: Option<&str>) -> &str {
    project.map_or("no project", transcript::paths::name)
}
