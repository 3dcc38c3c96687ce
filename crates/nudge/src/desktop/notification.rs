//! What a desktop is asked to show, and what the user can do with it.

use std::ffi::OsString;
use std::path::Path;

use store::nudges::Shown;

#[derive(Default)]
pub struct Notification<'a> {
    pub title: &'a str,
    pub body: &'a str,
    /// Notifications of one group take each other's place.
    pub group: &'a str,
    /// How the group's last notification was shown.
    pub previous: Option<&'a Shown>,
    /// Whether it stays until it is dismissed.
    pub is_lasting: bool,
    /// The log of the session that a click leads to.
    pub log: Option<&'a Path>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Focus,
    CopyHandoff,
    Mute,
}

impl Action {
    /// Each is a command that the user could have typed, and none reaches into an agent.
    pub fn command(self, log: &Path) -> Vec<OsString> {
        let words: &[&str] = match self {
            Self::Focus => &["focus"],
            Self::CopyHandoff => &["handoff", "--copy"],
            Self::Mute => &["mute"],
        };
        // Unlike the path of the running binary, the name that started it outlasts an upgrade.
        let program = std::env::args_os().next().unwrap_or_else(|| "agentgem".into());
        [program].into_iter().chain(words.iter().map(Into::into)).chain([log.into()]).collect()
    }
}

/// What has become of a notification.
pub enum Response {
    Chosen(Action),
    /// It is gone, from the server's history too.
    Dismissed,
}
