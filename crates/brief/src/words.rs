//! What the agent said: its findings and decisions, and not its "Let me check:".

use serde::{Deserialize, Serialize};
use transcript::{Branch, is_small_talk};

use crate::journal::{Journal, Moment, Note};
use crate::mask::Masker;
use crate::page::{Block, Grades, Voice, Worth, grade};
use crate::text::{GAP, clean, line, sentences};

const MAX_KEPT: usize = 48;
const MAX_REMARKS: usize = 3;
const MAX_SHOWN: usize = 8;
const LONGEST: usize = 4_000;
/// Shorter words are a remark, and are shown only if they are among the last.
const SUBSTANTIAL: usize = 160;

const SCRAP: usize = 40;
const BARE_ANSWER: usize = 40;
const SHORT_ANSWER: usize = 300;
const QUESTION: usize = 400;
/// Words weigh by their length up to this many bytes, and half as much after this many turns.
const FULL_WEIGHT: usize = 1_200;
const HALF_AGE: usize = 25;

#[derive(Serialize, Deserialize)]
enum Line {
    Said(String),
    /// The user spoke.
    Answered(Answer),
}

#[derive(Serialize, Deserialize)]
enum Answer {
    /// Such as "yes", which the brief has nowhere else.
    SmallTalk(String),
    /// Such as "the second", which makes sense only after the words that it answers.
    Bare,
    /// May refer to them, if they have asked something.
    Short,
    Long,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Words(Journal<Line>);

fn is_announcement(text: &str) -> bool {
    let opens = ["Let me", "Now let", "Now I", "I'll", "Next"].iter().any(|opening| text.starts_with(opening));
    text.len() < 20 || text.len() < SUBSTANTIAL && text.ends_with(':') || text.len() < SUBSTANTIAL / 2 && opens
}

impl Words {
    pub(crate) fn add(&mut self, at: Moment, text: &str) {
        let text = match text.len().checked_sub(QUESTION).filter(|_| text.len() > LONGEST) {
            Some(tail) => {
                let (head, tail) = (text.floor_char_boundary(LONGEST - QUESTION), text.floor_char_boundary(tail));
                clean(&format!("{}{GAP}\n{}", &text[..head], text[tail..].split_once(' ').unwrap_or_default().1))
            }
            None => clean(text),
        };
        if is_announcement(&text) {
            return;
        }
        // Remarks between calls would push the findings out.
        let is_remark = |note: &&Note<Line>| matches!(&note.what, Line::Said(said) if said.len() < SUBSTANTIAL);
        if at.turn > 0 && self.0.0.iter().rev().take_while(is_remark).count() == MAX_REMARKS {
            self.0.0.remove(self.0.0.len() - MAX_REMARKS);
        }
        self.0.add(at, Line::Said(text));
        self.0.keep_latest(MAX_KEPT);
    }

    /// Some agents log their summary as a reply first. The model has that anyway.
    pub(crate) fn forget_if_in(&mut self, summary: &str) {
        let summary = clean(summary);
        let is_summary = |text: &str| summary.contains(text.split(GAP).next().unwrap_or_default().trim());
        self.0.0.pop_back_if(|last| matches!(&last.what, Line::Said(text) if is_summary(text)));
    }

    pub(crate) fn note_prompt(&mut self, at: Moment, prompt: &str) {
        let answer = match prompt.len() {
            ..=BARE_ANSWER if is_small_talk(prompt) => Answer::SmallTalk(line(prompt, BARE_ANSWER)),
            ..=BARE_ANSWER => Answer::Bare,
            bytes if bytes <= SHORT_ANSWER => Answer::Short,
            _ => Answer::Long,
        };
        self.0.add(at, Line::Answered(answer));
        self.0.keep_latest(MAX_KEPT);
    }

    /// Oldest first: the last words, the weightiest before them, and those that the user's last prompt answers.
    pub(crate) fn blocks(&self, branch: &Branch, masker: &Masker, turn: u32) -> Vec<Block> {
        let said = self.latest_first(branch);
        let weight = |said: &Said<'_>| said.text.len().min(FULL_WEIGHT) * HALF_AGE / (HALF_AGE + said.age(turn));
        let weightiest = (1..said.len()).rev().max_by_key(|&index| weight(&said[index]));
        let block = |(index, said): (usize, &Said<'_>)| {
            let grades: &[_] = match index {
                0 => &[(600, Worth::State), (1_200, Worth::Useful), (usize::MAX, Worth::Filler)],
                1 if said.text.len() < SUBSTANTIAL => &[(SUBSTANTIAL, Worth::Filler)],
                _ if said.text.len() < SUBSTANTIAL => &[],
                _ if Some(index) == weightiest => {
                    &[(350, Worth::Context), (700, Worth::Useful), (2_000, Worth::Filler)]
                }
                1..MAX_SHOWN => &[(800, Worth::Filler)],
                _ => &[],
            };
            said.block(grades, masker)
        };
        said.iter().enumerate().map(block).rev().collect()
    }

    fn latest_first<'w>(&'w self, branch: &Branch) -> Vec<Said<'w>> {
        let (mut said, mut prompts, mut answer) = (Vec::new(), 0, None);
        for Note { at, what } in self.0.on(branch).rev() {
            match what {
                Line::Answered(given) => {
                    prompts += 1;
                    answer = Some(given).filter(|_| prompts == 1);
                }
                Line::Said(text) => said.push(Said { text, turn: at.turn, answer: answer.take() }),
            }
        }
        said
    }
}

struct Said<'w> {
    text: &'w str,
    turn: u32,
    /// The user's last prompt, if it came right after.
    answer: Option<&'w Answer>,
}

impl Said<'_> {
    fn age(&self, turn: u32) -> usize {
        turn.saturating_sub(self.turn) as usize
    }

    fn asks(&self) -> bool {
        self.text[self.text.floor_char_boundary(self.text.len().saturating_sub(2 * QUESTION))..].contains('?')
    }

    fn block(&self, grades: Grades<'_>, masker: &Masker) -> Block {
        let mut block = Block::new(Voice::Agent, without_scraps(&masker.mask(self.text)), grades);
        let when = if self.turn == 0 { "In an earlier session".to_owned() } else { format!("Turn {}", self.turn) };
        let label = match self.answer {
            Some(Answer::SmallTalk(words)) => format!("{when}, which the user answered with \"{words}\":"),
            Some(Answer::Short) if !self.asks() => return block.labelled(&format!("{when}:")),
            Some(Answer::Bare | Answer::Short) => format!("{when}, just before the latest request:"),
            Some(Answer::Long) | None => return block.labelled(&format!("{when}:")),
        };
        // A question or an offer stands at the end.
        let mut from_end = 0;
        for passage in block.passages.iter_mut().rev() {
            let as_question = grade(&[(QUESTION * 3 / 4, Worth::State), (2 * QUESTION, Worth::Useful)], from_end);
            passage.raise_to(as_question);
            from_end += passage.text.len();
        }
        block.labelled(&label)
    }
}

/// Sentences, with one such as "Got it." joined to the next, since it says nothing alone.
fn without_scraps(text: &str) -> Vec<String> {
    let mut joined: Vec<String> = Vec::new();
    for sentence in sentences(text) {
        match joined.last_mut().filter(|last| last.len() < SCRAP) {
            Some(scrap) => scrap.push_str(sentence),
            None => joined.push(sentence.to_owned()),
        }
    }
    joined
}
