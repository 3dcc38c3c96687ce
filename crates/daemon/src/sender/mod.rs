//! The daemon's task that sends nudges. Each send is a task of its own, so a stuck channel holds up nothing else.

mod channels;
mod clicks;
mod on_screen;

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use catalog::Tracker;
use catalog::crash::{self, Crashed};
use futures_util::FutureExt;
use logs::Summary;
use nudge::command::RunFile;
use nudge::desktop::{self, Handle};
use nudge::{Channel, Delivery, FIRST_RETRY, Now, Outbox, Parcel, Receipt};
use settings::Settings;
use tokio::sync::{broadcast, mpsc};
use tokio::task::{JoinHandle, JoinSet};

use self::channels::{Channels, NO_ANSWER};
use self::on_screen::{MAX_SHOWN, OnScreen};

struct EndedSend {
    parcel: Parcel,
    receipt: Result<Receipt>,
    /// If it ran the user's command.
    file: Option<RunFile>,
    /// If it showed a notification.
    handle: Option<Handle>,
}

pub(crate) struct NudgeSender {
    tracker: Arc<Tracker>,
    announcements: broadcast::Sender<Delivery>,
    outbox: Outbox,
    channels: Channels,
    sending: JoinSet<EndedSend>,
    on_screen: OnScreen,
    overdue: mpsc::UnboundedReceiver<Parcel>,
    save_failed_at: Option<Instant>,
}

impl NudgeSender {
    pub(crate) fn new(tracker: Arc<Tracker>, announcements: broadcast::Sender<Delivery>) -> Self {
        let outbox = Outbox::open(&tracker.settings().folders);
        let (report, overdue) = mpsc::unbounded_channel();
        let (channels, sending) = (Channels::new(report, &tracker.settings().folders), JoinSet::new());
        Self {
            tracker,
            announcements,
            outbox,
            channels,
            sending,
            on_screen: OnScreen::default(),
            overdue,
            save_failed_at: None,
        }
    }

    /// It gets a thread of its own, so that a slow disk or a held lock on the record keeps no command waiting.
    pub(crate) fn spawn(self, stop: impl Future<Output = ()> + Send + 'static) -> JoinHandle<()> {
        tokio::task::spawn_blocking(|| tokio::runtime::Handle::current().block_on(self.run(stop)))
    }

    /// Runs until `stop`, and then until every send has ended and is recorded.
    async fn run(mut self, stop: impl Future<Output = ()>) {
        let mut changes = self.tracker.subscribe();
        let mut clock = tokio::time::interval(FIRST_RETRY);
        clock.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        let mut stop = std::pin::pin!(stop);
        self.adopt_commands();
        self.adopt_notifications();
        self.consider_live();
        self.consider_recently_judged();
        self.save();
        loop {
            tokio::select! {
                () = &mut stop => break,
                Some(Ok(ended)) = self.sending.join_next() => {
                    self.note_end(ended);
                    self.consider_waiting();
                }
                Some(parcel) = self.overdue.recv() => {
                    self.raise(parcel.channel, NO_ANSWER);
                    self.outbox.note_overdue(&parcel, NO_ANSWER.to_owned(), Now::read());
                    self.consider_waiting();
                }
                change = changes.recv() => match change {
                    // Its log may only have been moved, so a notification of it stays.
                    Ok(summary) if summary.log.is_archived() => {}
                    Ok(summary) => {
                        self.on_screen.note_change(&summary);
                        self.consider(&summary);
                    }
                    Err(_) => self.consider_live(),
                },
                _ = clock.tick(), if !self.is_idle() => {
                    self.consider_waiting();
                    self.on_screen.review(&self.tracker.settings());
                }
            }
            self.save();
        }
        self.channels.stop();
        while let Some(ended) = self.sending.join_next().await {
            ended.into_iter().for_each(|ended| self.note_end(ended));
        }
        self.save_failed_at = None;
        self.save();
    }

    fn is_idle(&self) -> bool {
        self.outbox.is_idle() && self.on_screen.is_empty() && self.save_failed_at.is_none()
    }

    /// Takes over the commands that were running when the last daemon was killed.
    fn adopt_commands(&mut self) {
        for (file, parcel) in RunFile::left_behind(&self.tracker.settings().folders) {
            self.outbox.adopt(parcel.clone());
            let channels = self.channels.clone();
            self.sending.spawn(async move {
                let receipt = channels.await_earlier_command(&file).await;
                EndedSend { parcel, receipt, file: Some(file), handle: None }
            });
        }
    }

    /// Takes over the notifications of the last daemon, so that they too are withdrawn.
    fn adopt_notifications(&mut self) {
        let mut earlier = self.outbox.last_shown();
        earlier.drain(..earlier.len().saturating_sub(MAX_SHOWN));
        if earlier.is_empty() {
            return;
        }
        let shown_of = |summary: &Summary| {
            earlier.iter().find(|(nudge, _)| (nudge.agent, &nudge.session) == (summary.log.agent, &summary.id))
        };
        let now = Now::read().wall;
        for summary in self.tracker.sessions(|summary| summary.may_be_open(now) && shown_of(summary).is_some()) {
            if let Some((_, shown)) = shown_of(&summary) {
                self.on_screen.add(shown.clone(), summary, None, &self.tracker.settings());
            }
        }
    }

    fn consider_live(&mut self) {
        let live = self.tracker.live_sessions(Now::read().wall);
        for summary in live.iter().rev() {
            self.on_screen.note_change(summary);
            self.consider(summary);
        }
    }

    /// A session that was live just before this start still is, even if a step of the clock has made it look old.
    fn consider_recently_judged(&mut self) {
        let sessions = self.outbox.recently_judged(Now::read()).map(|is_one| self.tracker.sessions(is_one));
        sessions.iter().flatten().for_each(|summary| self.consider(summary));
    }

    fn consider_waiting(&mut self) {
        for log in self.outbox.take_waiting(Now::read()) {
            // A log that has no summary now announces its next.
            if let Some(summary) = self.tracker.fresh_summary(&log) {
                self.consider(&summary);
            }
        }
    }

    fn consider(&mut self, summary: &Summary) {
        if summary.log.is_archived() {
            return;
        }
        let (tracker, settings) = (&self.tracker, self.tracker.settings());
        // A summary from the cache, or one that was queued, may be of a session that has recovered since.
        let is_current = || {
            tracker.fresh_summary(&summary.log).as_deref() == Some(summary)
                && summary.log.stamp() == Some(summary.stamp)
                && summary.agrees_with(&settings.machine())
        };
        match crash::contain(|| self.outbox.consider(summary, &settings, Now::read(), is_current)) {
            Ok(parcels) => parcels.into_iter().for_each(|parcel| self.send(parcel, &settings)),
            Err(_) => tracker.problems.raise_crash("deciding on a nudge"),
        }
    }

    fn send(&mut self, parcel: Parcel, settings: &Settings) {
        if let Some(previous) = parcel.previous.as_ref().filter(|_| parcel.channel == Channel::Desktop) {
            self.on_screen.make_way(previous);
        }
        let command = settings.nudge.command.clone().filter(|_| parcel.channel == Channel::Command);
        let (file, channels) =
            (command.as_ref().map(|_| RunFile::of(&parcel, &settings.folders)), self.channels.clone());
        self.sending.spawn(async move {
            let delivery = async {
                crash::if_asked("send", &parcel.nudge.project);
                match command.as_ref().zip(file.as_ref()) {
                    Some((command, file)) => Ok((channels.run_command(command, &parcel, file).await?, None)),
                    None => channels.show(&parcel).await,
                }
            };
            // A send that panics has to come back as a failure, or it would keep its place among those under way.
            let sent = AssertUnwindSafe(delivery).catch_unwind().await.unwrap_or_else(|_| Err(Crashed.into()));
            match sent {
                Ok((receipt, handle)) => EndedSend { parcel, receipt: Ok(receipt), file, handle },
                Err(error) => EndedSend { parcel, receipt: Err(error), file, handle: None },
            }
        });
    }

    fn note_end(&mut self, EndedSend { parcel, receipt, file, handle }: EndedSend) {
        if let Ok(Receipt::Arrived(Some(shown))) = &receipt
            && let Some(summary) = self.tracker.known_summary(&parcel.log)
        {
            self.on_screen.add(shown.clone(), summary, handle, &self.tracker.settings());
        }
        match &receipt {
            Ok(Receipt::Arrived(_)) => self.tracker.problems.clear(problem_of(parcel.channel)),
            Ok(_) => {}
            Err(error) => {
                if error.is::<Crashed>() {
                    self.tracker.problems.raise_crash("sending a nudge");
                }
                self.raise(parcel.channel, &error.to_string());
            }
        }
        self.outbox.finish(parcel, receipt.unwrap_or_else(|error| Receipt::Failed(error.to_string())), Now::read());
        self.save();
        file.into_iter().for_each(RunFile::remove);
    }

    fn raise(&self, channel: Channel, cause: &str) {
        let (what, fix) = match channel {
            Channel::Command => ("the nudge command failed", "Check `command` under [nudge] in the config."),
            _ => ("a nudge could not be shown", desktop::FIX),
        };
        self.tracker.problems.raise(problem_of(channel), format!("{what}: {cause}"), fix);
    }

    fn save(&mut self) {
        // A try can take seconds, if another process holds the record's lock.
        let may_try = self.save_failed_at.is_none_or(|at| at.elapsed() >= FIRST_RETRY);
        match may_try.then(|| self.outbox.save()) {
            Some(Ok(())) => {
                self.save_failed_at = None;
                self.tracker.problems.clear("record");
            }
            Some(Err(error)) => {
                self.save_failed_at = Some(Instant::now());
                let fix = "A restart may repeat one until you free some space there, or make the folder writable.";
                self.tracker.problems.raise("record", format!("{error:#}"), fix);
            }
            None => {}
        }
        for delivery in self.outbox.take_news() {
            let _ = self.announcements.send(delivery);
        }
    }
}

fn problem_of(channel: Channel) -> &'static str {
    if channel == Channel::Command { "command" } else { "desktop" }
}
