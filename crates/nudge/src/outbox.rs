//! Which nudges the daemon sends, and when. The caller does the sending, and says how each send ended.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use hygiene::{LIVE_FOR, TurnId};
use jiff::Timestamp;
use logs::{Log, Summary};
use serde::{Deserialize, Serialize};
use settings::{Folders, Settings};
use store::judged::{Judge, JudgedTurn, JudgedTurns};
use store::nudges::{Attempt, Channel, Nudge, NudgeEntry, Outcome, Shown};

use crate::delivery::Delivery;
use crate::last_turn::{LastTurn, session_hash};
use crate::message::compose;
use crate::policy::{Case, is_recently_judged, told_at};
use crate::record::Record;
use crate::silence::silenced_by;

pub const FIRST_RETRY: Duration = Duration::from_secs(2);
const LONGEST_RETRY: Duration = Duration::from_secs(60);
/// For each channel. The other nudges wait, and go as these end.
const MAX_SENDS_AT_ONCE: usize = 4;
const CHANNELS: [Channel; 2] = [Channel::Desktop, Channel::Command];

/// One moment by two clocks. Only the first can be set.
#[derive(Clone, Copy)]
pub struct Now {
    pub wall: Timestamp,
    pub steady: Instant,
}

impl Now {
    pub fn read() -> Self {
        Self { wall: Timestamp::now(), steady: Instant::now() }
    }
}

/// One nudge on its way through one channel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parcel {
    pub channel: Channel,
    pub nudge: Nudge,
    /// The notification that it takes the place of.
    pub previous: Option<Shown>,
    pub log: Log,
    session: u64,
    turn: TurnId,
    /// What to remember if it arrives.
    concluded: Vec<JudgedTurn>,
}

/// How a send ended.
pub enum Receipt {
    Arrived(Option<Shown>),
    /// It is not tried again, though all was not as it should be.
    CountsAsArrived(String),
    Failed(String),
}

struct UnderWay {
    parcel: Parcel,
    /// Whether other nudges have stopped waiting for it.
    is_overdue: bool,
}

/// A send failed. It is tried again after the pause, or with the session's next turn.
struct Failure {
    turn: TurnId,
    at: Instant,
    pause: Duration,
}

pub struct Outbox {
    judged: JudgedTurns,
    record: Record,
    /// When each live session's last turn was first seen.
    arrivals: HashMap<u64, (TurnId, Instant)>,
    under_way: Vec<UnderWay>,
    failures: HashMap<(u64, Channel), Failure>,
    waiting: HashSet<Log>,
    news: Vec<Delivery>,
}

impl Outbox {
    pub fn open(folders: &Folders) -> Self {
        Self {
            judged: JudgedTurns::open(Judge::Daemon, &folders.data, folders.runtime.as_deref()),
            record: Record::open(&folders.data),
            arrivals: HashMap::new(),
            under_way: Vec::new(),
            failures: HashMap::new(),
            waiting: HashSet::new(),
            news: Vec::new(),
        }
    }

    /// A test for the sessions that had a turn judged a short while ago. `None` if there are none.
    pub fn recently_judged(&self, now: Now) -> Option<impl Fn(&Summary) -> bool + use<>> {
        let recent = self.judged.of(Channel::Desktop).filter(|turn| is_recently_judged(turn, now.wall));
        let sessions: HashSet<u64> = recent.map(|turn| turn.session).collect();
        (!sessions.is_empty())
            .then_some(move |summary: &Summary| sessions.contains(&session_hash(summary.log.agent, &summary.id)))
    }

    /// The last notification of each session, which an earlier daemon may have left on the screen. Oldest first.
    pub fn last_shown(&self) -> Vec<(Nudge, Shown)> {
        let mut last: Vec<(Nudge, Shown)> = Vec::new();
        for NudgeEntry { nudge, shown, .. } in self.record.entries() {
            if let Some(shown) = shown {
                last.retain(|(earlier, _)| !earlier.is_about_the_session_of(nudge));
                last.push((nudge.clone(), shown.clone()));
            }
        }
        last
    }

    /// Judges the session's last turn, and gives what is to be sent now.
    ///
    /// `is_current` is asked before anything is sent: whether `summary` still says how the session stands.
    pub fn consider(
        &mut self,
        summary: &Summary,
        settings: &Settings,
        now: Now,
        is_current: impl Fn() -> bool,
    ) -> Vec<Parcel> {
        let Some(turn) = LastTurn::of(summary) else { return Vec::new() };
        let mut parcels = Vec::new();
        for channel in CHANNELS {
            let case = Case { turn: &turn, channel, judged: &self.judged, now: now.wall };
            let arrival = self.arrivals.get(&turn.session).filter(|(_, at)| is_recent(*at, now));
            let has_arrived = arrival.is_some_and(|&(known, _)| known == turn.id);
            let is_history = || !has_arrived && case.seems_to_be_history() && !self.record.has_tried_at(turn.id.key);
            if !(arrival.is_some() || case.is_live()) || case.is_judged() || is_history() {
                continue;
            }
            if !has_arrived {
                self.arrivals.insert(turn.session, (turn.id, now.steady));
            }

            let told = case.told(|| self.record.entries());
            let is_on =
                if channel == Channel::Desktop { settings.nudge.desktop } else { settings.nudge.command.is_some() };
            if !is_on || told >= turn.verdict {
                self.judged.add(&case.conclude(told));
            } else if self.must_wait(&turn, channel, now) || !is_current() {
                self.waiting.insert(summary.log.clone());
            } else if let Some((nudge, _)) = compose(summary, settings) {
                if let Some(reason) = silenced_by(&nudge, settings, now.wall) {
                    // So it waits for the next turn, and the end of a snooze brings no burst.
                    self.judged.add(&case.conclude(told));
                    let attempt =
                        Attempt { at: now.wall, channel, outcome: Outcome::Silenced, reason: Some(reason.into()) };
                    self.enter(NudgeEntry::new(nudge, turn.id.key, attempt, None));
                    continue;
                }
                let (previous, concluded) = (self.record.last_shown(&nudge), case.conclude(turn.verdict));
                let (log, session) = (summary.log.clone(), turn.session);
                let parcel = Parcel { channel, nudge, previous, log, session, turn: turn.id, concluded };
                self.adopt(parcel.clone());
                parcels.push(parcel);
            }
        }
        parcels
    }

    fn must_wait(&self, turn: &LastTurn, channel: Channel, now: Now) -> bool {
        let sends = || self.under_way.iter().filter(|send| send.parcel.channel == channel);
        let timely = || sends().filter(|send| !send.is_overdue);
        let failure = self.failures.get(&(turn.session, channel)).filter(|failure| failure.turn == turn.id);
        told_at(turn, sends().flat_map(|send| &send.parcel.concluded)) >= turn.verdict
            || timely().any(|send| send.parcel.session == turn.session)
            || timely().count() >= MAX_SENDS_AT_ONCE
            || failure.is_some_and(|failure| now.steady < failure.at + failure.pause)
    }

    /// Counts `parcel` as under way. That is also for one that an earlier daemon began to send.
    pub fn adopt(&mut self, parcel: Parcel) {
        self.under_way.push(UnderWay { parcel, is_overdue: false });
    }

    /// `parcel` may yet arrive, so it is not sent again, but it holds up no other nudge.
    pub fn note_overdue(&mut self, parcel: &Parcel, reason: String, now: Now) {
        self.under_way.iter_mut().filter(|send| send.parcel == *parcel).for_each(|send| send.is_overdue = true);
        let attempt = Attempt { at: now.wall, channel: parcel.channel, outcome: Outcome::Failed, reason: Some(reason) };
        self.enter(NudgeEntry::new(parcel.nudge.clone(), parcel.turn.key, attempt, None));
    }

    pub fn finish(&mut self, parcel: Parcel, receipt: Receipt, now: Now) {
        self.under_way.retain(|send| send.parcel != parcel);
        let Parcel { channel, nudge, log, session, turn, concluded, .. } = parcel;
        let (outcome, reason, shown) = match receipt {
            Receipt::Arrived(shown) => (Outcome::Sent, None, shown),
            Receipt::CountsAsArrived(doubt) => (Outcome::Sent, Some(doubt), None),
            Receipt::Failed(cause) => (Outcome::Failed, Some(cause), None),
        };
        let earlier_failure = self.failures.remove(&(session, channel));
        if outcome == Outcome::Failed {
            let pause = earlier_failure.map_or(FIRST_RETRY, |failure| (failure.pause * 2).min(LONGEST_RETRY));
            self.failures.insert((session, channel), Failure { turn, at: now.steady, pause });
            self.waiting.insert(log);
        } else {
            self.judged.add(&concluded);
            if let (Err(_), Some(last)) = (self.judged.save(), concluded.last()) {
                self.judged.leave_note(last);
            }
        }
        self.enter(NudgeEntry::new(nudge, turn.key, Attempt { at: now.wall, channel, outcome, reason }, shown));
    }

    fn enter(&mut self, entry: NudgeEntry) {
        if self.record.add(&entry) {
            self.news.push(entry.into());
        }
    }

    /// The logs to consider again, because a nudge of theirs may still be owed.
    pub fn take_waiting(&mut self, now: Now) -> HashSet<Log> {
        self.arrivals.retain(|_, (_, at)| is_recent(*at, now));
        self.failures.retain(|_, failure| is_recent(failure.at, now));
        std::mem::take(&mut self.waiting)
    }

    /// Whether [`Self::take_waiting`] has nothing to give, and nothing to forget.
    pub fn is_idle(&self) -> bool {
        self.waiting.is_empty() && self.arrivals.is_empty() && self.failures.is_empty()
    }

    /// What has been recorded since the last call.
    pub fn take_news(&mut self) -> Vec<Delivery> {
        std::mem::take(&mut self.news)
    }

    /// What cannot be written still counts, and is written by a later call.
    pub fn save(&mut self) -> Result<()> {
        let (judged, record) = (self.judged.save(), self.record.save());
        record.with_context(|| format!("cannot record nudges in {}", self.record.path().display()))?;
        judged.with_context(|| format!("cannot record nudges in {}", self.judged.path().display()))
    }
}

fn is_recent(then: Instant, now: Now) -> bool {
    now.steady.duration_since(then) < LIVE_FOR.unsigned_abs()
}
