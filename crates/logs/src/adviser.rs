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
        let is_carried_over =
            summary.parent.is_none() && self.carries_over(&summary.log, summary.start_folder.as_deref());
        if is_carried_over { advice::with_carry(agent) } else { advice::by_hand(agent, id) }
    }

    /// Whether carrying over is set up for the session of `log`.
    pub fn carries_over(&self, log: &Log, start_folder: Option<&str>) -> bool {
        let (carry, host) = (log.agent.adapter().carry(), &self.machine);
        self.is_carry_enabled
            && carry.readiness(host, &carry.account(host, &log.path), start_folder) == Readiness::Ready
    }
}
