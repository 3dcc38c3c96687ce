//! Whether a nudge is owed.
//!
//! Each channel judges each turn once. It owes a nudge if the turn is new to it, and leaves the session heavier than
//! the channel has told of so far in this heavy stretch. Turns are known by their keys, so neither question depends on
//! a name, a setting or a clock: what was told at a turn holds for every log that has this turn in its stretch.

use hygiene::{LIVE_FOR, TurnId, Verdict};
use jiff::Timestamp;
use store::judged::{JudgedTurn, JudgedTurns};
use store::nudges::{Channel, Nudge, NudgeEntry, Outcome};

use crate::last_turn::{LastTurn, session_hash};

/// One channel's look at one session's last turn.
pub(crate) struct Case<'a> {
    pub(crate) turn: &'a LastTurn,
    pub(crate) channel: Channel,
    pub(crate) judged: &'a JudgedTurns,
    pub(crate) now: Timestamp,
}

impl Case<'_> {
    fn last_of_session(&self) -> Option<&JudgedTurn> {
        self.judged.of(self.channel).find(|earlier| earlier.session == self.turn.session)
    }

    /// A session that had a new turn a moment ago is live, whatever the date of its next.
    pub(crate) fn is_live(&self) -> bool {
        hygiene::is_live(self.turn.number, self.turn.last_active, self.now)
            || self.last_of_session().is_some_and(|last| is_recently_judged(last, self.now))
    }

    pub(crate) fn is_judged(&self) -> bool {
        let id = self.turn.id;
        self.judged.of(self.channel).any(|other| other.id.key == id.key && other.id.parts >= id.parts)
    }

    /// A copy, or a log that is being written again, can end with a turn that was never the last when we looked.
    /// The times tell that from the new turn of a shorter log, unless the clock has gone back.
    pub(crate) fn seems_to_be_history(&self) -> bool {
        let LastTurn { origin, number, at, .. } = *self.turn;
        let is_later = |other: &JudgedTurn| {
            number < other.turn && at.is_some() && at <= other.turn_at && other.judged_at <= self.now
        };
        match self.last_of_session() {
            Some(last) => is_later(last),
            None => self.judged.of(self.channel).filter(|other| other.origin == origin).any(is_later),
        }
    }

    /// The heaviest verdict that the channel has told of in this stretch.
    ///
    /// The `record` of nudges is asked only if the judged turns, which go less far back, leave a nudge owed.
    pub(crate) fn told<R: AsRef<[NudgeEntry]>>(&self, record: impl FnOnce() -> R) -> Verdict {
        let told = told_at(self.turn, self.judged.of(self.channel));
        if told >= self.turn.verdict {
            return told;
        }
        let record = record();
        let sent = record.as_ref().iter().filter(|entry| {
            (entry.nudge.agent, entry.attempt.channel, entry.attempt.outcome)
                == (self.turn.agent, self.channel, Outcome::Sent)
        });
        sent.map(|entry| told_by_entry(self.turn, entry)).fold(told, Verdict::max)
    }

    /// What to remember once the channel is done with the turn and has `told` so much. The turn itself comes last.
    ///
    /// Turns that came in one read with it are among them, since a fork or an undo can make any of them the last.
    pub(crate) fn conclude(&self, told: Verdict) -> Vec<JudgedTurn> {
        let LastTurn { session, origin, number, id, at, ref stretch, .. } = *self.turn;
        let (channel, judged_at) = (self.channel, self.now);
        let last = JudgedTurn { channel, session, origin, turn: number, id, turn_at: at, judged_at, told };
        let mut turns = vec![last];
        if let Some(stretch) = stretch {
            let earlier = stretch.recent_turns().skip(1).map(|(turn, key)| {
                let id = TurnId { key, parts: u32::MAX };
                JudgedTurn { turn, id, turn_at: None, told: told.min(stretch.peak_at(turn)), ..last }
            });
            let is_known = |turn: &JudgedTurn| {
                self.judged.of(channel).any(|known| known.id.key == turn.id.key && known.told >= turn.told)
            };
            turns.extend(earlier.filter(|turn| !is_known(turn)));
        }
        turns.reverse();
        turns
    }
}

pub(crate) fn is_recently_judged(turn: &JudgedTurn, now: Timestamp) -> bool {
    now.duration_since(turn.judged_at).abs() < LIVE_FOR
}

/// The most of what was told at the `earlier` turns that still holds at `last`.
pub(crate) fn told_at<'a>(last: &LastTurn, earlier: impl Iterator<Item = &'a JudgedTurn>) -> Verdict {
    let heavy = earlier.filter(|turn| turn.told > Verdict::Bounded);
    heavy.map(|turn| turn.told.min(peak_at(last, turn.id.key, turn.session, turn.turn))).max().unwrap_or_default()
}

/// How heavy the session of `last` had been by the turn that has this `key`, and had this `number` in `session`.
fn peak_at(last: &LastTurn, key: u64, session: u64, number: u32) -> Verdict {
    let Some(stretch) = &last.stretch else { return Verdict::Bounded };
    let by_number = (session == last.session && stretch.is_distant(number)).then_some(number);
    stretch.turn_of(key).or(by_number).map(|number| stretch.peak_at(number)).unwrap_or_default()
}

fn told_by_entry(last: &LastTurn, NudgeEntry { nudge, turn_key, .. }: &NudgeEntry) -> Verdict {
    let session = session_hash(nudge.agent, &nudge.session);
    nudge.verdict.min(match *turn_key {
        Some(key) => peak_at(last, key, session, nudge.turn),
        None => peak_without_key(last, nudge, session),
    })
}

/// The first release recorded no keys, so its nudges are placed by their turn's number and time.
fn peak_without_key(last: &LastTurn, sent: &Nudge, session: u64) -> Verdict {
    let Some(stretch) = &last.stretch else { return Verdict::Bounded };
    let raised = stretch.nudge_for(sent.verdict);
    let is_same_turn = (raised.turn, raised.at) == (sent.turn, Some(sent.turn_at));
    let is_since = session == last.session && stretch.first_nudge.at <= Some(sent.turn_at);
    if is_same_turn || is_since { stretch.peak_at(sent.turn) } else { Verdict::Bounded }
}
