//! Guesses which names the next calls will use. The numbers were fitted to real sessions; `docs/carry.md` says how.

use std::collections::{HashMap, HashSet};

use secrets::MASK;
use transcript::{Branch, paths};

use super::mentions::{Mentions, Occasion};
use super::scan::names;
use crate::journal::Note;
use crate::mask::Masker;
use crate::text::defuse;

/// A mention counts half after this many turns, and a third after twice as many.
const HALF_AGE: f32 = 2.5;
const NO_FILE: &str = "others";
/// A file needs this many names to be worth a line.
const FEWEST_IN_A_LINE: usize = 3;
const MAX_CANDIDATES: usize = 800;

fn weight(occasion: Occasion) -> f32 {
    match occasion {
        Occasion::Summary => 2.0,
        Occasion::Call | Occasion::Written | Occasion::Replaced => 1.3,
        Occasion::Reply => 0.8,
        Occasion::Prompt | Occasion::FileContent => 0.65,
        Occasion::Report => 0.5,
        Occasion::Output => 0.2,
    }
}

/// Dates, ids and versions come up often, and are seldom typed again.
fn shape(name: &str) -> f32 {
    let digits = name.bytes().filter(u8::is_ascii_digit).count();
    let is_number = digits == name.len();
    let is_code = digits > 2 || name.starts_with(|first: char| first.is_ascii_digit());
    (if is_code && !is_number { 0.5 } else { 1.0 }) * if name.contains('-') { 0.55 } else { 1.0 }
}

#[derive(Default)]
struct Tally<'m> {
    score: f32,
    /// How much of that came from each file.
    files: Vec<(&'m str, f32)>,
}

pub(super) struct Ranked<'m> {
    pub(super) name: &'m str,
    /// For each byte that it takes.
    pub(super) worth: f32,
    pub(super) home: Option<&'m str>,
}

/// The best first.
pub(crate) struct Ranking<'m>(pub(super) Vec<Ranked<'m>>);

impl<'m> Ranking<'m> {
    pub(crate) fn new(mentions: &'m Mentions, branch: &Branch, turn: u32, masker: &Masker) -> Self {
        let mut tallies = HashMap::<&str, Tally<'_>>::new();
        let mut can_be_named = HashMap::<&str, bool>::new();
        for Note { at, what } in mentions.on(branch) {
            // A file with a key in its path heads no line.
            let file = what.file.as_deref();
            let file =
                file.filter(|&file| *can_be_named.entry(file).or_insert_with(|| !masker.mask(file).contains(MASK)));
            let each = weight(what.occasion) / (1.0 + turn.saturating_sub(at.turn) as f32 / HALF_AGE);
            for (name, &count) in what.found().names.split(' ').zip(&what.found().counts) {
                let (tally, score) = (tallies.entry(name).or_default(), each * f32::from(count).powf(0.3));
                tally.score += score;
                if let Some(file) = file.filter(|file| !file.contains(name)) {
                    match tally.files.iter_mut().find(|(known, _)| *known == file) {
                        Some((_, share)) => *share += score,
                        None => tally.files.push((file, score)),
                    }
                }
            }
        }
        let rank = |(name, Tally { score, files }): (&'m str, Tally<'m>)| {
            let spread = (1.0 + files.len() as f32).powf(0.2);
            let home = files.into_iter().max_by(|one, other| one.1.total_cmp(&other.1)).map(|(file, _)| file);
            Ranked { name, worth: score * spread * shape(name) / (name.len() + 1) as f32, home }
        };
        let mut ranked: Vec<_> = tallies.into_iter().map(rank).collect();
        ranked.sort_by(|one, other| other.worth.total_cmp(&one.worth).then(one.name.cmp(other.name)));
        Self(ranked.into_iter().take(MAX_CANDIDATES).filter(|ranked| !masker.hides(ranked.name)).collect())
    }

    /// A line for each file, with the best names that `page` lacks, in at most `max_bytes`.
    pub(crate) fn write(&self, page: &str, max_bytes: usize) -> String {
        let shown: HashSet<&str> = names(page).collect();
        let wanted: Vec<_> = self.0.iter().filter(|ranked| !shown.contains(ranked.name)).collect();
        // The lines grow with the count, near enough for a search by halves.
        let counts: Vec<usize> = (1..=wanted.len()).collect();
        let fitting = counts.partition_point(|&count| lines(&wanted[..count]).len() <= max_bytes);
        Some(lines(&wanted[..fitting])).filter(|lines| lines.len() <= max_bytes).unwrap_or_default()
    }
}

fn lines(chosen: &[&Ranked<'_>]) -> String {
    let mut groups: Vec<(Option<&str>, Vec<&str>)> = Vec::new();
    for &&Ranked { name, home, .. } in chosen {
        match groups.iter_mut().find(|(file, _)| *file == home) {
            Some((_, names)) => names.push(name),
            None => groups.push((home, vec![name])),
        }
    }
    let loose = groups.extract_if(.., |(file, names)| file.is_none() || names.len() < FEWEST_IN_A_LINE);
    let mut loose: Vec<&str> = loose.flat_map(|(_, names)| names).collect();
    let files: Vec<&str> = groups.iter().filter_map(|(file, _)| *file).collect();
    loose.retain(|name| !files.iter().any(|file| paths::name(file) == *name));

    let line = |(head, mut names): (&str, Vec<&str>)| {
        names.sort_unstable();
        format!("- {}: {}\n", defuse(head), names.join(" "))
    };
    let named = groups.into_iter().zip(&files).map(|((_, names), file)| (shortest_name(file, &files), names));
    named.chain((!loose.is_empty()).then_some((NO_FILE, loose))).map(line).collect()
}

/// The file's own name, unless another has it too.
pub(super) fn shortest_name<'f>(file: &'f str, all: &[&str]) -> &'f str {
    let name = paths::name(file);
    if all.iter().filter(|other| paths::name(other) == name).count() == 1 { name } else { file }
}
