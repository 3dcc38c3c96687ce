//! Gemini CLI's tools. Each result is logged with its call, and again as a message.

use super::hook_text;
use super::record::{Record, parts};
use crate::dialect::Out;
use crate::json::{Json, fields};
use crate::{Action, Activity, Call, Change, Kind, Meaning, Shortening, Text, Todo, ToolResult, hash};

const SHELL: &str = "run_shell_command";
const ASK: &str = "ask_user";

fields! { struct LoggedCall { id, name, args, status, result, timestamp } }
fields! { struct Response { id, name, response } }
fields! { struct Outcome { output, error } }
fields! {
    struct Arguments {
        command, content, pattern, query, prompt, name, todos, description, status, offset, limit,
        folder = "dir_path", path = "file_path", first = "start_line", last = "end_line", old = "old_string", new = "new_string",
    }
}

pub(super) fn read_calls<'a>(calls: Json<'a>, awaits_brief: &mut bool, out: &mut Out<'a, '_>) {
    for call in calls.items().into_iter().map(Json::fields::<LoggedCall>) {
        let (call_id, tool) = (call.id.word(), call.name.word());
        if out.seen.insert(hash(format!("call {call_id}"))) {
            let action = action(&tool, call.args.fields());
            out.push(Kind::ToolCall(Call {
                call_id,
                tool: tool.clone(),
                input: call.args.text(),
                action,
                result: None,
            }));
        }
        out.at = call.timestamp.utc_time().or(out.at);
        match parts(call.result).into_iter().find(|part| part.response.is_present()) {
            Some(part) => read_result(part.response, call.status, awaits_brief, out),
            None if tool == ASK => out.note_activity(Activity::AwaitsAnswer),
            None => {}
        }
        if call.status.word() == "cancelled" {
            out.note_activity(Activity::AwaitsPrompt);
        }
    }
}

fn handle_of(response: &Response<'_>) -> u64 {
    hash(format!("result {}", response.id.word()))
}

/// Stands for one result at one length.
fn version_of(response: &Response<'_>, outcome: &Outcome<'_>) -> u64 {
    handle_of(response) ^ hash(outcome.output.0.len().to_le_bytes())
}

/// `status` is that of the call, where the result comes with it.
pub(super) fn read_result<'a>(response: Json<'a>, status: Json<'a>, awaits_brief: &mut bool, out: &mut Out<'a, '_>) {
    let response: Response = response.fields();
    if !out.seen.insert(handle_of(&response)) {
        return;
    }
    let (outcome, tool) = (response.response.fields::<Outcome>(), response.name.word());
    out.seen.insert(version_of(&response, &outcome));
    let logged = outcome.output.or(outcome.error).or(response.response).text();
    let whole = logged.decode();
    let (own, added) = hook_text::split_off(&whole).map_or((&*whole, None), |(own, added)| (own, Some(added)));
    let (output, exit_code) = if tool == SHELL { unwrapped(own) } else { (own, None) };
    let failed = outcome.error.is_present() || exit_code.is_some() || ["error", "cancelled"].contains(&&*status.word());
    let meaning = (tool == ASK && !failed).then(|| Meaning::UserSaid(output.to_owned()));
    let shortened = out.wants_everything().then(|| shortening(&tool, own)).flatten();
    let text: Text = if output.len() == whole.len() { logged.clone() } else { output.to_owned().into() };

    out.handle = handle_of(&response);
    let call_id = response.id.word();
    out.push(Kind::ToolResult(ToolResult {
        call_id,
        text,
        failed,
        exit_code,
        meaning,
        shortened,
        ..ToolResult::default()
    }));
    out.handle = 0;
    if let Some(added) = added {
        hook_text::read(added, awaits_brief, out);
    }
}

/// Takes the results in a changed `message` that the client has masked or cut since they were first logged.
pub(super) fn read_masked<'a>(message: &Record<'a>, out: &mut Out<'a, '_>) {
    for response in message.parts().iter().map(|part| part.response.fields::<Response>()) {
        let (target, outcome) = (handle_of(&response), response.response.fields::<Outcome>());
        if outcome.output.is_present() && out.seen.contains(target) && out.seen.insert(version_of(&response, &outcome))
        {
            out.push(Kind::Replaced { target, replacement: Some(outcome.output.text()) });
        }
    }
}

fn shortening(tool: &str, output: &str) -> Option<Shortening> {
    let (before, _) = output.strip_prefix("Output too large.")?.split_once(" characters omitted] ...")?;
    let omitted = before.rsplit_once("... [")?.1.replace(',', "").parse::<u32>().ok()?;
    Shortening::from_bytes(if tool == SHELL { "shell" } else { tool }, omitted.into(), 0)
}

/// A command's own output and its exit code. What stands around it differs in each run, which would hide a repeat.
fn unwrapped(output: &str) -> (&str, Option<i64>) {
    let output = output.trim_start_matches("<untrusted_context>\n").trim_end_matches("\n</untrusted_context>");
    let output = output.strip_prefix("Output: ").unwrap_or(output);
    let number_after = |text: &str, label: &str| {
        text.rsplit_once(label).and_then(|(before, number)| Some((before.len(), number.parse::<i64>().ok()?)))
    };
    let output = number_after(output, "\nProcess Group PGID: ").map_or(output, |(end, _)| &output[..end]);
    (output, number_after(output, "\nExit Code: ").map(|(_, code)| code).filter(|&code| code != 0))
}

fn action<'a>(tool: &str, arguments: Arguments<'a>) -> Action<'a> {
    let Arguments { command, folder, content, old, new, pattern, query, prompt, first, last, offset, limit, .. } =
        arguments;
    match (tool, arguments.path.owned()) {
        (SHELL, _) => Action::Shell { command: command.text(), folder: folder.owned() },
        ("read_file", Some(path)) => Action::Read { path, range: Json::range(&[first.or(offset), last.or(limit)]) },
        ("write_file", Some(path)) => Action::Write { path, content: content.text() },
        ("replace", Some(path)) => Action::Edit { path, changes: vec![Change { old: old.text(), new: new.text() }] },
        ("glob" | "grep_search" | "search_file_content" | "list_directory" | "google_web_search" | "web_fetch", _) => {
            Action::Search(pattern.or(query).or(prompt).or(folder).word().into_owned())
        }
        ("invoke_agent", _) => Action::Delegate { task: prompt.text() },
        ("activate_skill", _) => Action::Skill(arguments.name.word().into_owned()),
        ("write_todos", _) => {
            let todos = arguments.todos.items().into_iter().map(Json::fields::<Arguments>);
            Action::Plan(todos.map(|todo| Todo::new(&todo.description.prose(), &todo.status.word())).collect())
        }
        _ => match tool.strip_prefix("mcp_").and_then(|rest| rest.split_once('_')) {
            Some((server, _)) => Action::Mcp { server: server.to_owned() },
            None => Action::Other,
        },
    }
}
