//! What the config keeps out of the archive, and drops from it. A session comes and goes with its subagents.

use std::io;

use jiff::{SignedDuration, Timestamp};
use settings::{ArchiveSettings, ProjectPattern, Settings};
use store::archive::{About, ArchiveLock, Dropped, LogCopy, Switch};

use crate::family::{self, Family};

pub(crate) struct Admission {
    excluded: Vec<ProjectPattern>,
    /// A log that was last written by then is too old.
    horizon: Option<Timestamp>,
    max_bytes: Option<u64>,
}

impl Admission {
    pub(crate) fn new(settings: &Settings, config: &ArchiveSettings) -> Self {
        let pattern = |project: &String| ProjectPattern::new(project, &settings.folders.home);
        let still_holds = |dropped: &Dropped| config.max_mb.is_some_and(|max_mb| max_mb <= dropped.max_mb);
        let dropped = Switch::read(&settings.folders.data).dropped.filter(still_holds);
        Self {
            excluded: config.exclude_projects.iter().map(pattern).collect(),
            horizon: too_old(config).max(dropped.map(|dropped| dropped.through)),
            max_bytes: max_bytes(config),
        }
    }

    pub(crate) fn is_selective(&self) -> bool {
        !self.excluded.is_empty() || self.horizon.is_some() || self.max_bytes.is_some()
    }

    /// `parent` is whether a subagent's session was admitted, and `bytes_written` what the newer logs have just taken.
    pub(crate) fn admits(&self, about: &About, modified: Timestamp, parent: Option<bool>, bytes_written: u64) -> bool {
        let fits = || Some(modified) > self.horizon && self.max_bytes.is_none_or(|max| bytes_written <= max);
        !self.excluded.iter().any(|pattern| pattern.matches(about.project.as_deref())) && parent.unwrap_or_else(fits)
    }
}

fn too_old(config: &ArchiveSettings) -> Option<Timestamp> {
    Timestamp::now().checked_sub(SignedDuration::from_hours(24 * i64::from(config.keep_days?))).ok()
}

fn max_bytes(config: &ArchiveSettings) -> Option<u64> {
    config.max_mb.map(|megabytes| megabytes.saturating_mul(1_000_000))
}

/// Drops the sessions that are too old, and then the oldest until the rest fit.
pub(crate) fn enforce(settings: &Settings, config: &ArchiveSettings, lock: &mut ArchiveLock) -> io::Result<()> {
    if config.keep_days.is_none() && config.max_mb.is_none() {
        return Ok(());
    }
    let mut families = family::in_archive(settings);
    families.sort_by_key(|family| std::cmp::Reverse(family.modified));
    let mut bytes = 0;
    let is_too_large = |family: &Family| {
        bytes += family.copies.iter().map(LogCopy::size).sum::<u64>();
        max_bytes(config).is_some_and(|max| bytes > max)
    };
    let first_too_large = families.iter().position(is_too_large);
    if let Some((index, max_mb)) = first_too_large.zip(config.max_mb) {
        let dropped = Dropped { through: families[index].modified, max_mb };
        Switch::update(&settings.folders.data, |switch| switch.dropped = Some(dropped))?;
    }
    let first_too_old = families.partition_point(|family| Some(family.modified) > too_old(config));
    let unwanted = &families[first_too_large.map_or(first_too_old, |index| index.min(first_too_old))..];
    if !unwanted.is_empty() {
        tracing::info!("dropping {} sessions from the archive, as its caps ask", unwanted.len());
        unwanted.iter().flat_map(|family| &family.copies).try_for_each(LogCopy::delete)?;
        lock.announce_removal();
    }
    Ok(())
}
