//! Follows a context, and says which of its outputs to shorten now.

use std::cmp::Reverse;

use jiff::Timestamp;
use transcript::prices::PriceList;
use transcript::{Event, Kind, OpenCalls, one_line};

use super::gate::Gate;
use super::lines::{OutputWords, Vocabulary};
use super::output::{ContextOutput, Edit, Purpose};
use super::request::NextRequest;
use super::words;
use crate::{Kept, Output, SMALLEST, is_worth_an_edit, noted_ids};

/// In turns.
const TEXT_AGE: u32 = 4;
const IMAGE_AGE: u32 = 3;
const TASK_WIDTH: usize = 2_000;
/// Far more than one reply makes, since a result whose call is forgotten could be shortened when it must not be.
const MAX_OPEN_CALLS: usize = 1_024;

#[derive(Default)]
pub struct Planner {
    pub(super) gate: Gate,
    turn: u32,
    task: String,
    calls: OpenCalls<Purpose, MAX_OPEN_CALLS>,
    outputs: Vec<AgingOutput>,
    vocabulary: Vocabulary,
    /// How many outputs lie ahead of the last signed thinking block.
    sealed: usize,
    /// What edits have taken out since the latest request.
    unsent_savings: u64,
}

struct AgingOutput {
    output: ContextOutput,
    words: OutputWords,
}

impl Planner {
    pub fn new(prices: PriceList) -> Self {
        Self { gate: Gate::new(prices), ..Self::default() }
    }

    pub fn observe(&mut self, event: &Event<'_>, next: NextRequest<'_>) {
        self.gate.observe(event, next);
        if event.aside {
            return;
        }
        self.turn = event.turn;
        for word in words::given(&event.kind) {
            self.vocabulary.give(word);
        }
        for word in words::written(&event.kind) {
            if let Some(number) = self.vocabulary.write(word) {
                self.outputs[number].output.last_used = event.turn;
            }
        }
        match &event.kind {
            Kind::Reply(_) => self.unsent_savings = 0,
            Kind::Prompt { text, .. } => self.task = one_line(&text.decode(), TASK_WIDTH),
            Kind::Thinking { sealed_bytes: 1.., .. } => self.sealed = self.outputs.len(),
            Kind::ToolCall(call) => self.calls.open(&call.call_id, Purpose::of(call)),
            Kind::ToolResult(result) => {
                let purpose = self.calls.close(&result.call_id).unwrap_or_default();
                let output = ContextOutput::new(event, result, purpose);
                let words = self.vocabulary.read(self.outputs.len(), &output.text, output.purpose.is_reading);
                self.outputs.push(AgingOutput { output, words });
            }
            Kind::Replaced { target, replacement } => {
                let mut outputs = self.outputs.iter_mut().map(|aging| &mut aging.output);
                if let Some(output) = outputs.find(|output| output.handle == *target) {
                    let text = replacement.as_ref().map(|text| text.decode()).unwrap_or_default();
                    // Another's edit is not ours to undo.
                    output.purpose.is_left_alone |= noted_ids(&text).next().is_none();
                    output.shown = text.len();
                    output.shows_images = false;
                }
            }
            Kind::Compaction { .. } | Kind::Rewind => self.begin_epoch(),
            _ => {}
        }
    }

    pub fn turn(&self) -> u32 {
        self.turn
    }

    pub fn output(&self, edit: &Edit) -> &ContextOutput {
        &self.outputs[edit.number].output
    }

    /// The edits to make at `now`: all that are due, or none until together they pay.
    pub fn plan(&self, now: Option<Timestamp>) -> Vec<Edit> {
        self.admitted(self.due(if self.gate.binds_thinking() { self.sealed } else { 0 }), now)
    }

    /// As [`Self::plan`], but `select` chooses the lines. It is asked only once the local choice would pay.
    pub fn plan_with(&self, select: impl Fn(&Output<'_>) -> Option<Kept>, now: Option<Timestamp>) -> Vec<Edit> {
        let choose = |edit: Edit| {
            let output = self.output(&edit);
            let question = Output { call: &output.purpose.call, task: &self.task, text: &output.text };
            let kept = if self.is_old(output) { select(&question) } else { None };
            self.settle(edit.number, kept.map(|kept| output.edit(edit.number, kept.clone(), kept.size(&output.text))))
        };
        let mut edits = self.plan(now);
        // The selector's time may run out.
        edits.sort_by_key(|edit| Reverse(edit.saved_tokens));
        self.admitted(edits.into_iter().filter_map(choose).collect(), now)
    }

    fn admitted(&self, edits: Vec<Edit>, now: Option<Timestamp>) -> Vec<Edit> {
        let saved = edits.iter().map(|edit| edit.saved_tokens).sum();
        if saved > 0 && self.gate.admits(saved, self.unsent_savings, now) { edits } else { Vec::new() }
    }

    /// The edits of the outputs from number `first` on, whatever they cost.
    pub(super) fn due(&self, first: usize) -> Vec<Edit> {
        (first..self.outputs.len()).filter_map(|number| self.due_edit(number)).collect()
    }

    fn due_edit(&self, number: usize) -> Option<Edit> {
        let AgingOutput { output, words } = &self.outputs[number];
        if output.purpose.is_left_alone {
            return None;
        }
        let age = self.turn.saturating_sub(output.last_used).max(TEXT_AGE);
        let lines = self.is_old(output).then(|| self.vocabulary.select(number, words, age));
        self.settle(number, lines.map(|(kept, size)| output.edit(number, kept, size)))
    }

    fn is_old(&self, output: &ContextOutput) -> bool {
        output.text.len() >= SMALLEST && self.turn >= output.turn + TEXT_AGE
    }

    /// `proposed` if it takes out enough, and else what is due by the age of the images.
    fn settle(&self, number: usize, proposed: Option<Edit>) -> Option<Edit> {
        let output = &self.outputs[number].output;
        let has_old_images = output.shows_images && self.turn >= output.turn + IMAGE_AGE;
        proposed
            .filter(|edit| is_worth_an_edit(edit.size as u64, output.shown as u64))
            .or_else(|| has_old_images.then(|| output.without_images(number)))
    }

    pub(super) fn newest(&self) -> Option<(usize, &ContextOutput)> {
        self.outputs.iter().map(|aging| &aging.output).enumerate().next_back()
    }

    pub(super) fn apply(&mut self, edit: &Edit) {
        let output = &mut self.outputs[edit.number].output;
        output.shown = edit.size;
        output.shows_images = false;
        self.unsent_savings += edit.saved_tokens;
    }

    pub(super) fn begin_epoch(&mut self) {
        self.gate.begin_epoch();
        self.outputs.clear();
        self.vocabulary = Vocabulary::default();
        self.sealed = 0;
        self.unsent_savings = 0;
    }
}

#[cfg(test)]
mod tests {
    use transcript::ToolResult;

    use super::*;

    #[test]
    fn another_selector_chooses_the_lines_and_its_silence_keeps_the_text_whole() {
        let result = Kind::ToolResult(ToolResult { text: "a line\n".repeat(500).into(), ..ToolResult::default() });
        let mut planner = Planner::default();
        for (turn, kind) in [(1, result), (1 + TEXT_AGE, Kind::Prompt { text: "Go on.".into(), images: 0 })] {
            let event = Event { turn, address: Default::default(), at: None, aside: false, handle: 1, kind };
            planner.observe(&event, NextRequest { model: "", limit: 100_000, cache_life: None });
        }
        let seventh_line = |output: &Output<'_>| {
            assert_eq!(output.task, "Go on.");
            Some(Kept::from_iter([7]))
        };
        assert_eq!(planner.plan_with(seventh_line, None)[0].kept.ranges(), [[7, 7]]);
        assert!(planner.plan_with(|_| None, None).is_empty());
    }
}
