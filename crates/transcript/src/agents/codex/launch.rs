//! Codex takes a first prompt only as an argument: its terminal UI refuses other input, and attaches no text file.

use crate::launch::{FirstPrompt, GO_ON, Launch};

pub(super) const LAUNCH: Launch = Launch {
    program: "codex",
    first_prompt: |brief| FirstPrompt::Arguments(vec!["--".to_owned(), format!("{GO_ON}\n\n{brief}")]),
    id_variables: &["CODEX_THREAD_ID", "CODEX_SESSION_ID"],
    session_variables: &["CODEX_CI", "CODEX_TOOL_CALL_ID", "CODEX_VERSION"],
};
