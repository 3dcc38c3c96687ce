//! A session that has only just begun, and the one that it follows.

use std::path::Path;
use std::time::Duration;

use hygiene::Verdict;
use jiff::Timestamp;
use logs::{Fold, Session};
use settings::Settings;
use store::carry::CarryNotes;
use transcript::{Agent, Kind};

/// Claude Code writes a call to its log about this long after making it.
pub const WRITE_DELAY: Duration = Duration::from_millis(300);
/// Enough to look around and to find our tool.
const MAX_FRESH_TURNS: u32 = 8;
/// Someone can start afresh several times in a row, which leaves empty sessions in between.
const MAX_FRESH_STARTS: usize = 8;

/// Whether `session` has no work of its own: it is a few turns old, and has changed no file.
/// Unless it is known to follow another, it must also be in its first prompt.
pub fn is_fresh(session: &Session, has_predecessor: bool, settings: &Settings) -> bool {
    if session.turns > MAX_FRESH_TURNS || session.compactions > 0 || session.now.verdict != Verdict::Bounded {
        return false;
    }
    let progress = Progress::of(session, settings);
    if has_predecessor || progress.prompts > 1 || progress.has_edited {
        return has_predecessor && !progress.has_edited;
    }
    // What looks like an answer may only announce the call that we are serving.
    !progress.has_answered || {
        std::thread::sleep(WRITE_DELAY);
        !Progress::of(session, settings).has_answered
    }
}

/// The one of `sessions` that a client left for the session of the log `fresh`, if a hook has seen it do so.
pub fn followed_by<'a>(
    settings: &Settings,
    agent: Agent,
    fresh: &Path,
    sessions: &'a [Session],
) -> Option<&'a Session> {
    let notes = CarryNotes::in_folder(&settings.folders.data);
    let name = |log: &Path| agent.layout().session_name(log);
    let earlier = std::iter::successors(notes.previous(agent, fresh), |log| notes.previous(agent, log));
    earlier.take(MAX_FRESH_STARTS).map(|log| name(&log)).find_map(|left| {
        sessions
            .iter()
            .find(|session| session.agent == agent && session.turns > 0 && name(session.path.as_ref()) == left)
    })
}

/// Whether the work of `session` has moved to one of the `others`: a hook saw that, or one began after its handoff.
pub(super) fn is_left(session: &Session, settings: &Settings, others: &[Session]) -> bool {
    let handoff = CarryNotes::in_folder(&settings.folders.data).last_handoff_time(session.agent, &session.id);
    let mut later = others.iter().filter(|other| other.turns > 0 && other.last_active > session.last_active);
    later.any(|other| {
        followed_by(settings, other.agent, other.path.as_ref(), others) == Some(session)
            || handoff.is_some_and(|at| began(other, settings) > Some(at))
    })
}

fn began(session: &Session, settings: &Settings) -> Option<Timestamp> {
    let mut first = None;
    let read = Fold::new(session.log(&settings.folders), &settings.machine()).read_on(settings, &mut |step| {
        first = first.or(step.event.at);
        first.is_none()
    });
    read.ok().and(first)
}

#[derive(Default)]
struct Progress {
    prompts: u32,
    has_edited: bool,
    /// Whether the agent's last step was to say something, and not to call a tool.
    has_answered: bool,
}

impl Progress {
    /// Reads the log from its start. One that cannot be read has got nowhere.
    fn of(session: &Session, settings: &Settings) -> Self {
        let mut progress = Self::default();
        let _ = Fold::new(session.log(&settings.folders), &settings.machine()).read_on(settings, &mut |step| {
            if !step.event.aside {
                progress.observe(&step.event.kind);
            }
            true
        });
        progress
    }

    fn observe(&mut self, kind: &Kind<'_>) {
        match kind {
            Kind::Prompt { .. } => self.prompts += 1,
            Kind::Text { .. } => self.has_answered = true,
            Kind::ToolCall(call) | Kind::NestedCall(call) => {
                self.has_answered = false;
                // Saving the brief in a file is no work.
                let is_ours = call.arguments().contains("agentgem handoff");
                self.has_edited |= !is_ours && call.touches(None).iter().any(|touch| touch.read.is_none());
            }
            _ => {}
        }
    }
}
