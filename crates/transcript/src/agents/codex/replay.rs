//! Tells a thread's own records from its parent's, which older releases replay under new timestamps.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

/// Replayed history is written in one burst, so a pause this long ends it.
const PAUSE: SignedDuration = SignedDuration::from_secs(1);

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Replay {
    /// Whether the thread has a parent, and has yet to begin a turn of its own.
    is_possible: bool,
    /// While a replay lasts: the time of its last record.
    last_record: Option<Timestamp>,
}

impl Replay {
    /// A subagent may or may not be handed its parent's history.
    pub(super) fn expect(&mut self) {
        self.is_possible = true;
    }

    pub(super) fn begin(&mut self, at: Option<Timestamp>) {
        (self.is_possible, self.last_record) = (true, at);
    }

    /// Returns whether a record of `turn`, which may be empty, is replayed.
    pub(super) fn follow(&mut self, thread: &str, turn: &str, at: Option<Timestamp>) -> bool {
        let now = at.or(self.last_record);
        match birth(turn).zip(birth(thread)).filter(|_| self.is_possible) {
            Some((turn, thread)) if turn < thread => self.last_record = now,
            Some(_) => *self = Self::default(),
            None => {
                self.last_record =
                    now.filter(|now| self.last_record.is_some_and(|last| now.duration_since(last) < PAUSE))
            }
        }
        self.last_record.is_some()
    }
}

/// The part of a version 7 UUID that sorts by time.
fn birth(id: &str) -> Option<&[u8]> {
    (id.len() == 36 && id.as_bytes()[14] == b'7').then(|| &id.as_bytes()[..13])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn id(time: u8) -> String {
        format!("01a20000-000{time}-7000-8000-000000000000")
    }

    fn at(millisecond: i64) -> Option<Timestamp> {
        Timestamp::from_millisecond(millisecond).ok()
    }

    #[test]
    fn a_subagent_replays_the_turns_that_are_older_than_itself() {
        let mut replay = Replay::default();
        replay.expect();
        let turns = [String::new(), id(1), String::new(), id(3), id(1)];
        assert_eq!(turns.map(|turn| replay.follow(&id(2), &turn, at(0))), [false, true, true, false, false]);
    }

    #[test]
    fn without_ids_a_pause_ends_the_replay() {
        let mut replay = Replay::default();
        replay.begin(at(0));
        assert_eq!([900, 1800, 2800, 2801].map(|time| replay.follow("", "", at(time))), [true, true, false, false]);
    }
}
