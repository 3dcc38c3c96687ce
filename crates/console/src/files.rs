//! The page's files, embedded in the binary. They hold no data, so they need no token.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

macro_rules! embedded {
    ($($name:literal),* $(,)?) => {
        &[("/", include_str!("../web/index.html")), $((concat!("/", $name), include_str!(concat!("../web/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = embedded![
    "api.js",
    "base.css",
    "chart.js",
    "dom.js",
    "filters.js",
    "history.js",
    "icon.svg",
    "leaderboard.js",
    "listing.js",
    "lists.css",
    "main.js",
    "map.js",
    "overview.js",
    "parts.js",
    "rail.js",
    "session.css",
    "session.js",
    "theme.js",
    "timeline.css",
    "transcript.js",
    "usage.js",
    "words.js",
];

fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    }
}

pub(crate) fn has(path: &str) -> bool {
    FILES.iter().any(|&(known, _)| known == path)
}

pub(crate) fn router() -> Router {
    FILES.iter().fold(Router::new(), |router, &(path, content)| {
        router.route(path, get(move || async move { ([(CONTENT_TYPE, media_type(path))], content) }))
    })
}
