//! Pi's tools and their results.

use super::record::{Block, Message};
use crate::dialect::Out;
use crate::json::{Json, fields};
use crate::{Action, Call, Change, Kind, Shortening, Text, ToolResult};

fields! {
    struct Arguments { command, path, offset, limit, content, edits, pattern, task, old = "oldText", new = "newText" }
}

pub(super) fn call<'a>(block: &Block<'a>) -> Call<'a> {
    let tool = block.name.word();
    let arguments: Arguments = block.arguments.fields();
    let action = match (&*tool, arguments.path.owned()) {
        ("bash", _) => Action::Shell { command: arguments.command.text(), folder: None },
        ("read", Some(path)) => Action::Read { path, range: Json::range(&[arguments.offset, arguments.limit]) },
        ("write", Some(path)) => Action::Write { path, content: arguments.content.text() },
        ("edit", Some(path)) => {
            // Older releases have one change, spelled in the arguments themselves.
            let listed = arguments.edits.items().into_iter().map(Json::fields::<Arguments>);
            let edits = listed.chain(arguments.old.is_present().then_some(arguments));
            Action::Edit {
                path,
                changes: edits.map(|edit| Change { old: edit.old.text(), new: edit.new.text() }).collect(),
            }
        }
        ("grep" | "find" | "ls", _) => Action::Search(arguments.pattern.or(arguments.path).word().into_owned()),
        ("subagent" | "task", _) => Action::Delegate { task: arguments.task.text() },
        _ => Action::from_mcp_name(&tool),
    };
    Call { call_id: block.id.word(), tool, input: block.arguments.text(), action, result: None }
}

pub(super) fn read_result<'a>(message: &Message<'a>, out: &mut Out<'a, '_>) {
    let nested = message.nested_calls.get("calls").or(message.nested_calls);
    for block in nested.items().into_iter().map(Json::fields::<Block>) {
        out.push(Kind::NestedCall(call(&block)));
    }
    let (text, images) = Text::with_images(message.content);
    let failed = message.is_error.is_true();
    let mut result = ToolResult { call_id: message.call_id.word(), images, failed, ..ToolResult::default() };
    if out.wants_everything() {
        if failed {
            let code = text.decode().trim_end().rsplit_once("Command exited with code ").map(|(_, code)| code.parse());
            result.exit_code = code.and_then(Result::ok);
        }
        let truncation = message.details.get("truncation");
        let tool = message.tool.word();
        let source = if tool == "bash" { "shell" } else { &tool };
        let (whole, kept) = (truncation.get("totalBytes").count(), truncation.get("outputBytes").count());
        result.shortened = Shortening::from_bytes(source, whole, kept);
    }
    out.push(Kind::ToolResult(ToolResult { text, ..result }));
}
