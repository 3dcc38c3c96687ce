//! What all streams of one `run` have in common.

use std::ffi::OsString;

use settings::Settings;
use store::outputs::OutputId;
use transcript::{Agent, Host};

use crate::OutputGuard;
use crate::output_guard::Origin;

/// What reaches the model under an agent that we cannot tell: most stop at about 10,000 tokens.
const USUALLY_PASSED_ON: u64 = 40_000;

pub(super) struct Job<'a> {
    settings: &'a Settings,
    pub(super) guard: OutputGuard,
    pub(super) command: String,
    pub(super) is_preview: bool,
    session: Option<String>,
    is_outside_agent: bool,
}

impl<'a> Job<'a> {
    pub(super) fn new(words: &[OsString], settings: &'a Settings, is_preview: bool) -> Self {
        let machine = settings.machine();
        let launches = || Agent::ALL.iter().map(|agent| &agent.profile().launch);
        let session = launches().flat_map(|launch| launch.id_variables).find_map(|name| machine.var(name));
        let has_marker = launches().flat_map(|launch| launch.session_variables).any(|name| machine.var(name).is_some());
        Self {
            settings,
            guard: OutputGuard::new(settings),
            command: words.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" "),
            is_preview,
            is_outside_agent: session.is_none() && !has_marker,
            session,
        }
    }

    pub(super) fn origin(&self, id: OutputId) -> Origin<'_> {
        let Self { command, session, is_outside_agent, .. } = self;
        Origin { id, source: "run", command, session: session.as_deref(), is_outside_agent: *is_outside_agent }
    }

    /// The share of the `printed` bytes that the model would have received without us. Agents cut long output themselves.
    pub(super) fn share_passed_on(&self, printed: u64, has_succeeded: bool) -> f64 {
        let machine = self.settings.machine();
        let known = Agent::ALL.iter().find_map(|agent| agent.adapter().passed_on(&machine, printed, has_succeeded));
        known.unwrap_or(printed.min(USUALLY_PASSED_ON)) as f64 / printed.max(1) as f64
    }
}
