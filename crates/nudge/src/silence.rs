//! Snoozes, mutes and quiet hours.

use anyhow::{Context, Result};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use logs::Session;
use settings::{Folders, ProjectPattern, Settings};
use store::nudges::Nudge;
use store::silence::{Muted, Silence};

/// Why the user does not want `nudge` now.
pub(crate) fn silenced_by(nudge: &Nudge, settings: &Settings, now: Timestamp) -> Option<&'static str> {
    let silence = Silence::read(&settings.folders.data);
    let is_its = |muted: &Muted| muted.agent == nudge.agent && muted.session == nudge.session;
    let mut projects =
        settings.nudge.mute_projects.iter().map(|pattern| ProjectPattern::new(pattern, &settings.folders.home));
    let time = TimeZone::system().to_datetime(now).time();
    let reasons = [
        (silence.muted.iter().any(is_its), "the session is muted"),
        (projects.any(|pattern| pattern.matches(nudge.project.as_deref())), "the project is muted"),
        (silence.snoozed_until > Some(now), "snoozed"),
        (settings.nudge.quiet_hours.is_some_and(|hours| hours.contains(time)), "quiet hours"),
        (settings.nudge.is_silence_unknown, "the config is too broken to tell its mutes and quiet hours"),
    ];
    reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
}

/// `None` ends a snooze.
pub fn snooze(folders: &Folders, until: Option<Timestamp>) -> Result<()> {
    update(folders, |silence| silence.snoozed_until = until)
}

pub fn set_muted(folders: &Folders, session: &Session, is_muted: bool) -> Result<()> {
    let entry = Muted { agent: session.agent, session: session.id.clone() };
    update(folders, |silence| {
        silence.muted.retain(|other| *other != entry);
        if is_muted {
            silence.muted.push(entry);
        }
    })
}

fn update(folders: &Folders, change: impl FnOnce(&mut Silence)) -> Result<()> {
    Silence::update(&folders.data, change).with_context(|| format!("cannot write in {}", folders.data.display()))
}
