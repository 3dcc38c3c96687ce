//! Adds to a summary what hangs on the machine and not on the log, so that no cache holds it: the advice and the state.

use hygiene::advice;
use jiff::Timestamp;
use settings::{Machine, Settings};
use store::clients::ClientNotes;
use transcript::Readiness;

use crate::{Log, Presence, Session, Summary, short_id};

/// It remembers the agents' files that it has read, so make a new one for each answer.
pub struct Adviser {
    machine: Machine,
    notes: ClientNotes,
    is_carry_enabled: bool,
}

impl Adviser {
    pub fn new(settings: &Settings) -> Self {
        let notes = ClientNotes::in_folder(&settings.folders.data);
        Self { machine: settings.machine(), notes, is_carry_enabled: settings.carry.enabled }
    }

    /// The session as it is shown, with its advice and its state.
    pub fn session(&self, summary: &Summary) -> Session {
        let advice = |cause| format!("{cause}{}", self.remedy(summary, Some(short_id(&summary.id))));
        summary.session(summary.standing.nudge_cause.as_ref().map(advice), self.presence(summary).activity)
    }

    pub fn presence(&self, summary: &Summary) -> Presence {
        Presence::of(summary, &self.machine, &self.notes, Timestamp::now())
    }

    /// What to type, in a sentence that names the session only by `id`.
    pub fn remedy(&self, summary: &Summary, id: Option<&str>) -> String {
        let agent = summary.log.agent.profile();
        if self.carries_over(summary) { advice::with_carry(agent) } else { advice::by_hand(agent, id) }
    }

    /// Whether this session would get a brief by itself.
    pub fn carries_over(&self, summary: &Summary) -> bool {
        let Summary { log: Log { agent, path, .. }, parent, start_folder, client_version, .. } = summary;
        let (carry, host) = (agent.adapter().carry(), &self.machine);
        self.is_carry_enabled
            && parent.is_none()
            && carry.readiness(host, &carry.account(host, path), start_folder.as_deref()) == Readiness::Ready
            && carry.reaches(host, path, *client_version)
    }
}
