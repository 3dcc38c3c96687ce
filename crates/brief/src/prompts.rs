//! What the user typed: all of it is kept within a bound, and rules are the last to go.

use std::collections::HashSet;

use secrets::{InDoubt, MASK};
use serde::{Deserialize, Serialize};
use transcript::{Branch, is_small_talk};

use crate::journal::{Journal, Moment, Note};
use crate::mask::Masker;
use crate::page::{Block, Voice, Worth, grade};
use crate::rules::{self, Rule};
use crate::text::{GAP, clean, is_prose, sentences};

/// A prompt up to this size is kept whole or not at all.
const SHORT: usize = 400;
const MAX_STORED: usize = 128 << 10;
const LONGEST_STORED: usize = 12 << 10;
/// Of a larger paste, only the two ends are looked at.
const LONGEST_READ: usize = 256 << 10;
// How many bytes come before the names: of bans, of standing orders, of wishes, and of other short prompts.
const RULES_OF_ALL: [usize; 3] = [4_500, 1_500, 1_000];
const SHORT_OF_ALL: usize = 2_200;
/// People paste first and ask last.
const ENDING: usize = 200;

pub(crate) struct Prompt {
    pub(crate) text: String,
    /// From an earlier brief: the line that says where to read all of it.
    pub(crate) whole: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    text: String,
    whole: Option<String>,
    rule: Option<Rule>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Prompts {
    journal: Journal<Stored>,
    bytes: usize,
}

impl Prompts {
    pub(crate) fn add(&mut self, at: Moment, Prompt { text, whole }: Prompt) {
        let mut text = clean(&both_ends(&text, LONGEST_READ));
        if text.len() > LONGEST_STORED {
            text = shrink(&text, LONGEST_STORED / 2);
        }
        if !text.is_empty() && !is_small_talk(&text) {
            self.bytes += text.len();
            let rule = rules::strongest(&text);
            self.journal.add(at, Stored { text, whole, rule });
        }
        if self.bytes > MAX_STORED {
            self.make_room();
        }
    }

    /// Frees a quarter of the room: long prompts lose their middle, then the oldest go, and rules after all others.
    fn make_room(&mut self) {
        let (notes, bytes, target) = (&mut self.journal.0, &mut self.bytes, MAX_STORED / 4 * 3);
        for Note { what: Stored { text, .. }, .. } in notes.iter_mut() {
            if *bytes > target && text.len() > 5 * SHORT {
                let shrunk = shrink(text, SHORT);
                *bytes = *bytes + shrunk.len() - text.len();
                *text = shrunk;
            }
        }
        for kind in [None, Some(Rule::Wish), Some(Rule::Standing), Some(Rule::Ban)] {
            let mut is_first = true;
            notes.retain(|Note { what: Stored { text, rule, .. }, .. }| {
                let stays = std::mem::take(&mut is_first) || *bytes <= target || *rule != kind;
                *bytes -= if stays { 0 } else { text.len() };
                stays
            });
        }
    }

    /// Whether `quoted`, from a brief, is a prompt that is here already.
    pub(crate) fn holds(&self, quoted: &str, branch: &Branch) -> bool {
        let parts = || quoted.split(['\n', '‹']).flat_map(|line| line.split(GAP)).flat_map(|part| part.split(MASK));
        self.journal.on(branch).any(|known| parts().all(|part| known.what.text.contains(part.trim())))
    }

    pub(crate) fn texts<'p>(&'p self, branch: &'p Branch) -> impl Iterator<Item = &'p str> {
        self.journal.on(branch).map(|note| note.what.text.as_str())
    }

    /// Oldest first, so the last is the latest request. `whole_at` says where to read a turn.
    pub(crate) fn blocks(&self, branch: &Branch, masker: &Masker, whole_at: impl Fn(u32) -> String) -> Vec<Block> {
        let mut seen = HashSet::new();
        let newest_first: Vec<_> = self.journal.on(branch).rev().filter(|note| seen.insert(&note.what.text)).collect();
        let (mut blocks, mut shares) = (Vec::new(), Shares::default());
        for (age, Note { at, what }) in newest_first.iter().enumerate() {
            let (is_latest, is_first) = (age == 0, age + 1 == newest_first.len());
            if !is_first && shares.is_hopeless(what.rule) {
                continue;
            }
            let text = masker.mask(&what.text);
            let mut block = shares.offer(&text, what.rule, is_latest, is_first);
            block.if_cut = what.whole.clone().or_else(|| (at.turn > 0).then(|| whole_at(at.turn)));
            block.is_excerpt = text.contains(GAP);
            blocks.push(block);
        }
        blocks.reverse();
        blocks
    }
}

/// How much the newer prompts have claimed of the room that comes before the names.
#[derive(Default)]
struct Shares {
    rules: [usize; 3],
    short: usize,
}

impl Shares {
    /// Whether so much comes before such a prompt that it could never fit.
    fn is_hopeless(&self, rule: Option<Rule>) -> bool {
        rule.map_or(self.short, |rule| self.rules[rule as usize]) > 2 * crate::MAX_BYTES
    }

    fn offer(&mut self, text: &str, rule: Option<Rule>, is_latest: bool, is_first: bool) -> Block {
        if text.len() > SHORT {
            return self.offer_long(text, is_latest, is_first);
        }
        let as_rule = rule.and_then(|rule| self.for_rule(rule, text, is_first));
        let worth = match as_rule {
            _ if is_latest => Worth::Task,
            Some(worth) => worth,
            None if is_first => Worth::State,
            None => self.for_short(text),
        };
        Block::new(Voice::User, [text.to_owned()], &[(usize::MAX, worth)])
    }

    fn offer_long(&mut self, text: &str, is_latest: bool, is_first: bool) -> Block {
        let grades: &[_] = match (is_latest, is_first) {
            (true, _) => {
                &[(100, Worth::Task), (900, Worth::State), (2_000, Worth::Useful), (usize::MAX, Worth::Filler)]
            }
            (_, true) => &[(300, Worth::State), (900, Worth::Useful), (usize::MAX, Worth::Filler)],
            _ => &[(150, self.for_short(&text[..text.floor_char_boundary(250)])), (usize::MAX, Worth::Filler)],
        };
        let (mut block, mut start) = (Block::quote(Voice::User, text, grades), 0);
        for (passage, rule) in block.passages.iter_mut().zip(rules::in_text(text)) {
            let end = start + passage.text.len();
            if start + ENDING > text.len() || end == text.len() {
                passage.raise_to(grade(grades, 0).max(Some(Worth::State)));
            }
            // Output that was pasted for an earlier request has been dealt with.
            if !is_latest && !is_first && !is_prose(&passage.text) {
                passage.worth = Some(Worth::Filler);
            }
            passage.raise_to(rule.and_then(|rule| self.for_rule(rule, &passage.text, is_first)));
            start = end;
        }
        block
    }

    /// `None` once newer rules of its kind have taken their share. Those of the first prompt always count.
    fn for_rule(&mut self, rule: Rule, text: &str, is_first: bool) -> Option<Worth> {
        let used = &mut self.rules[rule as usize];
        *used += text.len();
        let worth = if rule == Rule::Wish { Worth::State } else { Worth::Rule };
        (is_first || *used <= RULES_OF_ALL[rule as usize]).then_some(worth)
    }

    fn for_short(&mut self, text: &str) -> Worth {
        self.short += text.len();
        if self.short <= SHORT_OF_ALL { Worth::Context } else { Worth::Useful }
    }
}

fn both_ends(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.to_owned();
    }
    let (head, tail) = (text.floor_char_boundary(bytes / 2), text.floor_char_boundary(text.len() - bytes / 2));
    format!("{}\n{GAP}\n{}", &text[..head], &text[tail..])
}

/// The `opening` of `text`, its rules and its ending. It is masked first, since a cut could part a key from its label.
fn shrink(text: &str, opening: usize) -> String {
    let text = clean(&secrets::mask(text, InDoubt::Keep));
    let (mut shrunk, mut start) = (String::new(), 0);
    for (sentence, rule) in sentences(&text).zip(rules::in_text(&text)) {
        if start < opening || rule.is_some() || start + sentence.len() + ENDING > text.len() {
            shrunk += sentence;
        } else if !shrunk.trim_end().ends_with(GAP) {
            shrunk.extend([GAP, "\n"]);
        }
        start += sentence.len();
    }
    shrunk
}
