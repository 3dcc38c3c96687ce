//! What the agent said: its findings and decisions, and not its "Let me check:".

use serde::{Deserialize, Serialize};
use transcript::Branch;

use crate::journal::{Journal, Moment, Note};
use crate::mask::Masker;
use crate::page::{Block, Voice, Worth};
use crate::text::{GAP, clean, line};

const MAX_KEPT: usize = 24;
const MAX_SHOWN: usize = 4;
const LONGEST: usize = 4_000;
/// Shorter words are shown only if they are the last.
const SUBSTANTIAL: usize = 160;
/// A prompt this short, such as "the second", makes sense only after the words that it answers.
const SHORT_ANSWER: usize = 120;
const QUESTION: usize = 450;

#[derive(Serialize, Deserialize)]
enum Line {
    Said(String),
    /// The user spoke, with these words if they were few.
    Answered(Option<String>),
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
        let is_remark = |note: &mut Note<Line>| matches!(&note.what, Line::Said(last) if last.len() < SUBSTANTIAL);
        self.0.0.pop_back_if(is_remark);
        self.0.add(at, Line::Said(text));
        self.0.keep_latest(MAX_KEPT);
    }

    pub(crate) fn note_prompt(&mut self, at: Moment, prompt: &str) {
        self.0.add(at, Line::Answered((prompt.len() <= SHORT_ANSWER).then(|| line(prompt, SHORT_ANSWER))));
        self.0.keep_latest(MAX_KEPT);
    }

    /// Oldest first.
    pub(crate) fn blocks(&self, branch: &Branch, masker: &Masker) -> Vec<Block> {
        let (mut blocks, mut prompts, mut answer) = (Vec::new(), 0, None);
        for Note { at, what } in self.0.on(branch).rev() {
            match what {
                Line::Answered(words) => {
                    prompts += 1;
                    answer = words.as_deref().filter(|_| prompts == 1);
                }
                Line::Said(text) => {
                    let answer = answer.take();
                    if answer.is_some() || blocks.is_empty() || text.len() >= SUBSTANTIAL && blocks.len() < MAX_SHOWN {
                        let answer = answer.map(|words| masker.mask(words));
                        blocks.push(block(&masker.mask(text), at.turn, blocks.len(), answer.as_deref()));
                    }
                }
            }
        }
        blocks.reverse();
        blocks
    }
}

/// `newer` counts the words that are shown after these.
fn block(text: &str, turn: u32, newer: usize, answer: Option<&str>) -> Block {
    let grades: &[_] = match newer {
        0 => &[(600, Worth::State), (1_400, Worth::Useful), (usize::MAX, Worth::Filler)],
        1 => &[(300, Worth::Context), (700, Worth::Useful), (2_000, Worth::Filler)],
        _ => &[(800, Worth::Filler)],
    };
    let mut block = Block::quote(Voice::Agent, text, grades);
    let when = if turn == 0 { "In an earlier session".to_owned() } else { format!("Turn {turn}") };
    let Some(answer) = answer else { return block.labelled(&format!("{when}:")) };

    let mut from_end = 0;
    for passage in block.passages.iter_mut().rev() {
        if from_end + passage.text.len() > QUESTION && from_end > 0 {
            break;
        }
        from_end += passage.text.len();
        passage.worth = Some(Worth::State);
    }
    block.labelled(&format!("{when}, which the user answered with \"{answer}\":"))
}
