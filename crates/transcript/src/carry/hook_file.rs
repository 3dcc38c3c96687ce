//! The hooks that Claude Code and Codex share: how they are listed in JSON, and what they are given and take back.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Host, OurCommand};

pub(crate) const START: &str = "SessionStart";

#[derive(Deserialize)]
pub(crate) struct SessionEvent {
    pub(crate) hook_event_name: String,
    pub(crate) transcript_path: PathBuf,
    /// Why a session starts, or ends.
    source: Option<String>,
    reason: Option<String>,
    agent_id: Option<String>,
}

impl SessionEvent {
    /// `None` for a subagent's, which names its parent's session.
    pub(crate) fn read(input: &str) -> Option<Self> {
        serde_json::from_str(input).ok().filter(|event: &Self| event.agent_id.as_deref().is_none_or(str::is_empty))
    }

    pub(crate) fn cause(&self) -> &str {
        self.source.as_deref().or(self.reason.as_deref()).unwrap_or_default()
    }
}

pub(crate) fn answer(brief: &str, notice: &str) -> String {
    json!({ "systemMessage": notice, "hookSpecificOutput": { "hookEventName": START, "additionalContext": brief } })
        .to_string()
}

/// A hook of ours, as it stands in a file.
pub struct ListedHook<'a> {
    /// The place of its group in the event's list, and its own place in that group.
    pub position: (usize, usize),
    pub program: String,
    pub(crate) matcher: &'a Value,
    pub(crate) handler: &'a Value,
}

impl<'a> ListedHook<'a> {
    pub fn find(file: &'a Value, event: &str, flag: &str, host: &dyn Host) -> Option<Self> {
        let is_this_program = |path: &Path| host.is_this_program(path);
        let numbered = |list: &'a Value| list.as_array().into_iter().flatten().enumerate();
        numbered(&file["hooks"][event]).find_map(|(group_number, group)| {
            numbered(&group["hooks"]).find_map(|(number, handler)| {
                let command = OurCommand::of(handler, "hook", is_this_program).filter(|command| command.has(flag))?;
                Some(Self {
                    position: (group_number, number),
                    program: command.program,
                    matcher: &group["matcher"],
                    handler,
                })
            })
        })
    }
}
