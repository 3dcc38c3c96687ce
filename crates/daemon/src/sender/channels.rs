//! One send through the desktop or the user's command, and how long it is waited for.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use hygiene::Verdict;
use nudge::command::{self, RunFile};
use nudge::desktop::{self, Handle, Notification};
use nudge::{Nudge, Parcel, Receipt};
use query::Document;
use settings::Folders;
use tokio::sync::{Semaphore, mpsc, watch};
use tokio::time::{sleep, timeout};

/// How long a daemon that is told to stop lets commands run on. Service managers wait 15 seconds for it.
const STOP_TIMEOUT: Duration = Duration::from_secs(10);
/// A server that freezes with our message in its queue shows it when it wakes. Sending it again would show it twice.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(30 * 60);
/// Each holds a connection to the bus.
const MAX_AWAITED_ANSWERS: usize = 32;
pub(super) const NO_ANSWER: &str = "the notification server does not answer";

#[derive(Clone)]
pub(super) struct Channels {
    is_stopping: watch::Sender<bool>,
    overdue: mpsc::UnboundedSender<Parcel>,
    awaited_answers: Arc<Semaphore>,
    /// A click runs a command, which would not find the folders of the demo's daemon.
    takes_clicks: bool,
}

impl Channels {
    /// `overdue` gets each notification that the server is slow to answer.
    pub(super) fn new(overdue: mpsc::UnboundedSender<Parcel>, folders: &Folders) -> Self {
        let takes_clicks = Folders::of_user().is_ok_and(|usual| usual == *folders);
        let awaited_answers = Arc::new(Semaphore::new(MAX_AWAITED_ANSWERS));
        Self { is_stopping: watch::Sender::new(false), overdue, awaited_answers, takes_clicks }
    }

    /// Brings every send to an end, within [`STOP_TIMEOUT`].
    pub(super) fn stop(&self) {
        self.is_stopping.send_replace(true);
    }

    /// Ends once the daemon has been stopping for `grace`.
    async fn stopped_for(&self, grace: Duration) {
        let _ = self.is_stopping.subscribe().wait_for(|&is_stopping| is_stopping).await;
        sleep(grace).await;
    }

    pub(super) async fn await_earlier_command(&self, file: &RunFile) -> Result<Receipt> {
        file.wait(self.stopped_for(STOP_TIMEOUT)).await?;
        Ok(Receipt::CountsAsArrived("it ran on through a restart".into()))
    }

    pub(super) async fn run_command(&self, command: &str, parcel: &Parcel, file: &RunFile) -> Result<Receipt> {
        let line = serde_json::to_string(&Document::new(&parcel.nudge))? + "\n";
        command::run(command, &line, parcel, file, self.stopped_for(STOP_TIMEOUT)).await?;
        Ok(Receipt::Arrived(None))
    }

    /// A notification that the server has and does not answer for is sent again only if the server goes away.
    pub(super) async fn show(&self, parcel: &Parcel) -> Result<(Receipt, Option<Handle>)> {
        let Nudge { title, body, session, verdict, .. } = &parcel.nudge;
        let notification = Notification {
            title,
            body,
            group: session,
            previous: parcel.previous.as_ref(),
            is_lasting: *verdict == Verdict::Bloated,
            log: self.takes_clicks.then_some(&parcel.log.path),
        };
        let arrived = |handle: Handle| (Receipt::Arrived(Some(handle.shown.clone())), Some(handle));
        let mut answer = std::pin::pin!(desktop::show(notification));
        if let Ok(shown) = timeout(desktop::HANDED_OVER_AFTER, &mut answer).await {
            return shown.map(arrived);
        }
        let _ = self.overdue.send(parcel.clone());
        if let Ok(_place) = self.awaited_answers.try_acquire() {
            tokio::select! {
                shown = answer => return shown.map(arrived),
                () = sleep(ANSWER_TIMEOUT) => {}
                () = self.stopped_for(Duration::ZERO) => {}
            }
        }
        Ok((Receipt::CountsAsArrived(NO_ANSWER.to_owned()), None))
    }
}
