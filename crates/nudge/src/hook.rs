//! The channel that shows a nudge inside the session, through the agent's own hook.

use std::time::Duration;

use jiff::Timestamp;
use settings::Settings;
use store::files::Lock;
use store::judged::{Judge, JudgedTurns};
use store::nudges::{Attempt, Channel, Nudge, NudgeEntry, NudgeLog, Outcome};

use crate::last_turn::LastTurn;
use crate::policy::Case;
use crate::silence::silenced_by;

const LOCK_TIMEOUT: Duration = Duration::from_secs(2);

/// Judges `turn`. Returns whether the caller is to show the `nudge` that stands at it, and records that as sent if so.
pub fn claim(turn: &LastTurn, nudge: Option<&Nudge>, settings: &Settings, now: Timestamp) -> bool {
    let folders = &settings.folders;
    // Parallel tool calls run their hooks at the same moment.
    let mut locks = [&folders.data].into_iter().chain(&folders.runtime).map(|folder| folder.join("hook.lock"));
    let lock = locks.find_map(|path| Lock::take(&path, LOCK_TIMEOUT).ok());
    if matches!(lock, Some(None)) {
        return false;
    }

    let mut judged = JudgedTurns::open(Judge::Hook, &folders.data, folders.runtime.as_deref());
    let case = Case { turn, channel: Channel::Hook, judged: &judged, now };
    if !case.is_live() || case.is_judged() || case.seems_to_be_history() {
        return false;
    }
    let log = NudgeLog::new(&folders.data);
    let told = case.told(|| log.read().unwrap_or_default());
    let mut owed = nudge.filter(|_| told < turn.verdict);
    if let Some(reason) = owed.and_then(|nudge| silenced_by(nudge, settings, now))
        && let Some(nudge) = owed.take()
    {
        let attempt =
            Attempt { at: now, channel: Channel::Hook, outcome: Outcome::Silenced, reason: Some(reason.into()) };
        record_once(&log, NudgeEntry::new(nudge.clone(), turn.id.key, attempt, None));
    }
    let concluded = case.conclude(if owed.is_some() { turn.verdict } else { told });
    judged.add(&concluded);
    let is_saved = judged.save().is_ok();
    let Some(nudge) = owed else { return false };

    let attempt = Attempt { at: now, channel: Channel::Hook, outcome: Outcome::Sent, reason: None };
    let is_recorded = log.append(&NudgeEntry::new(nudge.clone(), turn.id.key, attempt, None)).is_ok();
    let is_remembered = is_saved || is_recorded || concluded.last().is_some_and(|last| judged.leave_note(last));
    // With no way to remember it, it shows only during the turn that raised it, and not at every step from there on.
    is_remembered || nudge.turn == turn.number
}

/// A nudge that is held back is so again at each turn.
fn record_once(log: &NudgeLog, entry: NudgeEntry) {
    let is_alike =
        |known: &NudgeEntry| known.nudge.is_same_as(&entry.nudge) && known.attempt.reason == entry.attempt.reason;
    if !log.read_mentioning(&entry.nudge.session).unwrap_or_default().iter().any(is_alike) {
        let _ = log.append(&entry);
    }
}
