//! `/v1/events`: each change of a session or of the status, and each try to deliver a nudge.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use futures_util::{StreamExt, stream};
use logs::{Adviser, Summary};
use nudge::Delivery;
use query::Document;
use serde::Serialize;
use serde_json::json;
use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::RecvError;
use tokio::time::{Interval, MissedTickBehavior};

use super::lookout::{Lookout, News};
use crate::state::Daemon;

const LOOK_EVERY: Duration = Duration::from_secs(1);

fn event(name: &str, body: impl Serialize) -> Event {
    Event::default().event(name).data(serde_json::to_string(&Document::new(body)).unwrap_or_default())
}

struct Sources {
    sessions: Receiver<Arc<Summary>>,
    nudges: Receiver<Delivery>,
    clock: Interval,
    lookout: Lookout,
    daemon: Arc<Daemon>,
}

impl Sources {
    fn of(daemon: Arc<Daemon>) -> Self {
        let (sessions, nudges) = (daemon.catalog.tracker.subscribe(), daemon.nudges.subscribe());
        let mut clock = tokio::time::interval(LOOK_EVERY);
        clock.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Self { sessions, nudges, clock, lookout: Lookout::new(&daemon), daemon }
    }

    /// There may be none.
    async fn next_events(&mut self) -> Result<Vec<Event>, RecvError> {
        let news = tokio::select! {
            summary = self.sessions.recv() => vec![News::Session(summary?)],
            delivery = self.nudges.recv() => return Ok(vec![event("nudge", delivery?)]),
            _ = self.clock.tick() => self.lookout.look(&self.daemon),
        };
        let adviser = Adviser::new(&self.daemon.catalog.tracker.settings());
        let tell = |news| match news {
            News::Session(summary) if !summary.is_session() => None,
            News::Session(summary) => {
                self.lookout.note(Arc::clone(&summary), &adviser);
                Some(event("session", adviser.session(&summary)))
            }
            News::Status => Some(event("status", json!({}))),
        };
        Ok(news.into_iter().filter_map(tell).collect())
    }
}

/// A reader that falls behind is told to ask again, and costs no memory.
pub(super) async fn stream(State(daemon): State<Arc<Daemon>>) -> impl IntoResponse {
    let batches = stream::unfold(Sources::of(daemon), async |mut sources| {
        let events = match sources.next_events().await {
            Ok(events) => events,
            Err(RecvError::Lagged(_)) => {
                sources.lookout = Lookout::new(&sources.daemon);
                vec![event("lagged", json!({}))]
            }
            Err(RecvError::Closed) => return None,
        };
        Some((stream::iter(events), sources))
    });
    let events = stream::iter([Event::default().comment("agentgem")]).chain(batches.flatten());
    Sse::new(events.map(Ok::<_, Infallible>)).keep_alive(KeepAlive::default())
}
