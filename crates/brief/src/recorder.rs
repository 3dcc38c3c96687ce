//! Takes from each event what a brief may need.

use serde::{Deserialize, Serialize};
use transcript::{
    Action, Branch, Call, Event, Facts, Injection, Kind, Meaning, Source, Text, ToolResult, leading_brief,
};

use crate::arguments;
use crate::calls::Calls;
use crate::deed::Deed;
use crate::earlier::EarlierBrief;
use crate::journal::{Journal, Moment};
use crate::names::{Mentions, Occasion};
use crate::prompts::{Prompt, Prompts};
use crate::standing::Standing;
use crate::words::Words;

/// A rewind can undo at least this many deeds.
const UNDOABLE_DEEDS: usize = 400;
const MAX_CALLS: usize = 32;
const MAX_EARLIER_SESSIONS: usize = 3;

#[derive(Default, Serialize, Deserialize)]
pub struct Recorder {
    pub(crate) prompts: Prompts,
    pub(crate) words: Words,
    pub(crate) mentions: Mentions,
    pub(crate) last_calls: Journal<String>,
    /// Those whose briefs were merged, the latest first.
    pub(crate) earlier_sessions: Vec<String>,
    calls: Calls,
    has_edited: bool,
    /// Where the work stood before the deeds that are still kept.
    settled: Standing,
    deeds: Journal<Deed>,
}

impl Recorder {
    pub fn observe(&mut self, event: &Event<'_>, facts: &Facts) {
        let at = Moment { place: facts.lineage.place(), turn: event.address.turn.max(1) };
        match &event.kind {
            _ if event.aside => {}
            Kind::Prompt { text, .. } => {
                self.note_prompt(at, &text.decode());
                self.mention(at, Occasion::Prompt, text);
            }
            Kind::Text { text } => {
                self.words.add(at, &text.decode());
                self.mention(at, Occasion::Reply, text);
            }
            Kind::Thinking { text, .. } => self.mention(at, Occasion::Reply, text),
            Kind::ToolCall(call) => self.note_call(at, call, facts),
            Kind::NestedCall(call) => {
                self.note_call(at, call, facts);
                // It is logged once it is over.
                let silence = ToolResult { call_id: call.call_id.clone(), ..ToolResult::default() };
                if call.result.is_some() || !matches!(call.action, Action::Shell { .. }) {
                    self.note_result(at, call.result.as_deref().unwrap_or(&silence), facts);
                }
            }
            Kind::ToolResult(result) => self.note_result(at, result, facts),
            Kind::Injection(Injection { source, text, .. }) => match source {
                Source::Brief => self.merge(&text.decode(), facts),
                Source::Summary => {
                    self.words.forget_if_in(&text.decode());
                    self.mention(at, Occasion::Summary, text);
                }
                Source::Skill => self.mention(at, Occasion::Report, text),
                Source::Subagent => {
                    let ended = self.calls.note_report(&text.head(1_000), facts);
                    self.note_deeds(at, ended, facts);
                    self.mention(at, Occasion::Report, text);
                }
                _ => {}
            },
            _ => {}
        }
    }

    /// Takes in an earlier brief. Of one that this very log gave, nothing is news.
    pub fn merge(&mut self, brief: &str, facts: &Facts) {
        let (mut earlier, branch) = (EarlierBrief::read(brief), facts.lineage.branch());
        let is_first_heard = self.prompts.texts(&branch).next().is_none();
        earlier.prompts.retain(|prompt| !self.prompts.holds(&prompt.text, &branch));
        if earlier.prompts.is_empty() && !is_first_heard {
            return;
        }
        let at = Moment { place: facts.lineage.place(), turn: 0 };
        earlier.prompts.into_iter().for_each(|prompt| self.prompts.add(at, prompt));
        earlier.words.iter().for_each(|words| self.words.add(at, words));
        self.note_deeds(at, earlier.deeds, facts);
        for (file, names) in earlier.names {
            self.mentions.add(Moment { turn: facts.turns.max(1), ..at }, Occasion::Summary, file, &names.into());
        }
        earlier.sessions.retain(|id| *id != facts.id && !self.earlier_sessions.contains(id));
        self.earlier_sessions.splice(..0, earlier.sessions);
        self.earlier_sessions.truncate(MAX_EARLIER_SESSIONS);
    }

    pub(crate) fn standing(&self, branch: &Branch) -> Standing {
        let mut standing = self.settled.clone();
        self.deeds.on(branch).for_each(|note| standing.apply(note.what.clone(), note.at.turn));
        standing
    }

    fn note_prompt(&mut self, at: Moment, text: &str) {
        self.words.note_prompt(at, text);
        self.prompts.add(at, Prompt { text: text.to_owned(), whole: None });
    }

    fn note_call(&mut self, at: Moment, call: &Call<'_>, facts: &Facts) {
        let (deeds, file) = self.calls.open(call, facts);
        self.note_deeds(at, deeds, facts);
        if !matches!(call.action, Action::Plan(_) | Action::PlanItem { .. } | Action::Poll) {
            let label = arguments::label(call, facts);
            self.last_calls.0.pop_back_if(|last| last.what == label);
            self.last_calls.add(at, label);
            self.last_calls.keep_latest(MAX_CALLS);
        }
        for (occasion, text) in arguments::texts(call) {
            self.mentions.add(at, occasion, file.clone(), &text.into());
        }
    }

    fn note_result(&mut self, at: Moment, result: &ToolResult<'_>, facts: &Facts) {
        let Some((call, deeds)) = self.calls.close(result, facts) else {
            return self.mention(at, Occasion::Output, &result.text);
        };
        self.note_deeds(at, deeds, facts);
        if let Some(Meaning::UserSaid(words)) = result.meaning.as_ref().filter(|_| !call.is_foreign) {
            self.note_prompt(at, words);
        }
        // A session that has changed files is at work already, and only wants to look.
        if call.asks_for_brief()
            && !self.has_edited
            && let Some(brief) = brief_in(&result.text.decode())
        {
            return self.merge(brief, facts);
        }
        let occasion = match call.file {
            Some(_) => Occasion::FileContent,
            None if call.is_subagent() => Occasion::Report,
            None => Occasion::Output,
        };
        match result.heading_bytes {
            0 => self.mentions.add(at, occasion, call.file, &result.text),
            heading => {
                let text = result.text.head(heading + Mentions::LONGEST_TEXT);
                self.mentions.add(at, occasion, call.file, &text.get(heading..).unwrap_or_default().into());
            }
        }
    }

    fn note_deeds(&mut self, at: Moment, deeds: Vec<Deed>, facts: &Facts) {
        self.has_edited |= at.turn > 0 && deeds.iter().any(|deed| matches!(deed, Deed::Edited(_) | Deed::Wrote(_)));
        deeds.into_iter().for_each(|deed| self.deeds.add(at, deed));
        if self.deeds.0.len() >= 2 * UNDOABLE_DEEDS {
            let branch = facts.lineage.branch();
            for note in self.deeds.0.drain(..UNDOABLE_DEEDS).filter(|note| branch.contains(note.at.place)) {
                self.settled.apply(note.what, note.at.turn);
            }
        }
    }

    fn mention(&mut self, at: Moment, occasion: Occasion, text: &Text<'_>) {
        if text.size() > 0 {
            self.mentions.add(at, occasion, None, text);
        }
    }
}

/// The brief in a command's output, which may begin with the agent's heading or with a note of ours.
fn brief_in(output: &str) -> Option<&str> {
    let start = if output.starts_with('#') { 0 } else { output.find("\n#")? };
    leading_brief(&output[start..]).map(|(brief, _)| brief)
}
