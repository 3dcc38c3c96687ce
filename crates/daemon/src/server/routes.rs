//! The HTTP face of the questions, on the socket and on the console's port alike.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use axum::Router;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use catalog::{IndexUnreadable, Progress, crash};
use query::protocol::{self, Failure};
use query::{Document, Needs, QueryContext, Refusal, Request, Route};

use super::events;
use super::timeline::TimelineQuery;
use crate::state::Daemon;

/// The question whose answer is a drawing, which `query` knows nothing of.
const TIMELINE: Route = Route::of::<TimelineQuery>();
/// `status` tells of a long read instead of waiting for it.
const SHORT_WAIT: Duration = Duration::from_millis(200);
const LONGEST_WAIT: Duration = Duration::from_secs(120);

pub(super) fn router(daemon: Arc<Daemon>) -> Router {
    Router::new().route("/v1/events", get(events::stream)).fallback(get(serve)).with_state(daemon)
}

async fn serve(State(daemon): State<Arc<Daemon>>, uri: Uri, headers: HeaderMap) -> Response {
    let serving = tokio::task::spawn_blocking(move || {
        let (status, body) =
            contained(&daemon, "a request", || respond(&daemon, &uri, &headers)).unwrap_or_else(|error| refuse(&error));
        let about_us = protocol::headers(&daemon.catalog.tracker.settings());
        (status, about_us, [(CONTENT_TYPE, "application/json")], body + "\n").into_response()
    });
    serving.await.unwrap_or_else(|_| StatusCode::INTERNAL_SERVER_ERROR.into_response())
}

/// `Prefer: wait=SECONDS` bounds the wait for a long read.
fn preferred_wait(headers: &HeaderMap) -> Duration {
    let seconds = headers.get("prefer").and_then(|value| value.to_str().ok()?.strip_prefix("wait=")?.parse().ok());
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .map_or(LONGEST_WAIT, |wait| wait.min(LONGEST_WAIT))
}

fn respond(daemon: &Daemon, uri: &Uri, headers: &HeaderMap) -> Result<(StatusCode, String)> {
    let request = Request::parse(query::ROUTES.iter().chain([&TIMELINE]), uri.path(), uri.query().unwrap_or_default())?;
    match answer(daemon, &request, headers) {
        // Damage to the index may show only when it is read, and the second try rebuilds it.
        Err(error) if error.is::<IndexUnreadable>() => answer(daemon, &request, headers),
        outcome => outcome,
    }
}

fn answer(daemon: &Daemon, request: &Request, headers: &HeaderMap) -> Result<(StatusCode, String)> {
    // This comes first, since it also takes in a config that was just edited.
    let progress = catch_up(daemon, request.needs, preferred_wait(headers))?;
    let (catalog, settings) = (&daemon.catalog, daemon.catalog.tracker.settings());
    if let Some(name) = protocol::unmet_condition(&settings, |name| headers.get(name)?.to_str().ok()) {
        return Ok((StatusCode::PRECONDITION_FAILED, failure(name.into(), None)));
    }
    if progress.is_some() {
        return Ok((StatusCode::SERVICE_UNAVAILABLE, failure("the logs are still being read".into(), progress)));
    }

    let context = QueryContext {
        settings: &settings,
        details: &daemon.details,
        catalog: Some(catalog),
        daemon: &|| daemon.status(),
    };
    Ok((StatusCode::OK, contained(daemon, &format!("a request for {}", request.route), || request.answer(&context))?))
}

/// A panic in `work` becomes an error, and a problem that names `what` has crashed.
fn contained<T>(daemon: &Daemon, what: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    crash::contain(work).unwrap_or_else(|crashed| {
        daemon.catalog.tracker.problems.raise_crash(what);
        Err(crashed.into())
    })
}

/// Returns how far the reading is, if what a question `needs` is not up to date in time.
fn catch_up(daemon: &Daemon, needs: Needs, wait: Duration) -> Result<Option<Progress>> {
    match needs {
        Needs::Files | Needs::Summary | Needs::Detail => Ok(None),
        Needs::VerdictsSoFar => {
            daemon.watch.catch_up(SHORT_WAIT);
            Ok(None)
        }
        Needs::Verdicts => Ok(daemon.watch.catch_up(wait)),
        Needs::Index => match daemon.watch.catch_up(wait) {
            None => daemon.catalog.indexer.catch_up(wait),
            behind => Ok(behind),
        },
    }
}

fn refuse(error: &anyhow::Error) -> (StatusCode, String) {
    let status = match error.downcast_ref() {
        Some(Refusal::NotFound(_)) => StatusCode::NOT_FOUND,
        Some(Refusal::BadRequest(_)) => StatusCode::BAD_REQUEST,
        None => StatusCode::INTERNAL_SERVER_ERROR,
    };
    (status, failure(format!("{error:#}"), None))
}

fn failure(error: String, progress: Option<Progress>) -> String {
    serde_json::to_string(&Document::new(Failure { error, progress })).unwrap_or_default()
}
