//! Lines of code that show the names in play as they are defined and used.

use std::collections::{BinaryHeap, HashMap, HashSet};

use transcript::Branch;

use super::mentions::{Mentions, Occasion};
use super::ranking::{Ranking, shortest_name};
use super::scan::{is_definition, names};
use crate::journal::Note;
use crate::mask::Masker;
use crate::page::Voice;
use crate::text::{self, defuse};

/// The names down to about this rank would be listed anyway, so none is worth more to a line than that one.
const LAST_LISTED: usize = 400;
/// A signature tells a reader more than a use does.
const DEFINITION_BONUS: f32 = 1.3;
const MAX_FILES: usize = 6;

struct CodeLine<'m> {
    file: &'m str,
    text: &'m str,
    names: Vec<&'m str>,
}

pub(crate) struct CodeLines<'m> {
    /// In the order in which they were last seen.
    lines: Vec<CodeLine<'m>>,
    /// The most important first.
    files: Vec<&'m str>,
    worth: HashMap<&'m str, f32>,
}

impl<'m> CodeLines<'m> {
    pub(crate) fn new(mentions: &'m Mentions, branch: &Branch, ranking: &Ranking<'m>, masker: &Masker) -> Self {
        let cap = ranking.0.get(LAST_LISTED).or(ranking.0.last()).map_or(0.0, |ranked| ranked.worth);
        let worth = ranking.0.iter().map(|ranked| (ranked.name, ranked.worth.min(cap) * ranked.name.len() as f32));
        let files = main_files(ranking);

        let mut notes: Vec<_> = mentions.on(branch).collect();
        notes.sort_by_key(|note| note.at.turn);
        let (mut lines, mut seen) = (Vec::new(), HashSet::new());
        for Note { what, .. } in notes.into_iter().rev() {
            let Some(file) = what.file.as_deref().filter(|file| files.contains(file)) else { continue };
            for text in what.found().code.lines().rev() {
                // A line that was last seen on its way out is in the file no more.
                if seen.insert((file, text)) && what.occasion != Occasion::Replaced && !masker.hides(text) {
                    lines.push(CodeLine { file, text, names: names(text).collect() });
                }
            }
        }
        lines.reverse();
        Self { lines, files, worth: worth.collect() }
    }

    /// The lines that add most to the names on `page`, under their files, in at most `max_bytes`.
    pub(crate) fn write(&self, page: &str, max_bytes: usize) -> String {
        let mut shown: HashSet<&str> = names(page).collect();
        let offer = |index: usize, shown: &HashSet<&str>| (self.gain(&self.lines[index], shown).to_bits(), index);
        let mut offers: BinaryHeap<_> = (0..self.lines.len()).map(|index| offer(index, &shown)).collect();
        let (mut chosen, mut written) = (Vec::new(), String::new());
        while let Some(best @ (gain, index)) = offers.pop()
            && gain > 0
        {
            // Gains only fall as lines are taken, so one that still holds is the best.
            let now = offer(index, &shown);
            if now != best {
                offers.push(now);
                continue;
            }
            chosen.insert(chosen.partition_point(|&other| other < index), index);
            let longer = self.under_files(&chosen);
            if longer.len() > max_bytes {
                break;
            }
            shown.extend(&self.lines[index].names);
            written = longer;
        }
        written
    }

    /// For each byte. Never negative, so its bits sort as it does.
    fn gain(&self, line: &CodeLine<'_>, shown: &HashSet<&str>) -> f32 {
        let is_new = |(index, name): &(usize, &&str)| !shown.contains(**name) && !line.names[..*index].contains(name);
        let new = line.names.iter().enumerate().filter(is_new).filter_map(|(_, name)| self.worth.get(name));
        let bonus = if is_definition(line.text) { DEFINITION_BONUS } else { 1.0 };
        new.fold(0.0, |sum, worth| sum + worth) * bonus / (line.text.len() + 3) as f32
    }

    fn under_files(&self, chosen: &[usize]) -> String {
        let mut text = String::new();
        for file in &self.files {
            let lines = chosen.iter().map(|&index| &self.lines[index]).filter(|line| line.file == *file);
            let quoted: String = lines
                .map(|line| format!("{} {}\n", Voice::Tool.mark(), text::line(line.text, line.text.len())))
                .collect();
            if !quoted.is_empty() {
                text += &format!("In {}:\n{quoted}", shortest_name(file, &self.files));
            }
        }
        defuse(&text)
    }
}

fn main_files<'m>(ranking: &Ranking<'m>) -> Vec<&'m str> {
    let mut files: Vec<(&str, usize)> = Vec::new();
    for home in ranking.0.iter().take(LAST_LISTED).filter_map(|ranked| ranked.home) {
        match files.iter_mut().find(|(file, _)| *file == home) {
            Some((_, count)) => *count += 1,
            None => files.push((home, 1)),
        }
    }
    files.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    files.into_iter().take(MAX_FILES).map(|(file, _)| file).collect()
}
