//! The lines for each kind of event. Nothing is read as Markdown, since code may hold fences.

use std::borrow::Cow;
use std::collections::HashMap;
use std::time::Duration;

use anstyle::Style;
use hygiene::{counted, short};

use similar::{ChangeTag, TextDiff};
use transcript::{
    Action, Call, Change, Event, Injection, Kind, Source, Text, Todo, TodoState, ToolResult, one_line, outline,
};

use super::highlight::highlight;
use super::line::Line;
use crate::view::style::{ACCENT, BAD, DIM, GOOD, PLAIN, STRONG, WARN};

/// How many lines stay at the start and at the end of what is folded.
#[derive(Clone, Copy)]
struct Keep(usize, usize);

const OF_PROSE: Keep = Keep(60, 10);
const OF_CODE: Keep = Keep(20, 0);
const OF_OUTPUT: Keep = Keep(6, 4);
const OF_ASIDES: Keep = Keep(3, 0);
/// Even under `--full`, since a line that is drawn takes hundreds of bytes.
const OF_ANYTHING: Keep = Keep(100_000, 1_000);
/// For when there is no terminal to measure.
const WIDEST_FOLDED_LINE: usize = 400;
const DIFF_CONTEXT: usize = 2;
const DIFF_TIMEOUT: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Folding {
    Usual,
    /// No line is left out, but a diff has little context and output loses its wrapping.
    Least,
    /// Every word that a search can find is there.
    None,
}

#[derive(Clone, Copy)]
pub(super) struct Blocks {
    is_coloured: bool,
    folding: Folding,
    room: Option<usize>,
}

impl Blocks {
    pub(super) fn new(is_coloured: bool, folding: Folding, room: Option<usize>) -> Self {
        Self { is_coloured, folding, room }
    }

    pub(super) fn with(self, folding: Folding) -> Self {
        Self { folding, ..self }
    }

    fn is_full(&self) -> bool {
        self.folding != Folding::Usual
    }

    pub(super) fn of(&self, event: &Event<'_>) -> Vec<Line> {
        match &event.kind {
            Kind::Prompt { text, images } => {
                let lines = self.text(text, STRONG, OF_PROSE).into_iter().chain(image_note(*images));
                [Line::default()].into_iter().chain(marked(ACCENT, "❯ ", lines)).chain([Line::default()]).collect()
            }
            Kind::Text { text } => self.text(text, PLAIN, OF_PROSE),
            Kind::Thinking { text, .. } if text.size() == 0 && !event.address.is_whole_turn() => {
                marked(DIM, "∴ ", [Line::of(DIM, transcript::SEALED_THINKING)])
            }
            Kind::Thinking { text, .. } => self.clipped(marked(DIM, "∴ ", self.text(text, DIM.italic(), OF_ASIDES))),
            Kind::ToolCall(call) => self.call(call),
            Kind::NestedCall(call) => marked(PLAIN, "  ", self.call(call)),
            Kind::Injection(injection) if injection.text.size() > 0 => self.injection(injection),
            Kind::Notice { text } => self.clipped(marked(WARN, "! ", self.text(text, WARN, OF_ASIDES))),
            Kind::Replaced { replacement: Some(_), .. } => vec![Line::of(DIM, "· an earlier message was shortened")],
            Kind::Replaced { replacement: None, .. } => vec![Line::of(DIM, "· an earlier message left the context")],
            _ => Vec::new(),
        }
    }

    /// Draws only the lines that stay, since highlighting the others would be wasted.
    fn folded<T>(&self, items: &[T], keep: Keep, draw: impl Fn(&[T]) -> Vec<Line>) -> Vec<Line> {
        let Keep(head, tail) = if self.is_full() { OF_ANYTHING } else { keep };
        if items.len() <= head + tail + 1 {
            return draw(items);
        }
        let note = Line::of(DIM, &format!("… {} more lines", items.len() - head - tail));
        [draw(&items[..head]), vec![note], draw(&items[items.len() - tail..])].concat()
    }

    fn clipped(&self, lines: Vec<Line>) -> Vec<Line> {
        let room = (!self.is_full()).then_some(self.room.unwrap_or(WIDEST_FOLDED_LINE));
        lines.into_iter().map(|line| line.fit(room)).collect()
    }

    fn text(&self, text: &Text<'_>, style: Style, keep: Keep) -> Vec<Line> {
        let text = text.decode();
        self.folded(&text.trim().lines().collect::<Vec<_>>(), keep, |lines| {
            lines.iter().map(|line| Line::of(style, line)).collect()
        })
    }

    fn code(&self, code: &str, language: &str) -> Vec<Line> {
        self.folded(&code.trim_end().lines().collect::<Vec<_>>(), OF_CODE, |lines| {
            highlight(lines, self.is_coloured.then_some(language))
        })
    }

    fn injection(&self, Injection { source, label, text, .. }: &Injection<'_>) -> Vec<Line> {
        let heading =
            Line::of(DIM, &format!("· {label} (~{} tokens)", short(text.size() as u64 / transcript::BYTES_PER_TOKEN)));
        match source {
            Source::Subagent | Source::Summary | Source::Brief => {
                [vec![heading], self.clipped(marked(DIM, "  ", self.text(text, DIM, OF_OUTPUT)))].concat()
            }
            _ if self.is_full() => [vec![heading], marked(DIM, "  ", self.text(text, DIM, OF_OUTPUT))].concat(),
            Source::Reminder => self
                .clipped(vec![Line::of(DIM, &format!("· {label}: {}", one_line(&without_tags(&text.head(600)), 200)))]),
            _ => vec![heading],
        }
    }

    fn call(&self, call: &Call<'_>) -> Vec<Line> {
        let heading =
            |subject: &str| Line::of(ACCENT, &call.tool).then(PLAIN, &format!(" {subject}")).after(ACCENT, "● ");
        let (heading, body) = match &call.action {
            Action::Shell { command, .. } => return marked(ACCENT, "$ ", self.code(&command.decode(), "bash")),
            Action::Read { path, range } if range.is_empty() => (heading(path), Vec::new()),
            Action::Read { path, range } => (heading(path).then(DIM, &format!(" ({range})")), Vec::new()),
            Action::Write { path, content } => {
                (heading(path), self.code(&content.decode(), path.rsplit('.').next().unwrap_or_default()))
            }
            Action::Edit { path, changes } => {
                let context = if self.folding == Folding::None { OF_ANYTHING.0 } else { DIFF_CONTEXT };
                (heading(path), self.diff(&changes.iter().map(|change| unified(change, context)).collect::<String>()))
            }
            Action::Patch(patch) => (heading(""), self.diff(&patch.decode())),
            Action::Code { language, source } => (heading(""), self.code(&source.decode(), language)),
            Action::Plan(todos) if self.folding != Folding::None => (heading(""), todos.iter().map(todo).collect()),
            _ => {
                let arguments = marked(PLAIN, "  ", self.code(&call.arguments(), "yaml"));
                return [vec![heading("")], self.clipped(arguments)].concat();
            }
        };
        [vec![heading], marked(PLAIN, "  ", body)].concat()
    }

    fn diff(&self, patch: &str) -> Vec<Line> {
        let style = |line: &str| match line.as_bytes().first() {
            Some(b'+') => GOOD,
            Some(b'-') => BAD,
            Some(b'*') => PLAIN,
            _ => DIM,
        };
        let lines: Vec<&str> =
            patch.lines().filter(|line| !matches!(*line, "*** Begin Patch" | "*** End Patch")).collect();
        self.folded(&lines, OF_CODE, |lines| lines.iter().map(|line| Line::of(style(line), line)).collect())
    }

    /// `call` names the call that `result` answers, where that is not plain to see.
    pub(super) fn result(&self, result: &ToolResult<'_>, output: &str, call: Option<String>) -> Vec<Line> {
        let output = unescaped(output, self.folding);
        let style = if result.failed { BAD } else { DIM };
        let lines = unfenced(output.trim_end().trim_start_matches('\n')).lines();
        let rows = if self.is_full() { lines.map(|line| (line, 1)).collect() } else { counted_lines(lines) };
        let room = self.room.map(|room| room - 4);
        let row = |&(text, count): &(&str, u32)| {
            let mut line = Line::of(style, text);
            if count > 1 {
                line.append_count(count, room);
            }
            line
        };
        let mut lines = self.folded(&rows, OF_OUTPUT, |rows| rows.iter().map(row).collect());
        lines.extend(image_note(result.images));
        let is_exit_unsaid = result.failed && (result.heading_bytes > 0 || lines.is_empty());
        lines.extend(
            result.exit_code.filter(|_| is_exit_unsaid).map(|code| Line::of(BAD, &format!("(exit code {code})"))),
        );
        lines.extend(lines.is_empty().then(|| Line::of(DIM, "(no output)")));
        lines.splice(..0, call.map(|label| Line::of(DIM.italic(), &format!("from {label}"))));
        self.clipped(marked(style, if result.failed { "  ✗ " } else { "  ↳ " }, lines))
    }
}

/// Puts `marker` before the first line, and indents the others to match.
fn marked(style: Style, marker: &str, lines: impl IntoIterator<Item = Line>) -> Vec<Line> {
    let indent = " ".repeat(marker.chars().count());
    lines
        .into_iter()
        .enumerate()
        .map(|(index, line)| line.after(style, if index == 0 { marker } else { &indent }))
        .collect()
}

/// Some tools answer with one line of JSON, which may only wrap their real output.
fn unescaped(output: &str, folding: Folding) -> Cow<'_, str> {
    let is_escaped = output.starts_with("{\"") && output.contains("\\n") && !output.trim_end().contains('\n');
    match is_escaped.then(|| transcript::json_tree(output)).flatten() {
        Some(value) => value["output"]
            .as_str()
            .filter(|_| value["metadata"].is_object() && folding != Folding::None)
            .map_or_else(|| outline(output), str::to_owned)
            .into(),
        None => output.into(),
    }
}

/// Takes off the fence that an agent has put around a command's whole output.
fn unfenced(output: &str) -> &str {
    let inner = output.strip_prefix("```stdout\n").and_then(|rest| rest.strip_suffix("\n```"));
    inner.filter(|inner| !inner.contains("\n```stderr\n")).unwrap_or(output)
}

/// A line that repeats the one before it, or a warning that repeats any earlier one, is counted instead.
fn counted_lines<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<(&'a str, u32)> {
    let (mut rows, mut warnings): (Vec<(&str, u32)>, HashMap<&str, usize>) = Default::default();
    for line in lines {
        let is_warning = ["warn", "Warn", "WARN", "deprecat", "Deprecat"].iter().any(|word| line.contains(word));
        let previous = rows.len().checked_sub(1).filter(|&last| rows[last].0 == line && !line.trim().is_empty());
        let index = previous
            .unwrap_or_else(|| if is_warning { *warnings.entry(line).or_insert(rows.len()) } else { rows.len() });
        match rows.get_mut(index) {
            Some((_, count)) => *count += 1,
            None => rows.push((line, 1)),
        }
    }
    rows
}

fn image_note(images: u32) -> Option<Line> {
    (images > 0).then(|| Line::of(DIM, &format!("({})", counted(images, "image"))))
}

fn todo(todo: &Todo) -> Line {
    if todo.state != TodoState::Closed {
        Line::of(PLAIN, &todo.text).after(PLAIN, "☐ ")
    } else {
        Line::of(DIM, &todo.text).after(DIM, "☑ ")
    }
}

fn unified(change: &Change<'_>, context: usize) -> String {
    let (old, new) = (format!("{}\n", change.old.decode().trim_end()), format!("{}\n", change.new.decode().trim_end()));
    let diff = TextDiff::configure()
        .timeout(DIFF_TIMEOUT)
        .diff_lines(old.trim_start_matches('\n'), new.trim_start_matches('\n'));
    let sign = |tag| match tag {
        ChangeTag::Delete => '-',
        ChangeTag::Insert => '+',
        ChangeTag::Equal => ' ',
    };
    let hunk = |steps: &Vec<similar::DiffOp>| -> String {
        steps
            .iter()
            .flat_map(|step| diff.iter_changes(step))
            .map(|line| format!("{}{}", sign(line.tag()), line.value()))
            .collect()
    };
    diff.grouped_ops(context).iter().map(hunk).collect::<Vec<_>>().join(" ⋮\n")
}

/// Agents wrap their reminders in tags that say nothing to a reader.
fn without_tags(text: &str) -> String {
    let is_tag = |name: &str| name.bytes().all(|byte| byte.is_ascii_lowercase() || b"/-_:".contains(&byte));
    let mut pieces = text.split('<');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| match piece.split_once('>') {
        Some((name, rest)) if is_tag(name) => text + " " + rest,
        _ => text + "<" + piece,
    })
}
