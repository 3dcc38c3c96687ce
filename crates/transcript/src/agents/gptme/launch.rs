//! gptme inlines the files that a prompt names, and does not look for further names in them.

use crate::launch::{FirstPrompt, GO_ON, Launch};

pub(super) const LAUNCH: Launch = Launch {
    program: "gptme",
    first_prompt: |_| FirstPrompt::File(|file| vec![GO_ON.into(), file.into()]),
    id_variables: &[],
    session_variables: &[],
};
