//! What Claude Code attaches to a conversation.

use super::ceiling::Evidence;
use super::prompts::Prompts;
use super::record::Record;
use crate::dialect::Out;
use crate::json::{Json, fields};
use crate::{Action, Injection, Kind, Loaded, LoadedKind, Source, Text, brief, one_line, paths};

fields! {
    struct Attachment {
        kind = "type", content, prompt, snippet, files, identity, lines = "addedLines", blocks = "addedBlocks",
        event = "hookEvent", filename, path, names = "addedNames",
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
        let start_folder = out.facts.start_folder.as_deref();
        let loaded = if out.wants_everything() { loaded(&attachment, start_folder) } else { Vec::new() };
        let label = label(&attachment, start_folder);
        out.push(Kind::Injection(Injection { source, label: label.into(), text, loaded }));
    }
}

/// The kind of attachment, and the files that it is about.
fn label(attachment: &Attachment<'_>, start_folder: Option<&str>) -> String {
    let listed = attachment.files.items().into_iter().map(|file| file.get("path").or(file.get("uri")));
    let files = [attachment.filename.or(attachment.path)].into_iter().chain(listed).filter_map(Json::string);
    let names: Vec<_> = files.map(|path| paths::relative(start_folder, &path)).collect();
    let kind = attachment.kind.word().replace('_', " ");
    let kind = if kind == "edited text file" && !names.is_empty() { "edited" } else { &kind };
    one_line(&format!("{kind} {}", names.join(", ")), 200)
}

fn loaded(attachment: &Attachment<'_>, start_folder: Option<&str>) -> Vec<Loaded> {
    let file = |path: Json<'_>, content: Json<'_>| Loaded {
        kind: LoadedKind::InstructionFile,
        name: paths::relative(start_folder, &path.word()),
        bytes: content.text().size(),
    };
    let server = |name: &str, bytes| Loaded {
        kind: LoadedKind::McpServer,
        name: name.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-', "_"),
        bytes,
    };
    let names = attachment.names.items().into_iter().map(Json::word);
    match &*attachment.kind.word() {
        "instructions" => attachment.files.items().iter().map(|it| file(it.get("path"), it.get("content"))).collect(),
        "skill_listing" => Loaded::skills(&attachment.content.text().decode()),
        "mcp_instructions_delta" => {
            names.zip(attachment.blocks.items()).map(|(name, block)| server(&name, block.text().size())).collect()
        }
        "deferred_tools_delta" => names
            .filter_map(|tool| match Action::from_mcp_name(&tool) {
                Action::Mcp { server: name } => Some(server(&name, tool.len())),
                _ => None,
            })
            .collect(),
        _ => Vec::new(),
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
