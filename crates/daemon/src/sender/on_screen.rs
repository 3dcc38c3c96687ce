//! The nudges that a desktop still shows: it takes their clicks, and withdraws each once it is no longer true.

use std::path::PathBuf;
use std::sync::Arc;

use logs::{Adviser, Summary};
use nudge::Shown;
use nudge::desktop::{self, Response, Responses};
use settings::Settings;
use tokio::sync::watch;
use tokio::task::JoinHandle;
use transcript::Activity;

use super::clicks;

/// Each holds a connection to the bus. Beyond this, the oldest is left as it is.
pub(super) const MAX_SHOWN: usize = 64;

#[derive(Default)]
pub(super) struct OnScreen(Vec<ShownNudge>);

struct ShownNudge {
    shown: Shown,
    /// The latest.
    summary: Arc<Summary>,
    compactions: u32,
    /// A session can look ended all along, as in a container, and its nudge has to be seen all the same.
    has_been_open: bool,
    was_log_missing: bool,
    listener: Option<Listener>,
}

struct Listener {
    /// It ends when the user dismisses the notification.
    task: JoinHandle<()>,
    /// A log can move.
    log: watch::Sender<PathBuf>,
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.task.abort();
    }
}

impl Listener {
    fn start(mut responses: Responses, log: PathBuf) -> Self {
        let (log, current_log) = watch::channel(log);
        let task = tokio::spawn(async move {
            while let Some(response) = responses.next().await {
                let (Response::Chosen(action), log) = (response, current_log.borrow().clone()) else { return };
                tokio::spawn(async move { clicks::act(action, &log).await });
            }
            std::future::pending().await
        });
        Self { task, log }
    }
}

impl ShownNudge {
    fn is_about(&self, summary: &Summary) -> bool {
        (self.summary.log.agent, &self.summary.id) == (summary.log.agent, &summary.id) && summary.parent.is_none()
    }

    fn has_compacted(&self) -> bool {
        self.summary.standing.compactions > self.compactions
    }

    /// A log that is being moved is missing for a moment, so that counts only the second time.
    fn is_over(&mut self, adviser: &Adviser) -> bool {
        let has_ended = adviser.presence(&self.summary).activity == Activity::Ended;
        self.has_been_open |= !has_ended;
        let is_log_missing = self.summary.log.stamp().is_none();
        let is_log_gone = std::mem::replace(&mut self.was_log_missing, is_log_missing) && is_log_missing;
        self.summary.standing.nudge.is_none() || has_ended && self.has_been_open || is_log_gone
    }
}

impl OnScreen {
    /// With no `responses`, an earlier daemon showed it.
    pub(super) fn add(
        &mut self,
        shown: Shown,
        summary: Arc<Summary>,
        responses: Option<Responses>,
        settings: &Settings,
    ) {
        self.0.retain(|earlier| !earlier.is_about(&summary));
        self.0.drain(..self.0.len().saturating_sub(MAX_SHOWN - 1));
        self.0.push(ShownNudge {
            shown,
            compactions: summary.standing.compactions,
            has_been_open: responses.is_none() || Adviser::new(settings).presence(&summary).activity != Activity::Ended,
            was_log_missing: false,
            listener: responses.map(|responses| Listener::start(responses, summary.log.path.clone())),
            summary,
        });
    }

    /// Only a compaction is acted on at once. A log that is being written again looks light until it is whole.
    pub(super) fn note_change(&mut self, summary: &Arc<Summary>) {
        for nudge in self.0.iter_mut().filter(|nudge| nudge.is_about(summary)) {
            nudge.summary = Arc::clone(summary);
            if let Some(listener) = &nudge.listener {
                listener.log.send_replace(summary.log.path.clone());
            }
        }
        self.withdraw(|nudge| nudge.has_compacted());
    }

    pub(super) fn review(&mut self, settings: &Settings) {
        self.0.retain(|nudge| nudge.listener.as_ref().is_none_or(|listener| !listener.task.is_finished()));
        if !self.0.is_empty() {
            let adviser = Adviser::new(settings);
            self.withdraw(|nudge| nudge.is_over(&adviser));
        }
    }

    fn withdraw(&mut self, is_due: impl FnMut(&mut ShownNudge) -> bool) {
        for nudge in self.0.extract_if(.., is_due) {
            tokio::spawn(async move {
                if let Err(error) = desktop::withdraw(&nudge.shown).await {
                    tracing::debug!("cannot withdraw a nudge: {error:#}");
                }
            });
        }
    }
}
