//! The form of a brief, and the choice of what fits in it.
//!
//! Everything on offer is a passage with a worth. Passages are kept by worth for as long as there is room.

use std::collections::HashSet;

use crate::text::{GAP, defuse, defuse_closing, sentences};

/// The first is dropped last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Worth {
    Task,
    Rule,
    State,
    Context,
    /// From here on, the names come first.
    Useful,
    Filler,
}

/// How much of a text has which worth: each up to so many bytes from its start. What lies beyond is not offered.
pub(crate) type Grades<'a> = &'a [(usize, Worth)];

pub(crate) fn grade(grades: Grades<'_>, offset: usize) -> Option<Worth> {
    grades.iter().find(|(end, _)| offset < *end).map(|(_, worth)| *worth)
}

/// Whose words a line has. Each line begins with its voice's mark, so none can pose as another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Voice {
    User,
    Agent,
    Tool,
    List,
}

impl Voice {
    pub(crate) const fn mark(self) -> char {
        match self {
            Self::User => '>',
            Self::Agent => '~',
            Self::Tool => '|',
            Self::List => '-',
        }
    }
}

pub(crate) struct Passage {
    pub(crate) text: String,
    pub(crate) worth: Option<Worth>,
    is_kept: bool,
}

impl Passage {
    pub(crate) fn raise_to(&mut self, worth: Option<Worth>) {
        self.worth = self.worth.into_iter().chain(worth).min();
    }
}

/// One quote, or one list.
pub(crate) struct Block {
    /// A line above it.
    label: Option<String>,
    voice: Voice,
    pub(crate) passages: Vec<Passage>,
    /// A line below it, if not all of it is there.
    pub(crate) if_cut: Option<String>,
    /// Whether the passages together are less than all of it.
    pub(crate) is_excerpt: bool,
    counts_the_rest: bool,
}

impl Block {
    pub(crate) fn new(voice: Voice, texts: impl IntoIterator<Item = String>, grades: Grades<'_>) -> Self {
        let mut offset = 0;
        let passage = |text: String| {
            let worth = grade(grades, offset);
            offset += text.len();
            Passage {
                text: if voice == Voice::User { defuse_closing(&text) } else { defuse(&text) },
                worth,
                is_kept: false,
            }
        };
        Self {
            label: None,
            voice,
            passages: texts.into_iter().map(passage).collect(),
            if_cut: None,
            is_excerpt: false,
            counts_the_rest: voice == Voice::List,
        }
    }

    pub(crate) fn quote(voice: Voice, text: &str, grades: Grades<'_>) -> Self {
        Self::new(voice, sentences(text).map(str::to_owned), grades)
    }

    pub(crate) fn list(items: impl IntoIterator<Item = String>, grades: Grades<'_>) -> Self {
        Self::new(Voice::List, items.into_iter().map(|item| item + "\n"), grades)
    }

    pub(crate) fn labelled(self, label: &str) -> Self {
        Self { label: Some(defuse(label)), ..self }
    }

    /// For a list that nobody takes to be complete.
    pub(crate) fn partial(self) -> Self {
        Self { counts_the_rest: false, ..self }
    }

    fn offers(&self, worth: Worth) -> bool {
        self.passages.iter().any(|passage| passage.worth == Some(worth))
    }

    /// Keeps as many of the first passages of this `worth` as fit in `max_bytes`, and returns its size with them.
    /// Shorter ones further on might fit too, but would be scraps.
    fn keep(&mut self, worth: Worth, max_bytes: usize) -> usize {
        let counts: Vec<usize> =
            (1..=self.passages.iter().filter(|passage| passage.worth == Some(worth)).count()).collect();
        let mut size_with = |count: usize| {
            let offered = self.passages.iter_mut().filter(|passage| passage.worth == Some(worth));
            offered.enumerate().for_each(|(rank, passage)| passage.is_kept = rank < count);
            self.write().len()
        };
        // All of them can take less room than most, since that saves the mark of a gap.
        let fits_whole = size_with(counts.len()) <= max_bytes;
        let count =
            if fits_whole { counts.len() } else { counts.partition_point(|&count| size_with(count) <= max_bytes) };
        size_with(count)
    }

    /// Empty if nothing of it is kept.
    fn write(&self) -> String {
        let left_out = self.passages.iter().filter(|passage| !passage.is_kept).count();
        if left_out == self.passages.len() {
            return String::new();
        }
        let mut body = String::new();
        for run in self.passages.chunk_by(|one, next| one.is_kept == next.is_kept) {
            if run[0].is_kept {
                body.extend(run.iter().map(|passage| passage.text.as_str()));
            } else if self.voice != Voice::List {
                let after = if run[run.len() - 1].text.ends_with('\n') { "\n" } else { " " };
                body.extend([GAP, after]);
            }
        }
        let quoted = body.lines().map(|line| format!("{} {}", self.voice.mark(), line.trim_end()));
        let more = self.counts_the_rest.then(|| format!("({left_out} more)"));
        let below = more.or_else(|| self.if_cut.clone()).filter(|_| left_out > 0 || self.is_excerpt);
        self.label.clone().into_iter().chain(quoted).chain(below).map(|line| line + "\n").collect()
    }
}

pub(crate) struct Section {
    pub(crate) heading: &'static str,
    /// Among passages of the same worth, those of later blocks are kept first.
    pub(crate) blocks: Vec<Block>,
}

impl Section {
    fn write(&self) -> String {
        let blocks: Vec<_> = self.blocks.iter().map(Block::write).filter(|block| !block.is_empty()).collect();
        if blocks.is_empty() { String::new() } else { format!("\n## {}\n{}", self.heading, blocks.join("\n")) }
    }
}

pub(crate) struct Page {
    sections: Vec<Section>,
    /// The length of what [`Self::write`] gives.
    bytes: usize,
    begun: HashSet<usize>,
}

impl Page {
    pub(crate) fn new(sections: Vec<Section>) -> Self {
        Self { sections, bytes: 0, begun: HashSet::new() }
    }

    /// Keeps the passages of this `worth` that leave the page within `max_bytes`.
    pub(crate) fn fill(&mut self, worth: Worth, max_bytes: usize) {
        for (number, section) in self.sections.iter_mut().enumerate() {
            for block in section.blocks.iter_mut().rev().filter(|block| block.offers(worth)) {
                let before = block.write().len();
                let above = match self.begun.contains(&number) {
                    true => usize::from(before == 0),
                    false => "\n## \n".len() + section.heading.len(),
                };
                let after = block.keep(worth, (max_bytes + before).saturating_sub(self.bytes + above));
                if after > 0 {
                    self.bytes = self.bytes + above + after - before;
                    self.begun.insert(number);
                }
            }
        }
    }

    pub(crate) fn write(&self) -> String {
        self.sections.iter().map(Section::write).collect()
    }
}
