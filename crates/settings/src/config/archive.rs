//! The `[archive]` table.

use serde::Deserialize;

/// With none of these set, nothing is left out or dropped.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ArchiveSettings {
    pub exclude_projects: Vec<String>,
    pub keep_days: Option<u32>,
    pub max_mb: Option<u64>,
}

impl ArchiveSettings {
    /// Some tools take 0 for no cap. Here it would drop everything.
    pub(crate) fn mistake(&self) -> Option<(&'static str, &'static str)> {
        let caps = [("keep_days", self.keep_days.map(u64::from)), ("max_mb", self.max_mb)];
        let (key, _) = caps.into_iter().find(|&(_, cap)| cap == Some(0))?;
        Some((key, "must be at least 1; for no cap, leave it out"))
    }
}
