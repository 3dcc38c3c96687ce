//! The daemon's task that sends nudges. Each send is a task of its own, so a stuck channel holds up nothing else.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use catalog::Tracker;
use catalog::crash::{self, Crashed};
use futures_util::FutureExt;
use logs::Summary;
use nudge::command::{self, RunFile};
use nudge::desktop::{self, Notification};
use nudge::{Channel, Delivery, FIRST_RETRY, Now, Nudge, Outbox, Parcel, Receipt};
use query::Document;
use settings::Settings;
use tokio::sync::{Semaphore, broadcast, mpsc, watch};
use tokio::task::{JoinHandle, JoinSet};
use tokio::time::{sleep, timeout};

/// How long a daemon that is told to stop lets commands run on. Service managers wait 15 seconds for it.
const STOP_TIMEOUT: Duration = Duration::from_secs(10);
/// A server that freezes with our message in its queue shows it when it wakes. Sending it again would show it twice.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(30 * 60);
/// Each holds a connection to the bus.
const MAX_AWAITED_ANSWERS: usize = 32;
const NO_ANSWER: &str = "the notification server does not answer";

/// A send that has ended, with its file if it ran the user's command.
type Ended = (Parcel, Result<Receipt>, Option<RunFile>);

/// What each send needs of the sender.
#[derive(Clone)]
struct Link {
    is_stopping: watch::Receiver<bool>,
    overdue: mpsc::UnboundedSender<Parcel>,
    awaited_answers: Arc<Semaphore>,
}

pub(crate) struct NudgeSender {
    tracker: Arc<Tracker>,
    announcements: broadcast::Sender<Delivery>,
    outbox: Outbox,
    sending: JoinSet<Ended>,
    is_stopping: watch::Sender<bool>,
    overdue: mpsc::UnboundedReceiver<Parcel>,
    link: Link,
    save_failed_at: Option<Instant>,
}

impl NudgeSender {
    pub(crate) fn new(tracker: Arc<Tracker>, announcements: broadcast::Sender<Delivery>) -> Self {
        let outbox = Outbox::open(&tracker.settings().folders);
        let (is_stopping, (report, overdue)) = (watch::Sender::new(false), mpsc::unbounded_channel());
        let awaited_answers = Arc::new(Semaphore::new(MAX_AWAITED_ANSWERS));
        let link = Link { is_stopping: is_stopping.subscribe(), overdue: report, awaited_answers };
        Self {
            tracker,
            announcements,
            outbox,
            sending: JoinSet::new(),
            is_stopping,
            overdue,
            link,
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
        self.consider_all();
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
                    Ok(summary) => self.consider(&summary),
                    Err(_) => self.consider_all(),
                },
                _ = clock.tick() => self.consider_waiting(),
            }
            self.save();
        }
        self.is_stopping.send_replace(true);
        while let Some(ended) = self.sending.join_next().await {
            ended.into_iter().for_each(|ended| self.note_end(ended));
        }
        self.save();
    }

    /// Takes over the commands that were running when the last daemon was killed.
    fn adopt_commands(&mut self) {
        for (file, parcel) in RunFile::left_behind(&self.tracker.settings().folders) {
            self.outbox.adopt(parcel.clone());
            let link = self.link.clone();
            self.sending.spawn(async move {
                let ended = file.wait(link.stopped_for(STOP_TIMEOUT)).await;
                (parcel, ended.map(|()| Receipt::CountsAsArrived("it ran on through a restart".into())), Some(file))
            });
        }
    }

    fn consider_all(&mut self) {
        let live = self.tracker.sessions(self.outbox.may_be_live(Now::read()));
        live.iter().rev().for_each(|summary| self.consider(summary));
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
        let command = settings.nudge.command.clone().filter(|_| parcel.channel == Channel::Command);
        let (file, link) = (command.as_ref().map(|_| RunFile::of(&parcel, &settings.folders)), self.link.clone());
        self.sending.spawn(async move {
            let delivery = async {
                crash::if_asked("send", &parcel.nudge.project);
                match command.as_ref().zip(file.as_ref()) {
                    Some((command, file)) => link.run_command(command, &parcel, file).await,
                    None => link.show(&parcel).await,
                }
            };
            // A send that panics has to come back as a failure, or it would keep its place among those under way.
            let receipt = AssertUnwindSafe(delivery).catch_unwind().await.unwrap_or_else(|_| Err(Crashed.into()));
            (parcel, receipt, file)
        });
    }

    fn note_end(&mut self, (parcel, receipt, file): Ended) {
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
        let may_try = *self.is_stopping.borrow() || self.save_failed_at.is_none_or(|at| at.elapsed() >= FIRST_RETRY);
        match may_try.then(|| self.outbox.save()) {
            Some(Ok(())) => self.tracker.problems.clear("record"),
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

impl Link {
    /// Ends once the daemon has been stopping for `grace`.
    async fn stopped_for(&self, grace: Duration) {
        let _ = self.is_stopping.clone().wait_for(|&is_stopping| is_stopping).await;
        sleep(grace).await;
    }

    async fn run_command(&self, command: &str, parcel: &Parcel, file: &RunFile) -> Result<Receipt> {
        let line = serde_json::to_string(&Document::new(&parcel.nudge))? + "\n";
        command::run(command, &line, parcel, file, self.stopped_for(STOP_TIMEOUT)).await?;
        Ok(Receipt::Arrived(None))
    }

    /// A notification that the server has and does not answer for is sent again only if the server goes away.
    async fn show(&self, parcel: &Parcel) -> Result<Receipt> {
        let Nudge { title, body, session, .. } = &parcel.nudge;
        let notification = Notification { title, body, group: session, previous: parcel.previous.as_ref() };
        let mut answer = std::pin::pin!(desktop::show(notification));
        if let Ok(shown) = timeout(desktop::HANDED_OVER_AFTER, &mut answer).await {
            return shown.map(Receipt::Arrived);
        }
        let _ = self.overdue.send(parcel.clone());
        if let Ok(_place) = self.awaited_answers.try_acquire() {
            tokio::select! {
                shown = answer => return shown.map(Receipt::Arrived),
                () = sleep(ANSWER_TIMEOUT) => {}
                () = self.stopped_for(Duration::ZERO) => {}
            }
        }
        Ok(Receipt::CountsAsArrived(NO_ANSWER.to_owned()))
    }
}
