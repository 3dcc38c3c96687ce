//! The nudges that a desktop still shows: it takes their clicks, and withdraws each once it is no longer true.

use std::path::PathBuf;
use std::sync::Arc;

use logs::{Adviser, Summary};
use nudge::Shown;
use nudge::desktop::{self, Handle, Response};
use settings::Settings;
use tokio::sync::mpsc;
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
    /// A session can only look ended, as in a container, and its nudge has to be seen all the same.
    has_been_open: bool,
    was_log_missing: bool,
    /// `None` if an earlier daemon showed it. It closes when the user dismisses the notification.
    keeper: Option<mpsc::UnboundedSender<Order>>,
}

enum Order {
    LogIsAt(PathBuf),
    Withdraw,
}

/// Looks after one notification, until that is gone or the sender of `orders` is.
async fn keep(mut handle: Handle, mut log: PathBuf, mut orders: mpsc::UnboundedReceiver<Order>) {
    loop {
        tokio::select! {
            Some(response) = handle.next_response() => {
                let (Response::Chosen(action), log) = (response, log.clone()) else { return };
                tokio::spawn(async move { clicks::act(action, &log).await });
            }
            order = orders.recv() => match order {
                Some(Order::LogIsAt(path)) => log = path,
                Some(Order::Withdraw) => return drop(handle.withdraw().await),
                None => return,
            },
        }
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
        let presence = adviser.presence(&self.summary);
        let has_ended = presence.activity == Activity::Ended;
        self.has_been_open |= !has_ended;
        let is_log_missing = self.summary.log.stamp().is_none();
        let is_log_gone = std::mem::replace(&mut self.was_log_missing, is_log_missing) && is_log_missing;
        self.summary.standing.nudge.is_none()
            || has_ended && (self.has_been_open || !presence.is_inferred)
            || is_log_gone
    }
}

impl OnScreen {
    /// With no `handle`, an earlier daemon showed it.
    pub(super) fn add(&mut self, shown: Shown, summary: Arc<Summary>, handle: Option<Handle>, settings: &Settings) {
        self.0.retain(|earlier| !earlier.is_about(&summary));
        self.0.drain(..self.0.len().saturating_sub(MAX_SHOWN - 1));
        self.0.push(ShownNudge {
            shown,
            compactions: summary.standing.compactions,
            has_been_open: handle.is_none() || Adviser::new(settings).presence(&summary).activity != Activity::Ended,
            was_log_missing: false,
            keeper: handle.map(|handle| {
                let (keeper, orders) = mpsc::unbounded_channel();
                tokio::spawn(keep(handle, summary.log.path.clone(), orders));
                keeper
            }),
            summary,
        });
    }

    /// Only a compaction is acted on at once. A log that is being written again looks light until it is whole.
    pub(super) fn note_change(&mut self, summary: &Arc<Summary>) {
        for nudge in self.0.iter_mut().filter(|nudge| nudge.is_about(summary)) {
            nudge.summary = Arc::clone(summary);
            if let Some(keeper) = &nudge.keeper {
                let _ = keeper.send(Order::LogIsAt(summary.log.path.clone()));
            }
        }
        self.withdraw(|nudge| nudge.has_compacted());
    }

    /// Its session is about to get a new one.
    pub(super) fn make_way(&mut self, shown: &Shown) {
        // On macOS the new one does that by itself, and a withdrawal could hit it.
        self.withdraw(|nudge| nudge.shown == *shown && !cfg!(target_os = "macos"));
    }

    pub(super) fn review(&mut self, settings: &Settings) {
        self.0.retain(|nudge| nudge.keeper.as_ref().is_none_or(|keeper| !keeper.is_closed()));
        if !self.0.is_empty() {
            let adviser = Adviser::new(settings);
            self.withdraw(|nudge| nudge.is_over(&adviser));
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn withdraw(&mut self, is_due: impl FnMut(&mut ShownNudge) -> bool) {
        for ShownNudge { shown, keeper, .. } in self.0.extract_if(.., is_due) {
            // A notification that cannot be withdrawn has mostly gone by itself.
            match keeper {
                Some(keeper) => drop(keeper.send(Order::Withdraw)),
                None => drop(tokio::spawn(async move { desktop::withdraw(&shown).await })),
            }
        }
    }
}
