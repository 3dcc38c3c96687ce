//! A transcript for reading, printed as the log is read so that the first screen does not wait for the last.

mod blocks;
mod chosen;
mod highlight;
mod line;
mod lookahead;

use std::collections::HashMap;
use std::io::{self, Write};

use analysis::warnings::warning_key;
use hygiene::{counted, short};
use query::stream::EventSink;
use transcript::{Event, Kind, ToolResult, hash};

use self::blocks::{Blocks, Folding};
pub(crate) use self::chosen::ChosenEntry;
use self::line::Line;
pub(crate) use self::lookahead::PendingLookahead;
use super::style::{self, ACCENT, DIM, Paint, WARN};

const GUTTER: usize = 13;
/// Shorter output is as quick to read as a note that it is the same.
const SHORTEST_REPEAT: usize = 300;
/// So many lines are printed without waiting for their turn's size.
const MAX_UNLABELLED: usize = 10_000;

pub(crate) struct Printer<'a> {
    out: &'a mut dyn Write,
    blocks: Blocks,
    lookahead: PendingLookahead,
    is_full: bool,
    chosen: Option<ChosenEntry>,
    room: Option<usize>,
    turn: u32,
    /// The turn and its tokens, until a line has carried them.
    label: Option<String>,
    /// The lines of a turn whose size is still to come.
    unlabelled: Vec<Line>,
    /// The turn in which each long output first appeared.
    outputs: HashMap<u64, u32>,
    warnings: HashMap<u64, Warning>,
    /// The labels of this turn's calls, by their ids.
    calls: HashMap<u64, String>,
    calling_turn: u32,
    has_marked_cut: bool,
}

struct Warning {
    first_line: String,
    count: u32,
    /// The count that was printed with it.
    stated: u32,
}

impl<'a> Printer<'a> {
    pub(crate) fn new(
        is_coloured: bool,
        out: &'a mut dyn Write,
        lookahead: PendingLookahead,
        is_full: bool,
        chosen: Option<ChosenEntry>,
    ) -> Self {
        let room = super::known_width().map(|width| width - GUTTER);
        let (label, unlabelled, outputs, warnings, calls) = Default::default();
        let blocks = Blocks::new(is_coloured, if is_full { Folding::Least } else { Folding::Usual }, room);
        Self {
            out,
            blocks,
            lookahead,
            is_full,
            chosen,
            room,
            turn: 0,
            label,
            unlabelled,
            outputs,
            warnings,
            calls,
            calling_turn: 0,
            has_marked_cut: false,
        }
    }

    fn print(&mut self, event: &Event<'_>) -> io::Result<()> {
        if event.aside {
            return Ok(());
        }
        if matches!(event.kind, Kind::Prompt { .. }) && self.chosen.is_none() {
            self.mark_cut_before(event.turn + 1)?;
        }
        if let Kind::ToolCall(call) = &event.kind {
            if self.calling_turn != event.turn {
                self.calling_turn = event.turn;
                self.calls.clear();
            }
            self.calls.insert(hash(&*call.call_id), call.label(None));
        }
        if let Some(chosen) = &self.chosen {
            let lines = if event.address == chosen.address { chosen.frame(self.in_full(event)) } else { Vec::new() };
            return self.write(lines);
        }
        let lines = match &event.kind {
            Kind::Reply(reply) => {
                self.write(Vec::new())?;
                self.mark_cut_before(event.turn)?;
                let size = format!("{}{}", if reply.estimated { "~" } else { "" }, short(reply.tokens));
                (self.turn, self.label) = (event.turn, Some(format!("{:>4} {size:>5}", event.turn)));
                return if self.unlabelled.is_empty() { Ok(()) } else { self.release() };
            }
            Kind::Compaction { automatic, tokens_before, .. } => {
                let how = automatic.map_or("", |automatic| if automatic { " automatically" } else { " on request" });
                let size = tokens_before.map(|tokens| format!(" at {} tokens", short(tokens))).unwrap_or_default();
                return self.release().and_then(|()| self.rule(&format!("↺ context compacted{how}{size}"), WARN));
            }
            Kind::Rewind => return self.release().and_then(|()| self.rule("↺ goes on from an earlier point", WARN)),
            Kind::ToolResult(result) => self.result(result, event.turn),
            _ => self.once_if_warning(event),
        };
        let is_ahead = event.turn == self.turn + 1 && self.unlabelled.len() < MAX_UNLABELLED;
        self.unlabelled.extend(lines);
        if is_ahead || self.unlabelled.is_empty() { Ok(()) } else { self.release() }
    }

    fn in_full(&self, event: &Event<'_>) -> Vec<Line> {
        let blocks = self.blocks.with(Folding::None);
        match &event.kind {
            Kind::ToolResult(result) => {
                blocks.result(result, &result.text.decode(), self.calls.get(&hash(&*result.call_id)).cloned())
            }
            Kind::Compaction { .. } => vec![Line::of(WARN, "↺ context compacted")],
            Kind::Rewind => vec![Line::of(WARN, "↺ goes on from an earlier point")],
            _ => blocks.of(event),
        }
    }

    fn result(&mut self, result: &ToolResult<'_>, turn: u32) -> Vec<Line> {
        let whole = result.text.decode();
        let output = whole.get(result.heading_bytes..).unwrap_or(&whole);
        let may_repeat = !self.is_full && output.len() >= SHORTEST_REPEAT;
        let first = may_repeat.then(|| self.outputs.get(&hash(output)).copied()).flatten();
        self.outputs.extend((may_repeat && first.is_none()).then(|| (hash(output), turn)));
        // Parallel calls are answered in any order.
        let call = self.calls.get(&hash(&*result.call_id)).filter(|_| self.calls.len() > 1).cloned();
        let pointer = first.map(|first| format!("(the same output as in turn {first})"));
        self.blocks.result(result, pointer.as_deref().unwrap_or(output), call)
    }

    fn once_if_warning(&mut self, event: &Event<'_>) -> Vec<Line> {
        let Some(key) = warning_key(event).filter(|_| !self.is_full) else { return self.blocks.of(event) };
        if let Some(warning) = self.warnings.get_mut(&key) {
            warning.count += 1;
            return Vec::new();
        }
        let (mut lines, stated) = (self.blocks.of(event), self.lookahead.repeats(key));
        let first_line = lines.first().map(Line::plain).unwrap_or_default();
        self.warnings.insert(key, Warning { first_line, count: 1, stated });
        if let Some(first) = lines.first_mut().filter(|_| stated > 1) {
            first.append_count(stated, self.room);
        }
        lines
    }

    fn mark_cut_before(&mut self, turn: u32) -> io::Result<()> {
        match self.lookahead.cut().filter(|cut| cut.turn == turn && !self.has_marked_cut) {
            Some(cut) => {
                self.has_marked_cut = true;
                self.rule(&format!("✂ suggested cut at turn {turn}: saves {} tokens", short(cut.saved_tokens)), ACCENT)
            }
            None => Ok(()),
        }
    }

    fn rule(&mut self, text: &str, style: anstyle::Style) -> io::Result<()> {
        let rest = super::width().saturating_sub(GUTTER + style::visible_width(text) + 1);
        writeln!(self.out, "{}", format!("{} {text} {}", "─".repeat(GUTTER - 1), "─".repeat(rest)).paint(style))
    }

    fn release(&mut self) -> io::Result<()> {
        let unlabelled = std::mem::take(&mut self.unlabelled);
        self.write(unlabelled)
    }

    /// With no lines, it still shows a turn that has had none.
    fn write(&mut self, mut lines: Vec<Line>) -> io::Result<()> {
        lines.extend((lines.is_empty() && self.label.is_some()).then(Line::default));
        for line in lines {
            let bar = if line.is_marked() { "┃".paint(ACCENT) } else { "│".paint(DIM) };
            for row in line.wrap(self.room) {
                let gutter = format!("{:>10} ", self.label.take().unwrap_or_default()).paint(DIM);
                writeln!(self.out, "{gutter}{bar}{}", if row.is_empty() { row } else { format!(" {row}") })?;
            }
        }
        Ok(())
    }

    /// Tells what was not known yet when its place went by.
    pub(crate) fn finish(mut self, skipped_lines: u64, is_whole: bool) -> io::Result<()> {
        let mut late: Vec<&Warning> = self.warnings.values().filter(|warning| warning.count > warning.stated).collect();
        late.sort_by_key(|warning| &warning.first_line);
        let mut notes: Vec<Line> = late
            .iter()
            .map(|warning| Line::of(DIM, &format!("×{} in all: {}", warning.count, warning.first_line)))
            .collect();
        notes.extend(
            (skipped_lines > 0).then(|| {
                Line::of(WARN, &format!("Skipped {} that could not be read.", counted(skipped_lines, "line")))
            }),
        );
        self.write(notes)?;
        if is_whole && let Some(cut) = self.lookahead.wait().cut {
            self.mark_cut_before(cut.turn)?;
        }
        self.out.flush()
    }
}

impl EventSink for Printer<'_> {
    fn take(&mut self, event: &Event<'_>) -> io::Result<()> {
        self.print(event)
    }

    fn pause(&mut self) -> io::Result<()> {
        if !self.unlabelled.is_empty() {
            self.release()?;
        }
        self.out.flush()
    }
}
