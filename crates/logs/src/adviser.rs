//! What a nudged session should do. That hangs on the machine's set-up and not on the log, so no cache holds it.

use hygiene::advice;
use settings::{Machine, Settings};
use transcript::Readiness;

use crate::{Log, Session, Summary, short_id};

/// It remembers the agents' files that it has read, so make a new one for each answer.
pub struct Adviser {
    machine: Machine,
    is_carry_enabled: bool,
}

impl Adviser {
    pub fn new(settings: &Settings) -> Self {
        Self { machine: settings.machine(), is_carry_enabled: settings.carry.enabled }
    }

    /// The session as it is shown, with its advice.
    pub fn session(&self, summary: &Summary) -> Session {
        let advice = |cause| format!("{cause}{}", self.remedy(summary, Some(short_id(&summary.id))));
        summary.session(summary.standing.nudge_cause.as_ref().map(advice))
    }

    /// What to type, in a sentence that names the session only by `id`.
    pub fn remedy(&self, summary: &Summary, id: Option<&str>) -> String {
        let agent = summary.log.agent.profile();
        if self.carries_over(summary) { advice::with_carry(agent) } else { advice::by_hand(agent, id) }
    }

    /// Whether this session would get a brief by itself.
    pub fn carries_over(&self, summary: &Summary) -> bool {
        let Summary { log: Log { agent, path }, parent, start_folder, client_version, .. } = summary;
        let (carry, host) = (agent.adapter().carry(), &self.machine);
        self.is_carry_enabled
            && parent.is_none()
            && carry.readiness(host, &carry.account(host, path), start_folder.as_deref()) == Readiness::Ready
            && carry.reaches(host, path, *client_version)
    }
}
