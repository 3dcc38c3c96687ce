//! Finds the tool calls that gptme writes into a reply's text, in its three formats.

use serde::{Deserialize, Serialize};

use crate::json::{Json, fields};
use crate::limits::as_word;
use crate::{Action, Call, Change, Text, Todo};

/// Of one reply. What follows so many is prose.
const MAX_PARTS: usize = 2_000;
/// The end of each is searched for in all the rest of the reply.
const MAX_UNCLOSED_CALLS: usize = 16;

/// A fence that names anything else is prose.
const TOOLS: [&str; 22] = [
    "append",
    "choice",
    "clarify",
    "complete",
    "elicit",
    "form",
    "gh",
    "hashline_edit",
    "ipython",
    "mcp",
    "memory",
    "morph",
    "patch",
    "patch_many",
    "progress",
    "py",
    "read",
    "save",
    "shell",
    "tmux",
    "todo",
    "watch",
];

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Format {
    Markdown,
    Xml,
    Native,
    /// The log came without its `config.toml`.
    #[default]
    Any,
}

pub(super) enum ReplyPart<'a> {
    Prose(&'a str),
    Thought(&'a str),
    Call(Call<'static>),
}

/// Cuts a reply into prose, thoughts and calls.
pub(super) fn split(reply: &str, format: Format) -> Vec<ReplyPart<'_>> {
    let mut parts = Vec::new();
    let (mut prose_start, mut position, mut unclosed) = (0, 0, 0);
    while position < reply.len() && parts.len() < MAX_PARTS && unclosed < MAX_UNCLOSED_CALLS {
        let rest = &reply[position..];
        let (length, found) = thought(rest)
            .or_else(|| fence(rest, format != Format::Xml))
            .or_else(|| matches!(format, Format::Native | Format::Any).then(|| native(rest, &mut unclosed)).flatten())
            .or_else(|| matches!(format, Format::Xml | Format::Any).then(|| xml(rest)).flatten())
            .unwrap_or_else(|| (prose_length(rest), Vec::new()));
        if !found.is_empty() {
            parts.push(ReplyPart::Prose(reply[prose_start..position].trim()));
            parts.extend(found);
            prose_start = position + length;
        }
        position += length;
    }
    parts.push(ReplyPart::Prose(reply[prose_start..].trim()));
    parts
}

/// To the end of the line, or to a tag that may open a call.
fn prose_length(text: &str) -> usize {
    let opens_call = |rest: &str| rest.starts_with("<tool-use>") || rest.starts_with("<function_calls>");
    let end = memchr::memchr2_iter(b'\n', b'<', text.as_bytes()).find_map(|at| match &text[at..] {
        rest if rest.starts_with('\n') => Some(at + 1),
        rest => (at > 0 && opens_call(rest)).then_some(at),
    });
    end.unwrap_or(text.len())
}

type Found<'a> = Option<(usize, Vec<ReplyPart<'a>>)>;

/// The length of the element that `text` begins with, and its body. An element that is never closed runs to the end.
fn element<'a>(text: &'a str, name: &str) -> Option<(usize, &'a str)> {
    let body = text.strip_prefix('<')?.strip_prefix(name)?.strip_prefix('>')?;
    let (body, after) = body.split_once(&format!("</{name}>")).unwrap_or((body, ""));
    Some((text.len() - after.len(), body))
}

fn thought(text: &str) -> Found<'_> {
    let (length, body) = element(text, "think").or_else(|| element(text, "thinking"))?;
    Some((length, vec![ReplyPart::Thought(body.trim())]))
}

/// A fenced block is consumed whole even if it is prose, since nothing inside it is a call.
fn fence(text: &str, may_be_call: bool) -> Found<'_> {
    let ticks = |line: &str| line.bytes().take_while(|&byte| byte == b'`').count();
    let width = Some(ticks(text)).filter(|&width| width >= 3)?;
    let mut lines = text.split_inclusive('\n');
    let opening = lines.next()?;
    let (mut depth, mut end) = (1, opening.len());
    for line in lines {
        if ticks(line) >= width {
            depth += if line.trim_end().len() == ticks(line) { -1 } else { 1 };
        }
        if depth == 0 {
            let info = opening[width..].trim();
            let (tool, argument) = info.split_once(' ').unwrap_or((info, ""));
            let body = text[opening.len()..end].trim_end_matches(['\r', '\n']);
            let is_call = may_be_call && TOOLS.contains(&tool);
            let call =
                is_call.then(|| ReplyPart::Call(call("", tool, argument.trim(), body, &text[..end + line.len()])));
            return Some((end + line.len(), call.into_iter().collect()));
        }
        end += line.len();
    }
    Some((text.len(), Vec::new()))
}

fields! { struct Arguments { command, code, path, content, patch, edit, start_line, end_line } }

/// `@shell(call_1): {"command": "ls"}`
fn native<'a>(text: &'a str, unclosed: &mut usize) -> Found<'a> {
    let line = as_word(text.strip_prefix('@')?).lines().next()?;
    let (tool, id) = line.split_once("):")?.0.split_once('(')?;
    if tool.is_empty() || tool.contains(char::is_whitespace) {
        return None;
    }
    let rest = text["@():".len() + tool.len() + id.len()..].trim_start();
    let json = rest.starts_with('{').then(|| Json::leading(rest))?;
    *unclosed += usize::from(json.is_none());
    let json = json?;
    let fields: Arguments = json.fields();
    let body = fields.command.or(fields.code).or(fields.content).or(fields.patch).or(fields.edit).prose();
    let mut call = call(id, tool, &fields.path.word(), &body, json.0);
    if let Action::Read { range, .. } = &mut call.action {
        *range = Json::range(&[fields.start_line, fields.end_line]);
    }
    Some((text.len() - rest.len() + json.0.len(), vec![ReplyPart::Call(call)]))
}

/// `<tool-use><save args="out.txt">…</save></tool-use>`, or `<function_calls><invoke name="save">…`.
fn xml(text: &str) -> Found<'_> {
    let (length, mut rest) = element(text, "tool-use").or_else(|| element(text, "function_calls"))?;
    let mut calls = Vec::new();
    while calls.len() < MAX_PARTS
        && let Some((tag, after)) = rest.trim_start().strip_prefix('<').and_then(|opened| opened.split_once('>'))
    {
        let name = tag.split_whitespace().next().unwrap_or_default();
        let Some((body, after)) = after.split_once(&format!("</{name}>")) else { break };
        let mut values = as_word(tag).split('"').skip(1).step_by(2).map(unescape);
        let tool = if name == "invoke" { values.next().unwrap_or_default() } else { name.to_owned() };
        let source = rest[..rest.len() - after.len()].trim();
        let argument = values.collect::<Vec<_>>().join(" ");
        calls.push(ReplyPart::Call(call("", &tool, &argument, &unescape(body.trim_matches('\n')), source)));
        rest = after;
    }
    Some((length, calls))
}

fn first_line(text: &str) -> &str {
    as_word(text).lines().next().unwrap_or_default()
}

fn unescape(text: &str) -> String {
    let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&apos;", "'"), ("&amp;", "&")];
    entities.iter().fold(text.to_owned(), |text, (entity, character)| text.replace(entity, character))
}

fn call(id: &str, tool: &str, argument: &str, body: &str, source: &str) -> Call<'static> {
    let (tool, path, text) = (as_word(tool), as_word(argument).to_owned(), Text::from(body.to_owned()));
    let action = match tool {
        "shell" => Action::Shell { command: text, folder: None },
        "ipython" | "py" if body.trim_start().starts_with("subagent") => Action::Delegate { task: text },
        "ipython" | "py" => Action::Code { language: "python", source: text },
        "read" => {
            let path = if path.is_empty() { first_line(body).trim().to_owned() } else { path };
            Action::Read { path, range: String::new() }
        }
        "save" | "append" if !path.is_empty() => Action::Write { path, content: text },
        "patch" | "morph" | "hashline_edit" if !path.is_empty() => Action::Edit { path, changes: changes(body) },
        "todo" => todo(body),
        "watch" => Action::Poll,
        _ => tool.split_once('.').map_or(Action::Other, |(server, _)| Action::Mcp { server: server.to_owned() }),
    };
    Call {
        call_id: id.to_owned().into(),
        tool: tool.to_owned().into(),
        input: source.to_owned().into(),
        action,
        result: None,
    }
}

/// Reads the conflict markers of gptme's `patch`. Text without them is shown as all new.
fn changes(patch: &str) -> Vec<Change<'static>> {
    let owned = |old: &str, new: &str| Change { old: old.to_owned().into(), new: new.to_owned().into() };
    let hunks = patch.split("<<<<<<< ORIGINAL\n").skip(1).filter_map(|hunk| {
        let (old, rest) = hunk.split_once("=======\n")?;
        Some(owned(old, rest.split(">>>>>>> UPDATED").next()?))
    });
    Some(hunks.collect::<Vec<_>>()).filter(|hunks| !hunks.is_empty()).unwrap_or_else(|| vec![owned("", patch)])
}

/// One command of the `todo` tool: `add "text"` or `update 2 completed`.
fn todo(body: &str) -> Action<'static> {
    let words = shlex::split(first_line(body)).unwrap_or_default();
    match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["add", text @ ..] => Action::PlanItem { number: None, todo: Todo::new(&text.join(" "), "") },
        ["update", number, status] => Action::PlanItem { number: number.parse().ok(), todo: Todo::new("", status) },
        _ => Action::Other,
    }
}
