//! Tells what Claude Code put into the context from what a person typed.

use std::borrow::Cow;

use super::ceiling::Evidence;
use super::record::Record;
use crate::dialect::Out;
use crate::json::fields;
use crate::{Kind, Source, Text, one_line, paths};

const SKILL_OPENING: &str = "Base directory for this skill: ";

/// `None` for a prompt.
pub(super) fn classify(
    record: &Record<'_>,
    text: &Text<'_>,
    evidence: &mut Evidence,
) -> Option<(Source, Cow<'static, str>)> {
    let head = text.head(400);
    let head = head.trim_start();
    let opens = |openings: &[&str]| openings.iter().any(|opening| head.starts_with(opening));
    if head.starts_with("<local-command-stdout>Set model to") {
        evidence.note_choice(head);
    }
    Some(if record.is_compact_summary.is_true() {
        (Source::Summary, "compaction summary".into())
    } else if let Some(folder) = head.strip_prefix(SKILL_OPENING) {
        (Source::Skill, one_line(paths::name(folder.lines().next().unwrap_or_default()), 60).into())
    } else if record.source_call.is_present() && record.is_meta.is_true() {
        (Source::Skill, "skill".into())
    } else if opens(&["<task-notification>", "<teammate-message"]) {
        (Source::Subagent, "task notification".into())
    } else if opens(&["<command-name>", "<command-message>", "<local-command-", "<bash-"]) {
        (Source::Reminder, "command".into())
    } else if opens(&["[Request interrupted by user", "Operation stopped by hook"]) {
        (Source::Reminder, "interruption".into())
    } else if record.is_meta.is_true() || opens(&["<system-reminder>", "<ide_"]) {
        (Source::Reminder, "reminder".into())
    } else {
        return None;
    })
}

fields! {
    struct Attachment {
        kind = "type", content, prompt, snippet, files, identity, lines = "addedLines", blocks = "addedBlocks",
    }
}

pub(super) fn read_attachment<'a>(record: &Record<'a>, evidence: &mut Evidence, out: &mut Out<'a, '_>) {
    let attachment: Attachment = record.attachment.fields();
    let kind = attachment.kind.word();
    let source = match &*kind {
        "queued_command" => {
            let (text, images) = Text::with_images(attachment.prompt);
            return match classify(record, &text, evidence) {
                Some((source, label)) => out.push(Kind::injection(source, label, text)),
                None => out.prompt(text, images),
            };
        }
        "hook_system_message" => return out.push(Kind::Notice { text: attachment.content.text() }),
        "model" => {
            evidence.note_choice(&attachment.identity.get("modelId").word());
            Source::Reminder
        }
        "instructions" | "nested_memory" | "skill_listing" | "agent_listing_delta" | "mcp_instructions_delta" => {
            Source::Instructions
        }
        "invoked_skills" => Source::Skill,
        _ => Source::Reminder,
    };
    let text = if record.rendered.is_present() {
        Text::lines(record.rendered.items().into_iter().map(|part| part.get("content").text()).collect())
    } else if kind.starts_with("hook_") && !matches!(&*kind, "hook_additional_context" | "hook_success") {
        return;
    } else {
        // Older clients do not log what they rendered, only what they rendered it from.
        attachment.content.or(attachment.snippet).or(attachment.lines).or(attachment.blocks).or(attachment.files).text()
    };
    if text.size() > 0 {
        out.push(Kind::injection(source, kind.replace('_', " "), text));
    }
}
