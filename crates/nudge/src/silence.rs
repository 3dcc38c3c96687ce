//! Snoozes, mutes and quiet hours.

use anyhow::{Context, Result};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use logs::Session;
use settings::{Folders, ProjectPattern, Settings};
use store::nudges::{Nudge, NudgeLog};
use store::silence::{Muted, Silence};
use transcript::Agent;

use crate::delivery::{Delivery, deliveries};

const SNOOZED: &str = "snoozed";

/// Why the user does not want `nudge` now.
pub(crate) fn silenced_by(nudge: &Nudge, settings: &Settings, now: Timestamp) -> Option<&'static str> {
    let silence = Silence::read(&settings.folders.data);
    let project = nudge.project.as_deref();
    let time = TimeZone::system().to_datetime(now).time();
    let reasons = [
        (is_session_muted(nudge.agent, &nudge.session, &silence), "the session is muted"),
        (is_project_muted(project, settings), "the project is muted"),
        (silence.snoozed_until > Some(now), SNOOZED),
        (settings.nudge.quiet_hours.is_some_and(|hours| hours.contains(time)), "quiet hours"),
        (settings.nudge.is_silence_unknown, "the config is too broken to tell its mutes and quiet hours"),
    ];
    reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
}

pub fn is_muted(session: &Session, silence: &Silence, settings: &Settings) -> bool {
    is_session_muted(session.agent, &session.id, silence) || is_project_muted(session.project.as_deref(), settings)
}

fn is_session_muted(agent: Agent, id: &str, silence: &Silence) -> bool {
    silence.muted.iter().any(|muted| muted.agent == agent && muted.session == id)
}

fn is_project_muted(project: Option<&str>, settings: &Settings) -> bool {
    let mut patterns = settings.nudge.mute_projects.iter();
    patterns.any(|pattern| ProjectPattern::new(pattern, &settings.folders.home).matches(project))
}

pub fn snooze(folders: &Folders, until: Timestamp) -> Result<()> {
    let now = Timestamp::now();
    update(folders, |silence| {
        if silence.snoozed_until < Some(now) {
            silence.snoozed_at = Some(now);
        }
        silence.snoozed_until = Some(until);
    })
}

/// Returns the nudges that the snooze has held back and that have not gone out since, newest first.
pub fn end_snooze(folders: &Folders) -> Result<Vec<Delivery>> {
    let mut began = None;
    update(folders, |silence| {
        let day_ago = || Timestamp::now() - SignedDuration::from_hours(24);
        began = silence.snoozed_until.take().map(|_| silence.snoozed_at.take().unwrap_or_else(day_ago));
    })?;
    let Some(began) = began else { return Ok(Vec::new()) };
    let mut missed = deliveries(NudgeLog::new(&folders.data).read().unwrap_or_default());
    missed.retain(|Delivery { sent, channels, .. }| {
        !sent && channels.iter().any(|attempt| attempt.at >= began && attempt.reason.as_deref() == Some(SNOOZED))
    });
    Ok(missed)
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
