//! What the config keeps out of the archive, and drops from it. A session comes and goes with its subagents.

use std::io;

use jiff::{SignedDuration, Timestamp};
use settings::{ArchiveSettings, ProjectPattern, Settings};
use store::archive::{About, ArchiveLock, Dropped, LogCopy, Switch};
use transcript::{Agent, hash};

use crate::family::{self, Family};

pub(crate) struct Admission {
    excluded: Vec<ProjectPattern>,
    /// A log that was last written by then is too old.
    horizon: Option<Timestamp>,
    max_bytes: Option<u64>,
    too_large: Vec<u64>,
}

impl Admission {
    pub(crate) fn new(settings: &Settings, config: &ArchiveSettings) -> Self {
        let pattern = |project: &String| ProjectPattern::new(project, &settings.folders.home);
        let Dropped { through, too_large, .. } = dropped_so_far(settings, config);
        Self {
            excluded: config.exclude_projects.iter().map(pattern).collect(),
            horizon: too_old(config).max(through),
            too_large,
            max_bytes: max_bytes(config),
        }
    }

    pub(crate) fn is_selective(&self) -> bool {
        !self.excluded.is_empty() || self.horizon.is_some() || self.max_bytes.is_some()
    }

    /// `parent` is whether a subagent's session was admitted, and `bytes_written` what the newer logs have just taken.
    pub(crate) fn admits(
        &self,
        key: u64,
        about: &About,
        modified: Timestamp,
        parent: Option<bool>,
        bytes_written: u64,
    ) -> bool {
        let fits =
            || Some(modified) > self.horizon && self.has_room_for(bytes_written) && !self.too_large.contains(&key);
        !self.excluded.iter().any(|pattern| pattern.matches(about.project.as_deref())) && parent.unwrap_or_else(fits)
    }

    pub(crate) fn has_room_for(&self, bytes: u64) -> bool {
        self.max_bytes.is_none_or(|max| bytes <= max)
    }
}

pub(crate) fn session_key(agent: Agent, id: &str) -> u64 {
    hash(format!("{agent} {id}"))
}

/// Nothing, once the cap has been raised.
fn dropped_so_far(settings: &Settings, config: &ArchiveSettings) -> Dropped {
    let still_holds = |dropped: &Dropped| config.max_mb.is_some_and(|max_mb| max_mb <= dropped.max_mb);
    Switch::read(&settings.folders.data).dropped.filter(still_holds).unwrap_or_default()
}

fn too_old(config: &ArchiveSettings) -> Option<Timestamp> {
    Timestamp::now().checked_sub(SignedDuration::from_hours(24 * i64::from(config.keep_days?))).ok()
}

fn max_bytes(config: &ArchiveSettings) -> Option<u64> {
    config.max_mb.map(|megabytes| megabytes.saturating_mul(1_000_000))
}

/// Drops the sessions that are too old or too large, and then the oldest until the rest fit. Returns how many.
pub(crate) fn enforce(settings: &Settings, config: &ArchiveSettings, lock: &mut ArchiveLock) -> io::Result<usize> {
    if config.keep_days.is_none() && config.max_mb.is_none() {
        return Ok(0);
    }
    let (max_bytes, too_old) = (max_bytes(config).unwrap_or(u64::MAX), too_old(config));
    let before = dropped_so_far(settings, config);
    let (mut dropped, mut bytes, mut unwanted) = (before.clone(), 0, Vec::<Family>::new());
    // The newest come first.
    for family in family::in_archive(settings) {
        let size = family.copies.iter().map(LogCopy::size).sum::<u64>();
        if size > max_bytes {
            // It would push out all the others, and then still not fit.
            dropped.too_large.push(session_key(family.agent, &family.id));
        } else {
            bytes += size;
            if bytes > max_bytes {
                // A log whose time is far ahead must not shut out all that are written until then.
                dropped.through = dropped.through.max(Some(family.modified.min(Timestamp::now())));
            } else if Some(family.modified) > too_old {
                continue;
            }
        }
        unwanted.push(family);
    }
    if let Some(max_mb) = config.max_mb.filter(|_| dropped != before) {
        Switch::update(&settings.folders.data, |switch| switch.dropped = Some(Dropped { max_mb, ..dropped }))?;
    }
    if !unwanted.is_empty() {
        tracing::info!("dropping {} sessions from the archive, as its caps ask", unwanted.len());
        unwanted.iter().flat_map(|family| &family.copies).try_for_each(LogCopy::delete)?;
        lock.announce_removal();
    }
    Ok(unwanted.len())
}
