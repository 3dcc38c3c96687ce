//! The terminal's own notification, for a session on a machine that the user only logs in to.

use store::nudges::Nudge;
use transcript::{Host, one_line};

/// Terminals cut a longer text, or refuse it.
const WIDTH: usize = 240;

/// The escape sequence that shows `nudge`, if we run over SSH. Of the terminal, only `TERM` comes through that.
pub fn sequence_over_ssh(nudge: &Nudge, host: &dyn Host) -> Option<String> {
    ["SSH_CONNECTION", "SSH_TTY", "SSH_CLIENT"].iter().find_map(|name| host.var(name))?;
    // A semicolon would end the field.
    let text = |text: &str| one_line(&text.replace(';', ","), WIDTH).replace(transcript::is_invisible, "");
    let (title, body, terminal) = (text(&nudge.title), text(&nudge.body), host.var("TERM").unwrap_or_default());
    Some(if terminal.contains("kitty") {
        format!("\x1b]99;;{title}. {body}\x07")
    } else if ["foot", "rxvt", "ghostty", "wezterm"].iter().any(|name| terminal.contains(name)) {
        format!("\x1b]777;notify;{title};{body}\x07")
    } else {
        format!("\x1b]9;{title}. {body}\x07")
    })
}
