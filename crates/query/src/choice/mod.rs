//! Which session is meant when none is named.

mod caller;
mod fresh;

use std::path::Path;

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};
use logs::Session;
use nudge::Outcome;
use settings::Settings;
use store::carry::{CarryNotes, Progress};
use store::nudges::NudgeLog;
use store::silence::Silence;

use self::caller::Caller;
pub use self::fresh::{WRITE_DELAY, followed_by, is_fresh};
use crate::{Client, Filter, LastEpochQuery, SessionsQuery};

/// A nudge no longer says which session is meant once work has gone on for this long after it.
const NUDGE_COUNTS_FOR: SignedDuration = SignedDuration::from_hours(1);
const MAX_CANDIDATES: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Read,
    /// A session with no work of its own has nothing to hand over.
    Handoff,
    Mute,
    Unmute,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    Caller,
    /// The caller is fresh, and began where this session was left.
    Followed,
    LastMuted,
    LastNudged,
    Newest,
}

pub struct Choice {
    pub session: Session,
    pub reason: Reason,
    /// Whether it is the caller's own or the newest.
    pub is_obvious: bool,
    /// The session that the caller follows, if a handoff takes the caller's own instead.
    pub predecessor: Option<Session>,
    /// The other live sessions that could have been meant, newest first.
    pub others: Vec<Session>,
}

/// The session that a command means when it is run in the folder `here`. `None` if there is no session at all.
pub fn choose(client: &mut Client, here: &Path, purpose: Purpose) -> Result<Option<Choice>> {
    let caller = Caller::of_this_process(client)?;
    let own = caller.as_ref().and_then(|caller| caller.session.clone());
    // An agent's shell may have moved since its session began.
    let folder = own.as_ref().and_then(|own| own.start_folder.as_deref()).map_or(here, Path::new);
    let mut candidates = nearby(client, folder)?;
    let newest = candidates.first().map(|session| session.path.clone());

    let (mut certain, mut predecessor) = (own.clone().map(|own| (own, Reason::Caller)), None);
    if purpose == Purpose::Handoff {
        if let Some(caller) = caller {
            let all = client
                .ask(&SessionsQuery(Filter { agent: Some(caller.agent), limit: Some(0), ..Filter::default() }))?
                .sessions;
            predecessor = followed_by(client.settings(), caller.agent, &caller.log(), &all).cloned();
            if own.as_ref().is_none_or(|own| is_fresh(own, predecessor.is_some(), client.settings())) {
                certain = predecessor.take().map(|session| (session, Reason::Followed));
                candidates.retain(|session| own.as_ref().is_none_or(|own| own.path != session.path));
            }
        }
        if candidates.iter().any(|session| session.turns > 0) {
            candidates.retain(|session| session.turns > 0);
        }
    }

    let chosen =
        certain.or_else(|| likeliest(client.settings(), &candidates, purpose)).or_else(|| Some((own?, Reason::Caller)));
    Ok(chosen.map(|(session, reason)| {
        candidates.retain(|other| other.path != session.path && other.is_live(Timestamp::now()));
        let is_obvious = reason == Reason::Caller || newest.as_ref() == Some(&session.path);
        Choice { session, reason, is_obvious, predecessor, others: candidates }
    }))
}

/// Notes that a brief of `session` was asked for, so that the next fresh start in its client gets one.
/// The brief itself is worth more than the note, so a failure is only logged.
pub fn note_handoff(settings: &Settings, session: &Session) {
    let progress = Progress { turns: session.turns, compactions: session.compactions };
    if let Err(error) = CarryNotes::in_folder(&settings.folders.data).note_handoff(session.agent, &session.id, progress)
    {
        let folder = settings.folders.data.display();
        tracing::warn!("a fresh start may not get this brief by itself: cannot write in {folder}: {error}");
    }
}

/// Whether `session` is live, and its client can go on with a brief that nobody pastes.
pub fn is_carried_over(client: &mut Client, session: &Session) -> bool {
    session.is_live(Timestamp::now())
        && CarryNotes::in_folder(&client.settings().folders.data).last_handoff(session.agent, &session.id).is_some()
        && client
            .ask(&LastEpochQuery(session.log(&client.settings().folders).into()))
            .is_ok_and(|epoch| epoch.is_carried_over)
}

/// The sessions that began in `here`, or else in the nearest folder above that has any, or else all. Newest first.
fn nearby(client: &mut Client, here: &Path) -> Result<Vec<Session>> {
    let (home, limit) = (client.settings().folders.home.clone(), Some(MAX_CANDIDATES));
    for folder in here.ancestors().take_while(|folder| *folder == here || !home.starts_with(folder)) {
        let project = Some(folder.to_string_lossy().into_owned());
        let mut found = client.ask(&SessionsQuery(Filter { project, limit, ..Filter::default() }))?.sessions;
        // A worktree's sessions are listed with the whole repository's, so its own are picked out.
        found.retain(|session| session.start_folder.as_deref().map(Path::new) == Some(folder));
        if !found.is_empty() {
            return Ok(found);
        }
    }
    Ok(client.ask(&SessionsQuery(Filter { limit, ..Filter::default() }))?.sessions)
}

fn likeliest(settings: &Settings, candidates: &[Session], purpose: Purpose) -> Option<(Session, Reason)> {
    let muted = (purpose == Purpose::Unmute).then(|| last_muted(settings, candidates)).flatten();
    let nudged = || (purpose != Purpose::Read).then(|| last_nudged(settings, candidates)).flatten();
    let (session, reason) = muted
        .map(|session| (session, Reason::LastMuted))
        .or_else(|| Some((nudged()?, Reason::LastNudged)))
        .or_else(|| Some((candidates.first()?, Reason::Newest)))?;
    Some((session.clone(), reason))
}

fn last_muted<'a>(settings: &Settings, candidates: &'a [Session]) -> Option<&'a Session> {
    let mut latest_first = Silence::read(&settings.folders.data).muted.into_iter().rev();
    latest_first.find_map(|muted| candidates.iter().find(|one| one.agent == muted.agent && one.id == muted.session))
}

/// A silenced nudge was never seen, and that of a session which was left for a fresh one has been acted on.
fn last_nudged<'a>(settings: &Settings, candidates: &'a [Session]) -> Option<&'a Session> {
    let since = candidates.first()?.last_active.checked_sub(NUDGE_COUNTS_FOR).ok()?;
    let record = NudgeLog::new(&settings.folders.data).read().ok()?;
    let recent = record.iter().rev().filter(|entry| entry.attempt.at >= since);
    recent
        .filter(|entry| entry.attempt.outcome != Outcome::Silenced)
        .filter_map(|entry| {
            candidates.iter().find(|one| one.agent == entry.nudge.agent && one.id == entry.nudge.session)
        })
        .find(|nudged| !fresh::is_left(nudged, settings, candidates))
}
