//! `/v1/events`: each change of a session, and each try to deliver a nudge.

use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::State;
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use logs::Adviser;
use query::Document;
use serde::Serialize;
use serde_json::json;
use tokio::sync::broadcast::error::RecvError;

use crate::state::Daemon;

fn event(name: &str, body: impl Serialize) -> Event {
    Event::default().event(name).data(serde_json::to_string(&Document::new(body)).unwrap_or_default())
}

/// A reader that falls behind is told to ask again, and costs no memory.
pub(super) async fn stream(State(daemon): State<Arc<Daemon>>) -> impl IntoResponse {
    let sources = (daemon.catalog.tracker.subscribe(), daemon.nudges.subscribe(), daemon);
    let changes = futures_util::stream::unfold(sources, async |(mut sessions, mut nudges, daemon)| {
        let next = loop {
            tokio::select! {
                session = sessions.recv() => match session {
                    Ok(summary) if !summary.is_session() => {}
                    received => {
                        let adviser = Adviser::new(&daemon.catalog.tracker.settings());
                        break received.map(|summary| event("session", adviser.session(&summary)));
                    }
                },
                nudge = nudges.recv() => break nudge.map(|delivery| event("nudge", delivery)),
            }
        };
        let next =
            next.or_else(|error| if error == RecvError::Closed { Err(error) } else { Ok(event("lagged", json!({}))) });
        Some((Ok::<_, Infallible>(next.ok()?), (sessions, nudges, daemon)))
    });
    let greeting = futures_util::stream::iter([Ok(Event::default().comment("agentgem"))]);
    Sse::new(futures_util::StreamExt::chain(greeting, changes)).keep_alive(KeepAlive::default())
}
