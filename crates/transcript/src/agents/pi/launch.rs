//! Pi puts a file that is named as `@path` into its first prompt. With other input than a terminal it is not interactive.

use std::ffi::OsString;

use crate::launch::{FirstPrompt, GO_ON, Launch};

pub(super) const LAUNCH: Launch = Launch {
    program: "pi",
    first_prompt: |_| {
        FirstPrompt::File(|file| vec![OsString::from_iter(["@".as_ref(), file.as_os_str()]), GO_ON.into()])
    },
    id_variables: &["PI_SESSION_ID"],
    session_variables: &[
        "AI_AGENT",
        "PI_CODING_AGENT",
        "PI_MODEL",
        "PI_PROVIDER",
        "PI_REASONING_LEVEL",
        "PI_SESSION_FILE",
    ],
};
