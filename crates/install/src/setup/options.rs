//! What the user has asked of a set-up.

use transcript::Agent;

#[derive(Clone, Copy)]
pub struct SetupOptions {
    /// Carry the work over a compaction or a fresh start.
    pub carry: bool,
    /// Also shorten oversized tool output.
    pub guard: bool,
    pub remove: bool,
    pub dry_run: bool,
    /// Replace a status line of the user's own.
    pub replace_statusline: bool,
}

impl SetupOptions {
    pub(super) const REMOVAL: Self =
        Self { carry: false, guard: false, remove: true, dry_run: false, replace_statusline: false };

    /// What to say if there was nothing to do.
    pub(super) fn unchanged(self, agent: Agent) -> String {
        let state = match self {
            Self { remove: true, .. } => "has nothing of ours",
            Self { carry: false, .. } => "needs no change",
            Self { .. } => "is set up already",
        };
        format!("{} {state}.", agent.profile().title)
    }
}
