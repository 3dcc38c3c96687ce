//! The short form of an output: its kept lines as they were, a mark for each gap, and the note.

use std::collections::BTreeMap;

use crate::Kept;

/// About the bytes that the note adds.
pub const NOTE_SIZE: usize = 120;
/// About the bytes that the mark of a gap adds.
pub const GAP_SIZE: usize = 12;

const NOTE_START: &str = "[Shortened to ";
const RECALL: &str = "agentgem recall ";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Excerpt {
    /// By number, without their line breaks.
    pub(crate) lines: BTreeMap<usize, String>,
    pub(crate) total_lines: usize,
}

impl Excerpt {
    pub fn of(text: &str, kept: &Kept) -> Self {
        let bare = |(number, line): (usize, &str)| (number, line.strip_suffix('\n').unwrap_or(line).to_owned());
        Self { lines: kept.lines(text).map(bare).collect(), total_lines: text.split_inclusive('\n').count() }
    }

    pub fn kept(&self) -> Kept {
        self.lines.keys().copied().collect()
    }

    /// Ends with the note, which has no line break after it.
    pub fn render(&self, id: &str) -> String {
        let (mut text, mut next) = (String::new(), 1);
        for (&number, line) in &self.lines {
            text.extend([&gap(next, number - 1), line, "\n"]);
            next = number + 1;
        }
        let (shown, total) = (self.lines.len(), self.total_lines);
        let gap = gap(next, total);
        format!(
            "{text}{gap}{NOTE_START}{shown} of {total} lines. For the rest: {RECALL}{id} [--lines A-B] [--grep PATTERN]]"
        )
    }
}

fn gap(first: usize, last: usize) -> String {
    if first <= last { format!("[…{first}-{last}]\n") } else { String::new() }
}

/// The ids in the notes that `text` holds.
pub fn noted_ids(text: &str) -> impl Iterator<Item = &str> {
    memchr::memmem::find_iter(text.as_bytes(), NOTE_START)
        .filter_map(|start| text[start..].lines().next()?.split_once(RECALL)?.1.split(' ').next())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_gap_is_marked_and_the_note_names_the_id() {
        let short = Excerpt::of("a\nb\r\nc\nd\ne\nf\n", &[5, 2, 2].into_iter().collect()).render("0123456789ab");
        let (body, note) = short.rsplit_once('\n').unwrap();
        assert_eq!(body, "[…1-1]\nb\r\n[…3-4]\ne\n[…6-6]");
        assert!(note.len() <= NOTE_SIZE);
        assert_eq!(noted_ids(&short).collect::<Vec<_>>(), ["0123456789ab"]);
    }
}
