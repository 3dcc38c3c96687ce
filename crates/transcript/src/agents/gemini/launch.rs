//! Gemini CLI stays interactive only if its first prompt is an argument, and attaches no file from outside the project.

use crate::launch::{FirstPrompt, GO_ON, Launch};

pub(super) const LAUNCH: Launch = Launch {
    program: "gemini",
    first_prompt: |brief| FirstPrompt::Arguments(vec![format!("--prompt-interactive={GO_ON}\n\n{brief}")]),
    id_variables: &["GEMINI_SESSION_ID"],
    session_variables: &["GEMINI_CLI", "GEMINI_CLI_NO_RELAUNCH"],
};
