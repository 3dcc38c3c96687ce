//! What the user typed: all of it is kept within a bound, and rules are the last to go.

use std::collections::HashSet;

use secrets::{InDoubt, MASK};
use serde::{Deserialize, Serialize};
use transcript::{Branch, is_small_talk};

use crate::journal::{Journal, Moment, Note};
use crate::mask::Masker;
use crate::page::{Block, Voice, Worth, grade};
use crate::rules::{is_ban, is_rule};
use crate::text::{GAP, clean, is_prose, sentences};

/// A prompt up to this size is kept whole or not at all.
const SHORT: usize = 400;
const MAX_STORED: usize = 128 << 10;
const LONGEST_STORED: usize = 12 << 10;
/// Of a larger paste, only the two ends are looked at.
const LONGEST_READ: usize = 256 << 10;
/// A pasted plan is full of "must", and may not crowd out what was typed.
const RULES_OF_ONE: usize = 600;
const RULES_OF_ALL: usize = 5_000;
const SHORT_OF_ALL: usize = 2_600;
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
    has_rule: bool,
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
            let has_rule = sentences(&text).any(is_rule);
            self.journal.add(at, Stored { text, whole, has_rule });
        }
        if self.bytes > MAX_STORED {
            self.make_room();
        }
    }

    /// Frees a quarter of the room: long prompts lose their middle, then the oldest go, and rules after all others.
    fn make_room(&mut self) {
        let (notes, bytes, target) = (&mut self.journal.0, &mut self.bytes, MAX_STORED / 4 * 3);
        for Note { what: Stored { text, .. }, .. } in notes.iter_mut() {
            if *bytes > target && text.len() > 2 * (SHORT + RULES_OF_ONE) {
                let shrunk = shrink(text, SHORT);
                *bytes = *bytes + shrunk.len() - text.len();
                *text = shrunk;
            }
        }
        for spares_rules in [true, false] {
            let mut is_first = true;
            notes.retain(|Note { what: Stored { text, has_rule, .. }, .. }| {
                let stays = std::mem::take(&mut is_first) || *bytes <= target || spares_rules && *has_rule;
                *bytes -= if stays { 0 } else { text.len() };
                stays
            });
        }
    }

    /// Whether `quoted`, from a brief, is a prompt that is here already.
    pub(crate) fn holds(&self, quoted: &str, branch: &Branch) -> bool {
        let parts = || quoted.lines().flat_map(|line| line.split(GAP)).flat_map(|part| part.split(MASK));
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
            if !is_first && shares.is_hopeless(what.has_rule) {
                continue;
            }
            let text = masker.mask(&what.text);
            let mut block = shares.offer(&text, what.has_rule, is_latest, is_first);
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
    rules: usize,
    short: usize,
}

impl Shares {
    /// Whether so much comes before such a prompt that it could never fit.
    fn is_hopeless(&self, has_rule: bool) -> bool {
        (if has_rule { self.rules } else { self.short }) > 2 * crate::MAX_BYTES
    }

    fn offer(&mut self, text: &str, has_rule: bool, is_latest: bool, is_first: bool) -> Block {
        if text.len() <= SHORT {
            let worth = match () {
                () if is_latest => Worth::Task,
                () if has_rule => self.for_rule(text, is_first),
                () if is_first => Worth::State,
                () => self.for_short(text),
            };
            return Block::new(Voice::User, [text.to_owned()], &[(usize::MAX, worth)]);
        }
        let grades: &[_] = match (is_latest, is_first) {
            (true, _) => {
                &[(100, Worth::Task), (900, Worth::State), (2_000, Worth::Useful), (usize::MAX, Worth::Filler)]
            }
            (_, true) => &[(300, Worth::State), (900, Worth::Useful), (usize::MAX, Worth::Filler)],
            _ => &[(150, self.for_short(&text[..text.floor_char_boundary(250)])), (usize::MAX, Worth::Filler)],
        };
        let mut block = Block::quote(Voice::User, text, grades);
        let (rules, mut end) = (rules_in(text), 0);
        for (index, passage) in block.passages.iter_mut().enumerate() {
            end += passage.text.len();
            let as_rule = rules.contains(&index).then(|| self.for_rule(&passage.text, is_first));
            let as_ending = (end + ENDING > text.len() + passage.text.len() || end == text.len())
                .then(|| grade(grades, 0).max(Some(Worth::State)));
            passage.worth = passage.worth.into_iter().chain(as_ending.flatten()).min();
            // Output that was pasted for an earlier request has been dealt with.
            if !is_latest && !is_first && !is_prose(&passage.text) {
                passage.worth = None;
            }
            passage.worth = passage.worth.into_iter().chain(as_rule).min();
        }
        block
    }

    fn for_rule(&mut self, text: &str, is_first: bool) -> Worth {
        self.rules += text.len();
        if is_first || self.rules <= RULES_OF_ALL { Worth::Rule } else { Worth::Context }
    }

    fn for_short(&mut self, text: &str) -> Worth {
        self.short += text.len();
        if self.short + self.rules / 2 <= SHORT_OF_ALL { Worth::Context } else { Worth::Useful }
    }
}

/// Which sentences of a long text to keep as its rules: the firmest first, and none in fenced code.
fn rules_in(text: &str) -> HashSet<usize> {
    let mut is_fenced = false;
    let mut rules: Vec<(usize, &str)> = sentences(text)
        .enumerate()
        .filter(|(_, sentence)| {
            is_fenced ^= sentence.trim_start().starts_with("```");
            !is_fenced && is_rule(sentence)
        })
        .collect();
    rules.sort_by_cached_key(|(_, sentence)| !is_ban(sentence));
    let (mut bytes, mut seen) = (0, HashSet::new());
    let fitting = rules.into_iter().filter(|(_, sentence)| seen.insert(sentence.trim())).take_while(|(_, sentence)| {
        bytes += sentence.len();
        bytes - sentence.len() < RULES_OF_ONE
    });
    fitting.map(|(index, _)| index).collect()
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
    let (rules, mut shrunk, mut start) = (rules_in(&text), String::new(), 0);
    for (index, sentence) in sentences(&text).enumerate() {
        if start < opening || rules.contains(&index) || start + sentence.len() + ENDING > text.len() {
            shrunk += sentence;
        } else if !shrunk.trim_end().ends_with(GAP) {
            shrunk.extend([GAP, "\n"]);
        }
        start += sentence.len();
    }
    shrunk
}
