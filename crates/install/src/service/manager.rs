//! What systemd and launchd have in common.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::launch::Launch;

pub(super) trait Manager {
    fn name(&self) -> &'static str;
    fn unit_path(&self) -> &Path;

    /// What the manager itself writes when the unit is enabled.
    fn links(&self) -> Vec<PathBuf> {
        Vec::new()
    }
    /// One that an earlier release wrote where the manager does not look.
    fn misplaced_unit(&self) -> Option<&Path> {
        None
    }
    fn render(&self, launch: &Launch) -> String;
    /// What a person types to start the service now and at every login.
    fn enable_command(&self) -> String;
    /// What else a person may have to do before nudges reach them.
    fn advice(&self) -> Option<&'static str>;
    fn is_enabled(&self) -> bool;
    fn is_running(&self) -> bool;
    fn enable(&self) -> Result<()>;
    /// Reads the unit again, too.
    fn restart(&self) -> Result<()>;
    /// Stops the service, too.
    fn disable(&self) -> Result<()>;
    /// Called once the unit is deleted.
    fn forget(&self) {}
}

/// Replaces whole lines of `template`, so that a value which looks like a placeholder stays as it is.
pub(super) fn fill(template: &str, slots: &[(&str, Vec<String>)]) -> String {
    let expand = |line: &str| match slots.iter().find(|(placeholder, _)| *placeholder == line) {
        Some((_, lines)) => lines.clone(),
        None => vec![line.to_owned()],
    };
    template.lines().flat_map(expand).map(|line| line + "\n").collect()
}
