//! How far a session has got, for telling what it is doing just now.

use logs::{Fold, Session};
use settings::Settings;
use transcript::{Action, Kind};

#[derive(Default)]
pub(super) struct Progress {
    pub(super) prompts: u32,
    pub(super) has_edited: bool,
    /// Whether the agent's last step was to say something, and not to call a tool.
    pub(super) has_answered: bool,
    /// Whether the log ends in a shell command that names us and has no result yet.
    pub(super) awaits_us: bool,
}

impl Progress {
    /// Reads the log from its start. One that cannot be read has got nowhere.
    pub(super) fn of(session: &Session, settings: &Settings) -> Self {
        let mut progress = Self::default();
        let _ = Fold::new(session.log(), &settings.machine()).read_on(settings, &mut |step| {
            if !step.event.aside {
                progress.observe(&step.event.kind);
            }
            true
        });
        progress
    }

    fn observe(&mut self, kind: &Kind<'_>) {
        match kind {
            Kind::Prompt { .. } => (self.prompts, self.awaits_us) = (self.prompts + 1, false),
            Kind::Text { .. } => self.has_answered = true,
            Kind::ToolCall(call) | Kind::NestedCall(call) => {
                self.has_answered = false;
                self.has_edited |= call.touches(None).iter().any(|touch| touch.read.is_none());
                self.awaits_us |= matches!(call.action, Action::Shell { .. }) && call.arguments().contains("agentgem");
            }
            Kind::ToolResult(_) => self.awaits_us = false,
            _ => {}
        }
    }
}
