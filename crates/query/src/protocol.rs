//! What the daemon and its clients agree on, apart from the questions.

use catalog::Progress;
use serde::{Deserialize, Serialize};
use settings::Settings;

pub const VERSION_HEADER: &str = "agentgem-version";
/// Lets a command see that the daemon watches other folders than it would.
pub const ROOTS_HEADER: &str = "agentgem-roots";
/// Lets a command see whether the daemon's caches are also its own.
pub const ENVIRONMENT_HEADER: &str = "agentgem-environment";
/// In a request, this and the next are a command's hashes. A daemon that has others answers 412, and names the header.
pub const CONFIG_HEADER: &str = "agentgem-config";
pub const LIMITS_HEADER: &str = "agentgem-limits";
/// Opens the console. The port follows.
pub const CONSOLE_ROUTE: &str = "/private/console";

/// What every reply of a daemon with these `settings` says about it.
pub fn headers(settings: &Settings) -> [(&'static str, String); 3] {
    [
        (VERSION_HEADER, settings::VERSION.to_owned()),
        (ROOTS_HEADER, settings.roots_hash().to_string()),
        (ENVIRONMENT_HEADER, settings.environment_hash().to_string()),
    ]
}

/// What a daemon has to share with a command, for its answer to be the command's.
pub(crate) fn conditions(settings: &Settings, uses_limits: bool) -> Vec<(&'static str, u64)> {
    let limits = uses_limits.then(|| (LIMITS_HEADER, settings.limits_hash()));
    [(CONFIG_HEADER, settings.config_hash())].into_iter().chain(limits).collect()
}

/// The first of a request's [`conditions`] that a daemon with these `settings` does not meet.
pub fn unmet_condition<'h>(settings: &Settings, header: impl Fn(&str) -> Option<&'h str>) -> Option<&'static str> {
    let is_unmet =
        |name, own: fn(&Settings) -> u64| header(name).is_some_and(|theirs| theirs != own(settings).to_string());
    if is_unmet(CONFIG_HEADER, Settings::config_hash) {
        Some(CONFIG_HEADER)
    } else {
        is_unmet(LIMITS_HEADER, Settings::limits_hash).then_some(LIMITS_HEADER)
    }
}

/// Any JSON that we offer to programs.
#[derive(Serialize)]
pub struct Document<T> {
    schema: u32,
    #[serde(flatten)]
    body: T,
}

impl<T> Document<T> {
    pub fn new(body: T) -> Self {
        Self { schema: 1, body }
    }
}

/// The body of a reply that is no answer.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Failure {
    pub error: String,
    /// Set if the logs are still being read, so that asking again will do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub progress: Option<Progress>,
}

/// A question that has no answer, as opposed to one that we failed to answer.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("{0}")]
    NotFound(String),
    #[error("{0}")]
    BadRequest(String),
}
