//! OpenCode's tools. One part holds both a call and its result.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::record::{Part, Times};
use crate::dialect::Out;
use crate::json::{Json, fields};
use crate::{Action, Call, Change, Kind, Meaning, Source, Text, Todo, ToolResult, hash};

/// What the model gets in place of a pruned result.
const PRUNED: &str = "[Old tool result content cleared]";
/// Keeps the stored state small.
const MAX_PRUNED: usize = 4096;

fields! { struct State { status, input, output, content, error, metadata, time, attachments } }
fields! { struct Metadata { exit } }
fields! {
    struct Arguments {
        command, workdir, path, offset, limit, content, pattern, query, url, prompt, name, todos, status,
        file = "filePath", old = "oldString", new = "newString", patch = "patchText",
    }
}

/// 1.x marks an old result with the time at which it left the context. These are the marks that lie ahead of the reader.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Pruning(Vec<(Timestamp, u64)>);

impl Pruning {
    /// Takes out those that were gone by the time of the current row.
    pub(super) fn apply(&mut self, out: &mut Out<'_, '_>) {
        let now = out.at;
        for (_, target) in self.0.extract_if(.., |&mut (at, _)| Some(at) <= now) {
            out.push(Kind::Replaced { target, replacement: Some(PRUNED.into()) });
        }
    }
}

pub(super) fn awaits_answer(part: &Part<'_>) -> bool {
    part.tool.or(part.name).word() == "question" && part.state.fields::<State>().status.word() == "running"
}

pub(super) fn read<'a>(part: &Part<'a>, pruning: &mut Pruning, out: &mut Out<'a, '_>) {
    let state: State = part.state.fields();
    let times: Times = state.time.or(part.time).fields();
    let (call_id, tool) = (part.call_id.or(part.id).word(), part.tool.or(part.name).word());
    let action = action(&tool, state.input.fields());
    let (text, images) =
        Text::with_images(state.output.or(state.content).or(state.error.get("message")).or(state.error));
    let exit_code = state.metadata.fields::<Metadata>().exit.integer();
    let failed = state.status.word() != "completed" || exit_code.is_some_and(|code| code != 0);
    let meaning = (tool == "question" && !failed).then(|| Meaning::UserSaid(text.decode().into_owned()));
    let images = images + state.attachments.items().len() as u32;

    out.at = times.start.or(times.created).utc_time().or(out.at);
    out.push(Kind::ToolCall(Call { call_id: call_id.clone(), tool, input: state.input.text(), action, result: None }));
    out.at = times.end.or(times.completed).utc_time().or(out.at);
    if let Some(at) = times.compacted.utc_time().filter(|_| pruning.0.len() < MAX_PRUNED) {
        out.handle = hash(format!("{call_id} {}", out.facts.turns));
        pruning.0.push((at, out.handle));
    }
    out.push(Kind::ToolResult(ToolResult {
        call_id,
        text,
        images,
        failed,
        exit_code,
        meaning,
        ..ToolResult::default()
    }));
    out.handle = 0;
}

/// 1.x logs what the user runs with `!` as a reply that has only this call.
pub(super) fn read_users_command<'a>(part: &Part<'a>, out: &mut Out<'a, '_>) {
    let state: State = part.state.fields();
    let text = Text::lines(vec![state.input.fields::<Arguments>().command.text(), state.output.text()]);
    out.push(Kind::injection(Source::Reminder, "command", text));
}

fn action<'a>(tool: &str, arguments: Arguments<'a>) -> Action<'a> {
    let Arguments { command, workdir, offset, limit, content, old, new, pattern, query, url, .. } = arguments;
    match (tool, arguments.file.or(arguments.path).owned()) {
        ("bash" | "shell", _) => Action::Shell { command: command.text(), folder: workdir.owned() },
        ("read", Some(path)) => Action::Read { path, range: Json::range(&[offset, limit]) },
        ("write", Some(path)) => Action::Write { path, content: content.text() },
        ("edit", Some(path)) => Action::Edit { path, changes: vec![Change { old: old.text(), new: new.text() }] },
        ("apply_patch" | "patch", _) => Action::Patch(arguments.patch.text()),
        ("grep" | "glob" | "list" | "websearch" | "webfetch" | "codesearch", _) => {
            Action::Search(pattern.or(query).or(url).or(arguments.path).word().into_owned())
        }
        ("task" | "subagent", _) => Action::Delegate { task: arguments.prompt.text() },
        ("skill", _) => Action::Skill(arguments.name.word().into_owned()),
        ("todowrite", _) => {
            let todos = arguments.todos.items().into_iter().map(Json::fields::<Arguments>);
            Action::Plan(todos.map(|todo| Todo::new(&todo.content.prose(), &todo.status.word())).collect())
        }
        // An MCP tool is called `SERVER_TOOL`, and few of OpenCode's own have an underscore.
        ("plan_enter" | "plan_exit", _) => Action::Other,
        _ => tool.split_once('_').map_or(Action::Other, |(server, _)| Action::Mcp { server: server.to_owned() }),
    }
}
