//! Tells what a person asked for from what Claude Code wrote under their role.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::ceiling::Evidence;
use super::record::Record;
use crate::dialect::Out;

use crate::{Activity, Kind, Source, Text, one_line, paths};

const SKILL_OPENING: &str = "Base directory for this skill: ";
/// Keeps the stored state small.
const LONGEST_COMMAND: usize = 16 << 10;
/// The client answers these itself, and then sets the model to work on their arguments.
const COMMANDS_WITH_A_TASK: [&str; 2] = ["/goal ", "/plan "];

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Prompts {
    /// A slash command as it was typed. Only what follows shows whether the client or the model had to act on it.
    command: Option<String>,
    /// Those that were pasted with it.
    images: u32,
}

impl Prompts {
    pub(super) fn read<'a>(
        &mut self,
        record: &Record<'a>,
        texts: Vec<Text<'a>>,
        images: u32,
        evidence: &mut Evidence,
        out: &mut Out<'a, '_>,
    ) {
        let (mut others, mut has_command) = (Vec::new(), false);
        let is_notification = !texts.is_empty() && record.origin.get("kind").word() == "task-notification";
        for text in texts {
            let Some(text) = after_notes(text, out) else { continue };
            let head = text.head(400).trim_start().to_owned();
            if head.starts_with("<local-command-stdout>Set model to") {
                evidence.note_choice(&head);
            }
            if let Some(activity) = activity_after(&head, is_notification) {
                out.note_activity(activity);
            }
            if head.starts_with("<command-name>") || head.starts_with("<command-message>") {
                self.end_local_command(out);
                (self.command, self.images, has_command) = (typed_command(&text.decode()), images, true);
                if record.is_meta.is_true() || record.kind.word() == "system" {
                    self.end_local_command(out);
                }
            } else if let Some((source, label)) = classify(record, &head, is_notification) {
                self.read_injected(source, label, text, out);
            } else {
                others.push(text);
            }
        }
        // An image that goes with a command's text is no prompt of its own.
        let images = if record.is_meta.is_true() || has_command { 0 } else { images };
        if !others.is_empty() || images > 0 {
            out.user_message(others, images);
        }
        if out.has_prompt() {
            self.end_local_command(out);
        }
    }

    fn read_injected<'a>(&mut self, source: Source, label: Cow<'a, str>, text: Text<'a>, out: &mut Out<'a, '_>) {
        let has_task = |command: &str| COMMANDS_WITH_A_TASK.iter().any(|name| command.starts_with(name));
        match (&self.command, source, &*label) {
            (Some(command), Source::Reminder, "command") if has_task(command) => {}
            (Some(command), Source::Skill, _) | (Some(command), Source::Reminder, "reminder") => {
                let name = command.split_whitespace().next().map(|name| one_line(&name[1..], 60));
                self.start_work(out);
                let label = name.filter(|_| source == Source::Reminder).map_or(label, Cow::from);
                return out.push(Kind::injection(Source::Skill, label, text));
            }
            _ => self.end_local_command(out),
        }
        out.push(Kind::injection(source, label, text));
    }

    /// The model has something to do, so a command that is waiting was the request for it.
    pub(super) fn start_work(&mut self, out: &mut Out<'_, '_>) {
        if let Some(command) = self.command.take() {
            out.prompt(command.into(), self.images);
        }
    }

    pub(super) fn end_local_command(&mut self, out: &mut Out<'_, '_>) {
        if let Some(command) = self.command.take() {
            out.push(Kind::injection(Source::Reminder, "command", command.into()));
        }
    }
}

/// The client's notes can stand before anything, and say nothing of what that is.
fn after_notes<'a>(text: Text<'a>, out: &mut Out<'a, '_>) -> Option<Text<'a>> {
    let head = text.head(100);
    if !["<system-reminder>", "<local-command-caveat>"].iter().any(|tag| head.trim_start().starts_with(tag)) {
        return Some(text);
    }
    out.typed_part(text)
}

/// For a text under the user's role that begins with `head`, and is no prompt.
fn activity_after(head: &str, is_notification: bool) -> Option<Activity> {
    let opens = |openings: &[&str]| openings.iter().any(|opening| head.starts_with(opening));
    if is_notification || opens(&["<task-notification>", "<teammate-message", "Stop hook feedback:"]) {
        Some(Activity::Working)
    } else if opens(&["[Request interrupted by user", "Operation stopped by hook"]) {
        Some(Activity::AwaitsPrompt)
    } else {
        opens(&["<command-name>/exit<"]).then_some(Activity::Ended)
    }
}

fn typed_command(text: &str) -> Option<String> {
    let name = text.split_once("<command-name>")?.1.split_once("</command-name>")?.0;
    let arguments = text.split_once("<command-args>").and_then(|(_, rest)| rest.rsplit_once("</command-args>"));
    let command = format!("/{} {}", name.trim().trim_start_matches('/'), arguments.unwrap_or_default().0.trim());
    Some(command[..command.floor_char_boundary(LONGEST_COMMAND)].trim_end().to_owned())
}

/// For a text that is the client's from start to end. `head` is its beginning.
fn classify(record: &Record<'_>, head: &str, is_notification: bool) -> Option<(Source, Cow<'static, str>)> {
    let opens = |openings: &[&str]| openings.iter().any(|opening| head.starts_with(opening));
    Some(if record.is_compact_summary.is_true() || opens(&["This session is being continued from a previous"]) {
        (Source::Summary, "compaction summary".into())
    } else if let Some(folder) = head.strip_prefix(SKILL_OPENING) {
        (Source::Skill, one_line(paths::name(folder.lines().next().unwrap_or_default()), 60).into())
    } else if record.source_call.is_present() && record.is_meta.is_true() {
        (Source::Skill, "skill".into())
    } else if is_notification || opens(&["<task-notification>", "<teammate-message"]) {
        (Source::Subagent, "task notification".into())
    } else if record.kind.word() == "system"
        || opens(&[
            "<local-command-",
            "<bash-",
            "Caveat: The messages below",
            "Unknown skill:",
            "Unknown slash command:",
        ])
    {
        (Source::Reminder, "command".into())
    } else if opens(&["[Request interrupted by user", "Operation stopped by hook"]) {
        (Source::Reminder, "interruption".into())
    } else if record.is_meta.is_true() || opens(&["Stop hook feedback:", "[SYSTEM NOTIFICATION"]) {
        (Source::Reminder, "reminder".into())
    } else {
        return None;
    })
}
