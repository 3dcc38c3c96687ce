//! What the user has asked of a set-up.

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
}
