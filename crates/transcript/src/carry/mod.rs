//! How an agent tells us that it has lost its context, and how it takes a brief.

pub(crate) mod hook_file;
pub(crate) mod plugin;

use std::path::{Path, PathBuf};

use crate::Host;

pub trait Carry: Sync {
    /// What to type to free the context and get a brief.
    fn command(&self) -> &'static str;

    /// Where in the agent's JSON the hook is listed. None where a file of ours runs it.
    fn triggers(&self) -> &'static [Trigger] {
        &[]
    }

    /// What the `input` of the hook tells. `None` for a subagent's, and for anything that we do not know.
    fn read(&self, input: &str, host: &dyn Host) -> Option<CarryEvent>;

    /// The answer that gives `brief` to the model and `notice` to the user.
    fn answer(&self, brief: &str, notice: &str) -> String;

    /// The agent's own folder, for the account that wrote `log`.
    fn account(&self, host: &dyn Host, log: &Path) -> PathBuf;

    /// Whether the agent would run the hook, by its files in `account` and in a session's `start_folder`.
    fn readiness(&self, host: &dyn Host, account: &Path, start_folder: Option<&str>) -> Readiness;

    /// Whether the set-up reaches the client that writes `log`, which may be too old or have started too early.
    fn reaches(&self, _host: &dyn Host, _log: &Path, _client_version: Option<[u32; 3]>) -> bool {
        true
    }
}

pub struct Trigger {
    pub event: &'static str,
    pub matcher: Option<&'static str>,
}

pub enum CarryEvent {
    Compacted {
        log: PathBuf,
    },
    /// Of an agent that tells of a compaction only at the next prompt, and forgets to if it is closed before that.
    /// So a resumed session may be owed a brief too, and both events can come at one prompt.
    Continued {
        log: PathBuf,
        is_compacted: bool,
    },
    /// Of an agent that tells of no compaction, so that only its log shows whether a brief is owed.
    Working {
        log: PathBuf,
        /// Whether other hooks of this step may be asking too.
        has_rivals: bool,
    },
    /// `client` is about to start afresh, and will not say then which session it left.
    Leaving {
        client: String,
        log: PathBuf,
    },
    /// A fresh session has begun in place of another. Its own `log` may not exist yet.
    Fresh {
        log: Option<PathBuf>,
        previous: Previous,
    },
    /// `client` has begun or resumed a session that follows no other.
    Opened {
        client: String,
    },
}

/// How an agent names the session just left.
pub enum Previous {
    Log(PathBuf),
    /// The one that this client said it was leaving.
    LeftBy(String),
}

#[derive(PartialEq, Eq)]
pub enum Readiness {
    Ready,
    NotSetUp,
    /// It is set up, and the agent will not run it.
    Blocked {
        cause: String,
        fix: String,
    },
}

impl Readiness {
    pub(crate) fn blocked(cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self::Blocked { cause: cause.into(), fix: fix.into() }
    }

    /// For a set-up that runs `program`, which may have been moved since.
    pub fn of_program(host: &dyn Host, program: &str) -> Self {
        // Only the agent's shell knows what a bare name or a variable stands for.
        if !program.starts_with('/') || host.exists(Path::new(program)) {
            return Self::Ready;
        }
        Self::blocked(format!("it runs {program}, which is gone"), "Run `agentgem setup` for that agent again.")
    }
}
