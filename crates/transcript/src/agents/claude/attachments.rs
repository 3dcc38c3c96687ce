//! What Claude Code attaches to a conversation.

use super::ceiling::Evidence;
use super::prompts::Prompts;
use super::record::Record;
use crate::dialect::Out;
use crate::json::{Json, fields};
use crate::{Kind, Source, Text, brief};

fields! {
    struct Attachment {
        kind = "type", content, prompt, snippet, files, identity, lines = "addedLines", blocks = "addedBlocks",
        event = "hookEvent",
    }
}

pub(super) fn read_attachment<'a>(
    record: &Record<'a>,
    prompts: &mut Prompts,
    evidence: &mut Evidence,
    out: &mut Out<'a, '_>,
) {
    let attachment: Attachment = record.attachment.fields();
    let kind = attachment.kind.word();
    let source = match &*kind {
        "queued_command" => {
            let (text, images) = Text::with_images(attachment.prompt);
            return prompts.read(record, vec![text], images, evidence, out);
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
    if let Some(briefs) = briefs(&attachment) {
        return briefs.into_iter().for_each(|text| out.added_by_hook(source, kind.replace('_', " "), text));
    }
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

/// The texts that hooks have added, if one of them is a brief. A tool's hook may echo the tool, so it does not count.
fn briefs<'a>(attachment: &Attachment<'a>) -> Option<Vec<Text<'a>>> {
    let is_context = matches!(&*attachment.kind.word(), "hook_additional_context" | "hook_success");
    if !is_context || attachment.event.word().contains("Tool") {
        return None;
    }
    let parts = if attachment.content.is_string() { vec![attachment.content] } else { attachment.content.items() };
    let texts: Vec<Text<'a>> = parts.into_iter().map(Json::text).collect();
    texts.iter().any(|text| brief::begins_with_brief(&text.head(brief::HEAD_BYTES))).then_some(texts)
}
