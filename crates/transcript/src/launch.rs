//! How an agent is started with a brief, and what it tells the commands that it starts.

use std::ffi::OsString;
use std::path::Path;

/// Goes with a brief, which gives no orders of its own. It is too slight to pass for the task in a later brief.
pub(crate) const GO_ON: &str = "Continue.";

pub struct Launch {
    pub program: &'static str,
    /// How a brief becomes the first prompt of an interactive session.
    pub first_prompt: fn(brief: &str) -> FirstPrompt,
    /// The variables that give the agent's shell commands the id of their session, best first.
    pub id_variables: &'static [&'static str],
    /// The others that tie a command to that session. An agent that inherited them would take itself for a part of it.
    pub session_variables: &'static [&'static str],
}

pub enum FirstPrompt {
    /// This text on standard input. The agent opens the terminal by itself.
    Input(String),
    /// The arguments that have the agent read the brief from a file, given its absolute path.
    File(fn(&Path) -> Vec<OsString>),
    /// Arguments that hold the text. Other users can read those, so this is the last resort.
    Arguments(Vec<String>),
}
