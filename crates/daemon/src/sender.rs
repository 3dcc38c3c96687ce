//! The daemon's task that sends nudges. Each send is a task of its own, so a stuck channel holds up nothing else.

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use catalog::Tracker;
use catalog::crash::{self, Crashed};
use futures_util::FutureExt;
use jiff::Timestamp;
use logs::Summary;
use nudge::desktop::{self, Notification};
use nudge::{Delivery, command, policy};
use query::Document;
use settings::Settings;
use store::nudges::{Attempt, Channel, Nudge, NudgeEntry, NudgeLog, Outcome, Shown};
use tokio::sync::broadcast;
use tokio::task::{JoinHandle, JoinSet};
use transcript::Agent;

const FIRST_RETRY: Duration = Duration::from_secs(2);
const LONGEST_RETRY: Duration = Duration::from_secs(60);
const MAX_REMEMBERED: usize = 4096;
/// For each channel. The other nudges stay due, and go as these end.
const MAX_SENDS_AT_ONCE: usize = 4;

type SessionKey = (Agent, String);
type Sent = (Nudge, Channel, Result<Option<Shown>>);

pub(crate) struct NudgeSender {
    tracker: Arc<Tracker>,
    announcements: broadcast::Sender<Delivery>,
    log: NudgeLog,
    /// The log's entries, and those that a full disk has kept out of it.
    record: Vec<NudgeEntry>,
    unwritten: usize,
    holds: HashMap<(SessionKey, Channel), Hold>,
    /// Each live session's latest turn so far. A log that is being rewritten passes through its whole history.
    latest: HashMap<SessionKey, Timestamp>,
    sending: JoinSet<Sent>,
}

/// Keeps a nudge that is due from being tried right now.
struct Hold {
    reason: Reason,
    /// The session's last turn at the last try.
    turn_at: Timestamp,
    pause: Duration,
}

enum Reason {
    Sending,
    /// It is tried again after the pause, or with the session's next turn.
    Failed(Instant),
    /// It waits for a turn after the silence, so that the end of a snooze brings no burst.
    Silenced,
}

impl Hold {
    fn applies(&self, turn_at: Timestamp) -> bool {
        match self.reason {
            Reason::Sending => true,
            Reason::Failed(since) => self.turn_at == turn_at && since.elapsed() < self.pause,
            Reason::Silenced => self.turn_at == turn_at,
        }
    }
}

impl NudgeSender {
    pub(crate) fn new(tracker: Arc<Tracker>, announcements: broadcast::Sender<Delivery>) -> Self {
        let log = NudgeLog::new(&tracker.settings().folders.data);
        let record = log.read().unwrap_or_default();
        let (holds, latest, sending) = Default::default();
        Self { tracker, announcements, log, record, unwritten: 0, holds, latest, sending }
    }

    /// It gets a thread of its own, so that a slow disk or a held lock on the record keeps no command waiting.
    pub(crate) fn spawn(self, stop: impl Future<Output = ()> + Send + 'static) -> JoinHandle<()> {
        tokio::task::spawn_blocking(|| tokio::runtime::Handle::current().block_on(self.run(stop)))
    }

    /// Runs until `stop`, then waits a moment for sends under way, so that they are recorded and not repeated.
    async fn run(mut self, stop: impl Future<Output = ()>) {
        let mut changes = self.tracker.subscribe();
        let mut clock = tokio::time::interval(FIRST_RETRY);
        clock.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        let mut stop = std::pin::pin!(stop);
        loop {
            tokio::select! {
                () = &mut stop => break,
                Some(Ok(sent)) = self.sending.join_next() => {
                    self.note_outcome(sent);
                    self.consider_all();
                }
                change = changes.recv() => match change {
                    Ok(summary) => self.consider(&summary),
                    Err(_) => self.consider_all(),
                },
                _ = clock.tick() => self.consider_all(),
            }
        }
        while let Ok(Some(Ok(sent))) = tokio::time::timeout(Duration::from_secs(1), self.sending.join_next()).await {
            self.note_outcome(sent);
        }
    }

    fn consider_all(&mut self) {
        let now = Timestamp::now();
        let live = self.tracker.live_sessions(now);
        let is_live =
            |(agent, id): &SessionKey| live.iter().any(|summary| summary.log.agent == *agent && summary.id == *id);
        self.holds.retain(|(session, _), hold| matches!(hold.reason, Reason::Sending) || is_live(session));
        self.latest.retain(|_, at| now.duration_since(*at) < hygiene::LIVE_FOR);
        live.iter().rev().for_each(|summary| self.consider(summary));
        self.write_record();
    }

    fn consider(&mut self, summary: &Summary) {
        if crash::contain(|| self.send_if_due(summary)).is_err() {
            self.tracker.problems.raise_crash("deciding on a nudge");
        }
    }

    fn send_if_due(&mut self, summary: &Summary) {
        let (now, settings) = (Timestamp::now(), self.tracker.settings());
        if !summary.is_session() || !summary.is_live(now) {
            return;
        }
        let session = (summary.log.agent, summary.id.clone());
        let latest = self.latest.entry(session.clone()).or_default();
        if summary.last_active < *latest && latest.duration_since(now) < policy::CLOCK_SLACK {
            return;
        }
        *latest = summary.last_active;
        let Some(mut nudge) = nudge::standing(summary) else { return };
        if summary.standing.nudge.is_some_and(|turn| turn.at.is_none()) {
            nudge.turn_at = policy::stand_in_time(&nudge, summary.last_active, &self.record);
        }
        let channels =
            [(Channel::Desktop, settings.nudge.desktop), (Channel::Command, settings.nudge.command.is_some())];
        for (channel, _) in channels.into_iter().filter(|&(_, is_on)| is_on) {
            let key = (session.clone(), channel);
            let is_held = self.holds.get(&key).is_some_and(|hold| hold.applies(summary.last_active));
            if is_held
                || self.is_busy(channel)
                || !policy::is_news(&nudge, channel, &self.record, now)
                || self.is_a_copy(summary, &nudge, channel)
            {
                continue;
            }
            let pause = self.holds.get(&key).map_or(FIRST_RETRY, |hold| (hold.pause * 2).min(LONGEST_RETRY));
            let silence = policy::silenced_by(&nudge, &settings, now);
            let reason = if silence.is_some() { Reason::Silenced } else { Reason::Sending };
            self.holds.insert(key, Hold { reason, turn_at: summary.last_active, pause });
            let (nudge, _) = nudge::compose(nudge.clone(), summary, &settings);
            match silence {
                Some(silence) => self.enter(nudge, channel, Outcome::Silenced, Some(silence.to_owned()), None),
                None => self.send(nudge, channel, &settings),
            }
        }
    }

    fn is_busy(&self, channel: Channel) -> bool {
        let sends =
            self.holds.iter().filter(|((_, on), hold)| *on == channel && matches!(hold.reason, Reason::Sending));
        sends.count() >= MAX_SENDS_AT_ONCE
    }

    /// Not every agent marks what a fork has copied. Such a fork ends with a reply that its source has too.
    fn is_a_copy(&self, summary: &Summary, nudge: &Nudge, channel: Channel) -> bool {
        self.tracker.sharing_last_reply(summary).iter().any(|other| {
            let theirs = Nudge { session: other.id.clone(), ..nudge.clone() };
            self.holds.contains_key(&((other.log.agent, other.id.clone()), channel))
                || !policy::is_news(&theirs, channel, &self.record, Timestamp::now())
        })
    }

    fn send(&mut self, nudge: Nudge, channel: Channel, settings: &Settings) {
        let earlier = self.record.iter().rev().filter(|entry| entry.nudge.is_about_the_session_of(&nudge));
        let previous = earlier.filter_map(|entry| entry.shown.clone()).next();
        let command = settings.nudge.command.clone().filter(|_| channel == Channel::Command);
        self.sending.spawn(async move {
            // A send that panics has to come back as a failure, or it would keep its place among those under way.
            let delivery = AssertUnwindSafe(deliver(&nudge, command, previous)).catch_unwind().await;
            let outcome = delivery.unwrap_or_else(|_| Err(Crashed.into()));
            (nudge, channel, outcome)
        });
    }

    fn note_outcome(&mut self, (nudge, channel, outcome): Sent) {
        let key = ((nudge.agent, nudge.session.clone()), channel);
        let (problem, what, fix) = match channel {
            Channel::Command => ("command", "the nudge command failed", "Check `command` under [nudge] in the config."),
            _ => ("desktop", "a nudge could not be shown", desktop::FIX),
        };
        match outcome {
            Ok(shown) => {
                self.holds.remove(&key);
                self.tracker.problems.clear(problem);
                self.enter(nudge, channel, Outcome::Sent, None, shown);
            }
            Err(error) => {
                if error.is::<Crashed>() {
                    self.tracker.problems.raise_crash("sending a nudge");
                }
                self.holds.entry(key).and_modify(|hold| hold.reason = Reason::Failed(Instant::now()));
                self.tracker.problems.raise(problem, format!("{what}: {error}"), fix);
                self.enter(nudge, channel, Outcome::Failed, Some(error.to_string()), None);
            }
        }
    }

    /// Records an outcome, unless it is the same as the last for this nudge and channel.
    fn enter(
        &mut self,
        nudge: Nudge,
        channel: Channel,
        outcome: Outcome,
        reason: Option<String>,
        shown: Option<Shown>,
    ) {
        let last = self.record.iter().rfind(|entry| entry.attempt.channel == channel && entry.nudge.is_same_as(&nudge));
        if last.is_some_and(|entry| entry.attempt.outcome == outcome) {
            return;
        }
        let entry = NudgeEntry::new(nudge, Attempt { at: Timestamp::now(), channel, outcome, reason }, shown);
        self.record.push(entry.clone());
        self.record.drain(..self.record.len().saturating_sub(MAX_REMEMBERED));
        self.unwritten = (self.unwritten + 1).min(self.record.len());
        self.write_record();
        let _ = self.announcements.send(entry.into());
    }

    fn write_record(&mut self) {
        while self.unwritten > 0 {
            if let Err(error) = self.log.append(&self.record[self.record.len() - self.unwritten]) {
                let detail = format!("cannot record nudges in {}: {error}", self.log.path().display());
                let fix = "A restart may repeat one until you free some space there, or make the folder writable.";
                return self.tracker.problems.raise("record", detail, fix);
            }
            self.unwritten -= 1;
        }
        self.tracker.problems.clear("record");
    }
}

/// Through the user's `command`, or else to the desktop, where it takes the place of the `previous` one.
async fn deliver(nudge: &Nudge, command: Option<String>, previous: Option<Shown>) -> Result<Option<Shown>> {
    crash::if_asked("send", &nudge.project);
    let Nudge { title, body, session, .. } = nudge;
    match command {
        Some(command) => {
            command::run(&command, &(serde_json::to_string(&Document::new(nudge))? + "\n")).await?;
            Ok(None)
        }
        None => desktop::show(Notification { title, body, group: session, previous: previous.as_ref() }).await,
    }
}
