//! The short form of an output: its kept parts as they were, a mark for each gap, and the note.

use std::convert::Infallible;
use std::ops::Range;

use crate::Kept;

/// About the bytes that the note adds.
pub const NOTE_SIZE: usize = 120;
/// About the bytes that the mark of a gap adds.
pub const GAP_SIZE: usize = 12;

const NOTE_START: &str = "[Shortened to ";
const RECALL: &str = "agentgem recall ";

/// A point between two bytes of an output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    /// How many bytes and whole lines lie before it.
    pub(crate) byte: u64,
    pub(crate) line: usize,
    pub(crate) is_inside_line: bool,
}

impl Place {
    /// The end of the line that starts here and has `bytes`.
    pub(crate) fn after_line(self, bytes: u64) -> Self {
        Self { byte: self.byte + bytes, line: self.line + 1, is_inside_line: false }
    }

    /// So many `bytes` further along the same line.
    pub(crate) fn along(self, bytes: u64) -> Self {
        Self { byte: self.byte + bytes, is_inside_line: true, ..self }
    }
}

/// What stays of a stretch of an output. It holds no text, so the output may be a file of any size.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Excerpt {
    stretch: Range<Place>,
    /// In order, and no two touch.
    parts: Vec<Range<Place>>,
}

/// What the marks of a short form stand for.
#[derive(Clone, Copy, Debug, Default)]
pub struct LeftOut {
    lines: usize,
    bytes: u64,
    cuts_a_line: bool,
}

impl Excerpt {
    /// From `parts` in any order. What lies before `stretch` is dropped.
    pub(crate) fn new(stretch: Range<Place>, mut parts: Vec<Range<Place>>) -> Self {
        parts.sort_by_key(|part| part.start);
        let mut joined = Vec::<Range<Place>>::new();
        for part in parts.into_iter().filter(|part| part.end > stretch.start) {
            match joined.last_mut().filter(|last| last.end >= part.start) {
                Some(last) => last.end = last.end.max(part.end),
                None => joined.push(part.start.max(stretch.start)..part.end),
            }
        }
        Self { stretch, parts: joined }
    }

    pub fn of(text: &str, kept: &Kept) -> Self {
        let (mut place, mut parts) = (Place::default(), Vec::new());
        for line in text.split_inclusive('\n') {
            let end = place.after_line(line.len() as u64);
            parts.extend(kept.contains(end.line).then_some(place..end));
            place = end;
        }
        Self::new(Place::default()..place, parts)
    }

    /// The same stretch, with the parts that `other` keeps of it.
    pub fn with_parts_of(&self, other: Self) -> Self {
        Self::new(self.stretch.clone(), other.parts)
    }

    /// The same stretch with nothing left out.
    pub fn whole(&self) -> Self {
        Self::new(self.stretch.clone(), vec![self.stretch.clone()])
    }

    /// The lines that stay whole.
    pub fn kept(&self) -> Kept {
        let numbers =
            |Range { start, end }: &Range<Place>| start.line + 1 + usize::from(start.is_inside_line)..=end.line;
        self.parts.iter().flat_map(numbers).collect()
    }

    /// Whether so little stays that the marks and the note are worth it.
    pub fn is_worth_it(&self) -> bool {
        let kept: u64 = self.parts.iter().map(|part| part.end.byte - part.start.byte).sum();
        crate::is_worth_an_edit(kept + NOTE_SIZE as u64, self.stretch.end.byte - self.stretch.start.byte)
    }

    /// The short form of `text`. It ends with the note, which has no line break after it.
    pub fn render(&self, text: &str, id: &str) -> String {
        let read =
            |bytes: Range<u64>| Ok::<_, Infallible>(text.as_bytes()[bytes.start as usize..bytes.end as usize].into());
        let mut left_out = LeftOut::default();
        let Ok(mut short) = self.body(read, "", &mut left_out);
        self.add_note(&mut short, left_out, id);
        String::from_utf8_lossy(&short).into_owned()
    }

    /// The parts and the marks, from the output's bytes as `read` gives them. `notice` goes before the first mark of all.
    pub fn body<E>(
        &self,
        read: impl Fn(Range<u64>) -> Result<Vec<u8>, E>,
        notice: &str,
        left_out: &mut LeftOut,
    ) -> Result<Vec<u8>, E> {
        let Range { start, end } = self.stretch;
        let between_characters = |place: Place| {
            let next = read(place.byte..end.byte.min(place.byte + 3))?;
            Ok(Place { byte: place.byte + rest_of_character(&next), ..place })
        };
        let gap_starts = [start].into_iter().chain(self.parts.iter().map(|part| part.end));
        let gap_ends = self.parts.iter().map(|part| part.start).chain([end]);
        let (mut body, mut next) = (Vec::new(), start.byte);
        for (from, to) in gap_starts.zip(gap_ends) {
            let (from, to) = (between_characters(from)?, between_characters(to)?);
            let cuts_a_line = from.is_inside_line || to.is_inside_line;
            let line_break = if from.is_inside_line { "\n" } else { "" };
            let mark = match cuts_a_line {
                true => bytes_mark(from.byte..to.byte) + "\n",
                false => format!("[…{}-{}]\n", from.line + 1, to.line),
            };
            if to.byte - from.byte > (line_break.len() + mark.len()) as u64 {
                body.extend(read(next..from.byte)?);
                body.extend([line_break, if left_out.is_nothing() { notice } else { "" }, &mark].concat().bytes());
                left_out.lines += to.line - from.line;
                left_out.bytes += to.byte - from.byte;
                left_out.cuts_a_line |= cuts_a_line;
                next = to.byte;
            }
        }
        body.extend(read(next..end.byte)?);
        Ok(body)
    }

    /// Ends the `body` of an output's last stretch.
    pub fn add_note(&self, body: &mut Vec<u8>, left_out: LeftOut, id: &str) {
        let Place { byte, line, .. } = self.stretch.end;
        let (amount, flag) = match left_out.cuts_a_line {
            true => (format!("{} of {byte} bytes", byte - left_out.bytes), "--bytes"),
            false => (format!("{} of {line} lines", line - left_out.lines), "--lines"),
        };
        if body.last().map_or(self.stretch.start.is_inside_line, |&last| last != b'\n') {
            body.push(b'\n');
        }
        body.extend(note(&amount, id, flag).bytes());
    }
}

impl LeftOut {
    pub fn is_nothing(self) -> bool {
        self.bytes == 0
    }
}

/// How many of `bytes` belong to a UTF-8 character that began before them.
pub fn rest_of_character(bytes: &[u8]) -> u64 {
    bytes.iter().take(3).take_while(|&&byte| byte & 0b1100_0000 == 0b1000_0000).count() as u64
}

/// Stands for the bytes at these offsets, and counts them as `recall` does: from 1, with both ends.
pub fn bytes_mark(offsets: Range<u64>) -> String {
    format!("[…bytes {}-{}]", offsets.start + 1, offsets.end)
}

fn note(amount: &str, id: &str, flag: &str) -> String {
    format!("{NOTE_START}{amount}. For the rest: {RECALL}{id} [{flag} A-B] [--grep PATTERN]]")
}

/// For a command that may be killed before its last note.
pub fn early_note(id: &str) -> String {
    note("its main lines while it runs", id, "--lines") + "\n"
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
    fn a_gap_is_marked_unless_it_is_shorter_than_its_mark_and_the_note_names_the_id() {
        let text = "the first of the lines\nb\r\n\nd\ne\nthe last of the lines";
        let short = Excerpt::of(text, &[5, 2, 2].into_iter().collect()).render(text, "0123456789ab");
        let (body, note) = short.rsplit_once('\n').unwrap();
        assert_eq!(body, "[…1-1]\nb\r\n\nd\ne\n[…6-6]");
        assert!(note.len() <= NOTE_SIZE && note.contains("4 of 6 lines"));
        assert_eq!(noted_ids(&short).collect::<Vec<_>>(), ["0123456789ab"]);
    }
}
