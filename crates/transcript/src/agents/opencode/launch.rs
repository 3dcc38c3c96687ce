//! OpenCode takes the first prompt of its terminal UI as an argument.

use crate::launch::{FirstPrompt, GO_ON, Launch};

pub(super) const LAUNCH: Launch = Launch {
    program: "opencode",
    first_prompt: |brief| FirstPrompt::Arguments(vec![format!("--prompt={GO_ON}\n\n{brief}")]),
    id_variables: &["OPENCODE_SESSION_ID"],
    session_variables: &["AGENT", "OPENCODE", "OPENCODE_PID"],
};
