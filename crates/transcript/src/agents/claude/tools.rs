//! Claude Code's tools and their results.

use super::meaning;
use super::record::Block;
use crate::dialect::Out;
use crate::json::{Json, fields};
use crate::{Action, Activity, Call, Change, Kind, Shortening, Text, Todo, ToolResult, hash};

/// The API charges one token for this many pixels, and scales larger images down to the cap.
const PIXELS_PER_TOKEN: u64 = 750;
const MAX_IMAGE_TOKENS: u64 = 4784;

fields! {
    struct Input {
        command, file_path, notebook_path, path, offset, limit, pages, content, new_source, old_string, new_string, edits,
        pattern, query, url, description, prompt, skill, todos, subject, status, task = "taskId",
    }
}

pub(super) fn call<'a>(block: &Block<'a>) -> Call<'a> {
    let tool = block.name.word();
    let action = action(&tool, block.input.fields());
    Call { call_id: block.id.word(), tool, input: block.input.text(), action, result: None }
}

/// Some tools do nothing but ask the user.
pub(super) fn activity_during(tool: &str) -> Activity {
    match tool {
        "AskUserQuestion" => Activity::AwaitsAnswer,
        "ExitPlanMode" => Activity::AwaitsPermission,
        _ => Activity::Working,
    }
}

fn action<'a>(tool: &str, input: Input<'a>) -> Action<'a> {
    let change =
        |edit: Input<'a>| Change { old: edit.old_string.text(), new: edit.new_string.or(edit.new_source).text() };
    match (tool, input.file_path.or(input.notebook_path).owned()) {
        ("Bash" | "PowerShell", _) => Action::Shell { command: input.command.text(), folder: None },
        ("Read" | "NotebookRead", Some(path)) => {
            Action::Read { path, range: Json::range(&[input.offset, input.limit, input.pages]) }
        }
        ("Write", Some(path)) => Action::Write { path, content: input.content.text() },
        ("Edit" | "NotebookEdit", Some(path)) => Action::Edit { path, changes: vec![change(input)] },
        ("MultiEdit", Some(path)) => {
            Action::Edit { path, changes: input.edits.items().into_iter().map(|edit| change(edit.fields())).collect() }
        }
        ("Grep" | "Glob" | "LS" | "WebSearch" | "WebFetch" | "ToolSearch", _) => {
            Action::Search(input.pattern.or(input.query).or(input.url).or(input.path).word().into_owned())
        }
        ("Agent" | "Task", _) => Action::Delegate { task: input.description.or(input.prompt).text() },
        ("Skill" | "SlashCommand", _) => Action::Skill(input.skill.or(input.command).word().into_owned()),
        ("TodoWrite", _) => {
            let items = input.todos.items().into_iter().map(Json::fields::<Input>);
            Action::Plan(items.map(|item| Todo::new(&item.content.word(), &item.status.word())).collect())
        }
        ("TaskCreate" | "TaskUpdate", _) => Action::PlanItem {
            number: (tool == "TaskUpdate").then(|| input.task.count() as usize),
            todo: Todo::new(&input.subject.word(), &input.status.word()),
        },
        ("TaskOutput" | "BashOutput" | "TaskList" | "ScheduleWakeup" | "Monitor", _) => Action::Poll,
        _ => Action::from_mcp_name(tool),
    }
}

/// `structured` is the record's `toolUseResult`: a copy for the client, which the model does not see.
pub(super) fn read_result<'a>(block: &Block<'a>, structured: Json<'a>, out: &mut Out<'a, '_>) {
    let (text, images) = Text::with_images(block.content);
    let call_id = block.tool_use_id.word();
    out.handle = hash(&*call_id);
    let mut result = ToolResult { call_id, text, images, failed: block.is_error.is_true(), ..ToolResult::default() };
    if images > 0 {
        let size = structured.get("file").get("dimensions");
        let pixels = size.get("displayWidth").count() * size.get("displayHeight").count();
        result.image_tokens = (pixels > 0).then(|| pixels.div_ceil(PIXELS_PER_TOKEN).min(MAX_IMAGE_TOKENS));
    }
    if out.wants_everything() {
        let head = result.text.head(120).into_owned();
        let code = head.strip_prefix("Exit code ").and_then(|rest| rest.lines().next()?.trim().parse().ok());
        result.exit_code = code.filter(|_| result.failed);
        result.meaning = meaning::of(&result, &head, structured);
        if head.starts_with("<persisted-output>") {
            let source =
                if structured.get("stdout").is_present() || !structured.is_present() { "shell" } else { "tool" };
            let exact = Some(structured.get("persistedOutputSize").count()).filter(|&bytes| bytes > 0);
            let original = exact.or_else(|| stated_size(&head)).unwrap_or_default();
            result.shortened = Shortening::from_bytes(source, original, result.text.size() as u64);
        }
    }
    out.push(Kind::ToolResult(result));
}

/// Reads the size in "Output too large (106.3KB)".
fn stated_size(note: &str) -> Option<u64> {
    let size = note.split_once('(')?.1.split_once("B)")?.0;
    let (number, unit) = size.split_at_checked(size.len().checked_sub(1)?)?;
    let power = ["K", "M", "G"].iter().position(|known| *known == unit)? + 1;
    Some((number.trim().parse::<f64>().ok()?.min(1024.0) * 1024_f64.powi(power as i32)) as u64)
}
