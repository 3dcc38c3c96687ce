//! The items of a Codex conversation: messages, calls and their outputs.

use super::record::Payload;
use crate::dialect::Out;
use crate::json::{Json, fields};
use crate::{
    Action, Activity, Call, Injection, Kind, Loaded, LoadedKind, Meaning, Shortening, Source, Text, Todo, ToolResult,
    hash, one_line,
};

/// The labels of the instructions that a user has chosen.
const AGENTS_FILE: &str = "AGENTS.md";
const SKILLS: &str = "skills instructions";

const WARNINGS: [&str; 3] = [
    "Warning: apply_patch was requested via",
    "Warning: The maximum number of unified exec",
    "Warning: Your account was flagged",
];

fields! { struct ContentPart { kind = "type", text } }
fields! { struct Arguments { cmd, command, workdir, input, path, message, plan, query, step, status } }

pub(super) fn read_message<'a>(message: &Payload<'a>, base_prompt: u64, out: &mut Out<'a, '_>) {
    let role = message.role.word();
    if role == "assistant" {
        return out.say(message.content.text());
    }
    let (mut others, mut images) = (Vec::new(), 0);
    let parts = if message.content.is_string() { vec![message.content] } else { message.content.items() };
    for raw in parts {
        let part: ContentPart = raw.fields();
        if part.kind.word().contains("image") {
            images += 1;
            continue;
        }
        let text = part.text.or(raw).text();
        let head = text.head(200).into_owned();
        match injected(&head, role == "user") {
            Some(_) if hash(&head) == base_prompt => {}
            Some((source, label)) if out.wants_everything() && [AGENTS_FILE, SKILLS].contains(&label.as_str()) => {
                let file = || Loaded { kind: LoadedKind::InstructionFile, name: label.clone(), bytes: text.size() };
                let loaded = if label == SKILLS { Loaded::skills(&text.decode()) } else { vec![file()] };
                out.push(Kind::Injection(Injection { source, label: label.into(), text, loaded }));
            }
            Some((source, label)) => out.added_by_hook(source, label, text),
            None => others.push(text),
        }
    }
    out.user_message(others, images);
}

/// For a part that is Codex's from start to end. It sends some of them under the user's role.
fn injected(head: &str, from_user: bool) -> Option<(Source, String)> {
    let tag = head.trim_start().strip_prefix('<').and_then(|rest| rest.split(['>', ' ']).next()).unwrap_or_default();
    let source = match tag {
        _ if head.starts_with("# AGENTS.md instructions") => return Some((Source::Instructions, AGENTS_FILE.into())),
        _ if head.starts_with("Another language model started to solve") => {
            return Some((Source::Summary, "compaction summary".into()));
        }
        _ if WARNINGS.iter().any(|warning| head.starts_with(warning)) => {
            return Some((Source::Reminder, "warning".into()));
        }
        "image" | "/image" if head.trim_end().ends_with('>') => Source::Reminder,
        "permissions" if head.starts_with("<permissions instructions>") => Source::Instructions,
        _ if from_user => return None,
        "subagent_notification" => Source::Subagent,
        "skill" => Source::Skill,
        "skills_instructions" => Source::Instructions,
        "environment_context" | "turn_aborted" => Source::Reminder,
        _ => return Some((Source::Instructions, "developer message".into())),
    };
    Some((source, tag.replace('_', " ")))
}

/// What one agent of a team sends to another.
pub(super) fn read_agent_message<'a>(message: &Payload<'a>, out: &mut Out<'a, '_>) {
    let label = message.author.string().map_or("agent message".into(), |author| one_line(&author, 60));
    let text = message.content.text();
    if text.size() > 0 {
        out.push(Kind::injection(Source::Subagent, label, text));
    }
}

pub(super) fn call<'a>(item: &Payload<'a>) -> Call<'a> {
    let kind = item.kind.word();
    let tool = item.name.string().unwrap_or_else(|| kind.trim_end_matches("_call").to_owned().into());
    let input = item.arguments.or(item.input).or(item.action).text();
    let action = match &*tool {
        "apply_patch" if item.input.is_present() => Action::Patch(input.clone()),
        "exec" if item.input.is_present() => Action::Code { language: "javascript", source: input.clone() },
        _ => match Action::from_mcp_name(&item.namespace.word()) {
            Action::Other => function(&tool, Json(input.decode().trim()).fields()),
            mcp => mcp,
        },
    };
    Call { call_id: item.call_id.word(), tool, input, action, result: None }
}

/// The log says that permission is asked for only where the model itself asks to leave the sandbox.
pub(super) fn activity_during(call: &Call<'_>, asks_permission: bool) -> Activity {
    let leaves_sandbox = || Json(call.input.decode().trim()).get("sandbox_permissions").word() == "require_escalated";
    match &*call.tool {
        "request_user_input" => Activity::AwaitsAnswer,
        "request_permissions" => Activity::AwaitsPermission,
        _ if asks_permission && matches!(call.action, Action::Shell { .. }) && leaves_sandbox() => {
            Activity::AwaitsPermission
        }
        _ => Activity::Working,
    }
}

fn function(tool: &str, arguments: Arguments<'_>) -> Action<'static> {
    match tool {
        "exec_command" | "shell" | "shell_command" | "local_shell" => {
            Action::Shell { command: script(arguments.cmd.or(arguments.command)), folder: arguments.workdir.owned() }
        }
        "apply_patch" => Action::Patch(arguments.input.text().into_owned()),
        "view_image" => Action::Read { path: arguments.path.word().into_owned(), range: String::new() },
        "spawn_agent" | "send_input" | "wait_agent" => Action::Delegate { task: arguments.message.text().into_owned() },
        "update_plan" => {
            let steps = arguments.plan.items().into_iter().map(Json::fields::<Arguments>);
            Action::Plan(steps.map(|step| Todo::new(&step.step.word(), &step.status.word())).collect())
        }
        "web_search" | "tool_search" => Action::Search(arguments.query.word().into_owned()),
        "write_stdin" | "wait" => Action::Poll,
        _ => Action::from_mcp_name(tool),
    }
}

/// A command is a string, or an argument list that usually wraps one in a shell.
fn script(command: Json<'_>) -> Text<'static> {
    if command.is_string() {
        return command.text().into_owned();
    }
    let words: Vec<_> = command.items().into_iter().map(Json::prose).collect();
    match &words[..] {
        [_, flags, script] if flags == "-lc" || flags == "-c" => script.to_string().into(),
        _ => shlex::try_join(words.iter().map(|word| &**word)).unwrap_or_default().into(),
    }
}

/// What a script in code mode really ran.
pub(super) fn nested_call<'a>(item: &Payload<'a>) -> Call<'a> {
    let (tool, input, action) = if item.changes.is_present() {
        let files = item.changes.entries().into_iter();
        let patch =
            files.map(|(path, change)| format!("*** Update File: {path}\n{}\n", change.get("unified_diff").prose()));
        let patch = Text::from(patch.collect::<String>());
        ("apply_patch", patch.clone(), Action::Patch(patch))
    } else {
        let folder = item.cwd.string().map(|folder| folder.trim_start_matches("file://").to_owned());
        ("exec_command", script(item.command), Action::Shell { command: script(item.command), folder })
    };
    let (call_id, exit_code) = (item.call_id.or(item.id).word(), item.exit_code.integer());
    let result = exit_code.map(|code| {
        let (call_id, text) = (call_id.clone(), item.aggregated_output.text());
        Box::new(ToolResult { call_id, text, failed: code != 0, exit_code, ..ToolResult::default() })
    });
    Call { call_id, tool: tool.into(), input, action, result }
}

pub(super) fn result<'a>(item: &Payload<'a>, in_full: bool) -> ToolResult<'a> {
    let (text, images) = Text::with_images(item.output.or(item.tools));
    let mut result = ToolResult { call_id: item.call_id.word(), images, ..ToolResult::default() };
    if in_full {
        let whole = text.decode();
        let heading = heading(&whole);
        let number_after = |start: &str| heading.lines().find_map(|line| line.strip_prefix(start)?.trim().parse().ok());
        // Older releases wrap the output in JSON.
        let wrapped = || Json(&whole).get("metadata").get("exit_code").integer();
        result.exit_code =
            number_after("Process exited with code").or_else(|| number_after("Exit code:")).or_else(wrapped);
        result.failed = result.exit_code.is_some_and(|code| code != 0) || heading.starts_with("Script failed");
        let process = heading.lines().find_map(|line| line.strip_prefix("Process running with session ID "));
        let agent = || whole.starts_with("{\"agent_id\"").then(|| Json(&whole).get("agent_id").owned())?;
        result.meaning = process.map(str::to_owned).or_else(agent).map(Meaning::Started);
        result.heading_bytes = heading.len();
        result.shortened = truncation(&whole[heading.len()..]);
    }
    ToolResult { text, ..result }
}

/// The lines up to `Output:` that Codex puts before a command's output.
fn heading(output: &str) -> &str {
    const END: &str = "\nOutput:\n";
    let has_one =
        ["Chunk ID:", "Command:", "Exit code:", "Wall time", "Script "].iter().any(|start| output.starts_with(start));
    output.find(END).filter(|_| has_one).map_or("", |at| &output[..at + END.len()])
}

/// The note in the gap counts only under the notice at the top; otherwise the command merely printed those words.
fn truncation(output: &str) -> Option<Shortening> {
    let output = output.trim_start();
    if !output.starts_with("Warning: truncated output") && !output.starts_with("Total output lines:") {
        return None;
    }
    let gap = |unit: &str| output.split_once(&format!(" {unit} truncated…"))?.0.rsplit('…').next()?.parse::<u32>().ok();
    let bytes = gap("tokens").map(|tokens| u64::from(tokens) * 4).or_else(|| gap("chars").map(u64::from))?;
    Shortening::from_bytes("shell", bytes, 0)
}
