//! The lines of a saved output that match a pattern. Of a long line, only what is near a match is shown.

use std::io::{self, BufRead, Read, Write};
use std::ops::Range;

use guard::{bytes_mark, rest_of_character};
use regex::bytes::Regex;

const LONGEST_WHOLE: usize = 2_000;
/// The bytes shown on each side of a match in a longer line.
const AROUND: usize = 200;
/// A line is searched in pieces of this size, each with the end of the one before.
const PIECE: u64 = 1 << 20;
const OVERLAP: usize = 8 << 10;

/// `text` begins at the `offset` and in the line of that `number` of its output.
pub(super) fn matches(
    mut text: impl BufRead,
    (mut offset, mut number): (u64, u64),
    pattern: &Regex,
    out: &mut impl Write,
) -> io::Result<()> {
    let mut piece = Vec::new();
    while text.by_ref().take(PIECE).read_until(b'\n', &mut piece)? > 0 {
        if piece.len() > LONGEST_WHOLE {
            let mut line = LongLine { number, start: offset, shown_to: None, out };
            offset = line.search(&mut piece, &mut text, pattern)?;
        } else {
            if pattern.is_match(without_break(&piece)) {
                write!(out, "{number}:")?;
                out.write_all(&piece)?;
            }
            offset += piece.len() as u64;
        }
        number += 1;
        piece.clear();
    }
    Ok(())
}

fn without_break(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\n").unwrap_or(line)
}

struct LongLine<'a, W> {
    number: u64,
    start: u64,
    shown_to: Option<u64>,
    out: &'a mut W,
}

impl<W: Write> LongLine<'_, W> {
    /// The line begins with `piece` and goes on in `rest`. Returns the offset of the next.
    fn search(&mut self, piece: &mut Vec<u8>, rest: &mut impl BufRead, pattern: &Regex) -> io::Result<u64> {
        let (mut offset, mut from) = (self.start, 0);
        loop {
            let is_last = piece.ends_with(b"\n") || rest.fill_buf()?.is_empty();
            let line = without_break(piece);
            // A match near the end is left to the next piece, which has what follows it.
            let to = if is_last { line.len() } else { line.len() - OVERLAP };
            while let Some(found) =
                (from <= to).then(|| pattern.find_at(line, from)).flatten().filter(|found| found.start() <= to)
            {
                let border = |at: usize| at + rest_of_character(&line[at..]) as usize;
                let near = border(found.start().saturating_sub(AROUND))..border(line.len().min(found.end() + AROUND));
                self.show(line, offset, near)?;
                from = found.end().max(found.start() + 1);
            }
            if is_last {
                if let Some(shown_to) = self.shown_to {
                    self.skip(line, offset, shown_to..offset + line.len() as u64)?;
                    writeln!(self.out)?;
                }
                return Ok(offset + piece.len() as u64);
            }
            let dropped = to - OVERLAP;
            (offset, from) = (offset + dropped as u64, from.max(to) - dropped);
            piece.drain(..dropped);
            rest.by_ref().take(PIECE).read_until(b'\n', piece)?;
        }
    }

    /// Shows the part `near` of the `piece` at `offset`, as far as it is not shown yet.
    fn show(&mut self, piece: &[u8], offset: u64, near: Range<usize>) -> io::Result<()> {
        if self.shown_to.is_none() {
            write!(self.out, "{}:", self.number)?;
        }
        let shown_to = self.shown_to.unwrap_or(self.start);
        let [start, end] = [near.start, near.end].map(|at| shown_to.max(offset + at as u64));
        self.skip(piece, offset, shown_to..start)?;
        self.shown_to = Some(end);
        self.out.write_all(&piece[(start - offset) as usize..(end - offset) as usize])
    }

    /// Writes the mark for `gap`, or its bytes if they are fewer.
    fn skip(&mut self, piece: &[u8], offset: u64, gap: Range<u64>) -> io::Result<()> {
        let mark = bytes_mark(gap.clone());
        match gap.start.checked_sub(offset).filter(|_| gap.end - gap.start <= mark.len() as u64) {
            Some(start) => self.out.write_all(&piece[start as usize..(gap.end - offset) as usize]),
            None => self.out.write_all(mark.as_bytes()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_is_found_once_wherever_the_pieces_of_its_line_meet() {
        let (piece, pattern) = (PIECE as usize, Regex::new("needle|^y").unwrap());
        for at in [0, 210, piece - OVERLAP - 3, piece - OVERLAP, piece - 3, piece, 2 * piece - 3] {
            let text = format!("{}needle{}\nneedle\n", "x".repeat(at), "x".repeat(piece));
            let mut out = Vec::new();
            matches(text.as_bytes(), (0, 1), &pattern, &mut out).unwrap();
            let before =
                if at > 210 { bytes_mark(0..(at - AROUND) as u64) + &"x".repeat(AROUND) } else { "x".repeat(at) };
            let after = "x".repeat(AROUND) + &bytes_mark((at + 6 + AROUND) as u64..(at + 6 + piece) as u64);
            assert_eq!(String::from_utf8(out).unwrap(), format!("1:{before}needle{after}\n2:needle\n"), "{at}");
        }
    }
}
