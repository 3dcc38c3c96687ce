//! Claude Code takes its first prompt on standard input, and stays interactive.

use crate::launch::{FirstPrompt, GO_ON, Launch};

pub(super) const LAUNCH: Launch = Launch {
    program: "claude",
    first_prompt: |brief| FirstPrompt::Input(format!("{GO_ON}\n\n{}\n", without_mentions(brief))),
    id_variables: &["CLAUDE_CODE_SESSION_ID"],
    session_variables: &[
        "AI_AGENT",
        "CLAUDECODE",
        "CLAUDE_CODE_CHILD_NOTES_DIR",
        "CLAUDE_CODE_CHILD_SESSION",
        "CLAUDE_CODE_ENTRYPOINT",
        "CLAUDE_CODE_EXECPATH",
        "CLAUDE_CODE_MESSAGING_SOCKET",
        "CLAUDE_CODE_MESSAGING_TOKEN",
        "CLAUDE_CODE_SESSION_ATTENDED",
        "CLAUDE_EFFORT",
        "CLAUDE_PID",
    ],
};

/// `@path` in a prompt attaches that file unasked, and a brief quotes tool output. `\@path` stays text.
fn without_mentions(brief: &str) -> String {
    let (mut text, mut before) = (String::new(), '\n');
    for character in brief.chars() {
        // Besides white space, some marks outside ASCII can stand before a mention.
        if character == '@' && !before.is_ascii_graphic() && !before.is_alphanumeric() {
            text.push('\\');
        }
        text.push(character);
        before = character;
    }
    text
}
