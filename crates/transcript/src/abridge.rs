//! Makes a line of bounded size from one of any size, as its pieces are read.
//!
//! A long string loses its middle, and says so there. The result is the same however the line is split into pieces.

use crate::limits::MAX_VALUES;

pub struct Abridger {
    max_text: usize,
    line: Vec<u8>,
    /// The string that the last piece ended in.
    open: Option<OpenString>,
    values: usize,
    is_cut: bool,
}

pub struct Abridged {
    pub line: Vec<u8>,
    /// Whether any string lost its middle.
    pub is_cut: bool,
}

struct OpenString {
    /// Where its content begins in the line.
    start: usize,
    /// Whether a backslash came last, so that the next byte cannot end it.
    is_escaped: bool,
    /// Where bytes were taken out, and how many.
    gap: Option<(usize, usize)>,
}

impl Abridger {
    /// A string keeps at most about `max_text` bytes, and the line four times that.
    pub fn new(max_text: usize) -> Self {
        Self { max_text, line: Vec::new(), open: None, values: 0, is_cut: false }
    }

    /// Whether the line is past saving: it has too many values, or too much that is no long string.
    pub fn has_given_up(&self) -> bool {
        let settled = self.open.as_ref().map_or(self.line.len(), |string| string.start);
        self.values > MAX_VALUES || settled > 4 * self.max_text
    }

    pub fn feed(&mut self, mut piece: &[u8]) {
        while !piece.is_empty() && !self.has_given_up() {
            piece = match self.open.take() {
                Some(string) => self.go_on_with(string, piece),
                None => self.go_to_next_string(piece),
            };
        }
    }

    pub fn finish(self) -> Option<Abridged> {
        (!self.has_given_up()).then_some(Abridged { line: self.line, is_cut: self.is_cut })
    }

    /// Like the next, it returns the rest of `piece`.
    fn go_to_next_string<'p>(&mut self, piece: &'p [u8]) -> &'p [u8] {
        let quote = memchr::memchr(b'"', piece);
        let (between, rest) = piece.split_at(quote.map_or(piece.len(), |quote| quote + 1));
        self.values += memchr::memchr3_iter(b',', b'[', b'{', between).count();
        self.line.extend(between);
        self.open = quote.map(|_| OpenString { start: self.line.len(), is_escaped: false, gap: None });
        rest
    }

    fn go_on_with<'p>(&mut self, mut string: OpenString, piece: &'p [u8]) -> &'p [u8] {
        let end = string.end_in(piece);
        self.line.extend(&piece[..end.unwrap_or(piece.len())]);
        self.take_out_middle(&mut string);
        let Some(end) = end else {
            self.open = Some(string);
            return &[];
        };
        if let Some((at, bytes)) = string.gap {
            self.line.splice(at..at, format!(" [… agentgem left out {bytes} bytes here …] ").into_bytes());
            self.is_cut = true;
        }
        self.line.push(b'"');
        &piece[end + 1..]
    }

    fn take_out_middle(&mut self, string: &mut OpenString) {
        // A line of many long strings, such as images, still has to fit. So those that come late keep less.
        let least = self.max_text / 32;
        let allowed = (2 * self.max_text).saturating_sub(string.start).clamp(least, self.max_text);
        let (content, tail) = (&self.line[string.start..], least / 2);
        let (at, bytes) = match string.gap {
            Some(gap) => gap,
            None if content.len() <= allowed => return,
            None => (string.start + boundary(content, allowed - tail), 0),
        };
        let middle = boundary(&self.line[at..], (self.line.len() - at).saturating_sub(tail));
        self.line.drain(at..at + middle);
        string.gap = Some((at, bytes + middle));
    }
}

impl OpenString {
    /// The place of its closing quote.
    fn end_in(&mut self, piece: &[u8]) -> Option<usize> {
        let mut position = usize::from(std::mem::take(&mut self.is_escaped));
        loop {
            position += memchr::memchr2(b'"', b'\\', &piece[position..])?;
            if piece[position] == b'"' {
                return Some(position);
            }
            position += 2;
            if position > piece.len() {
                self.is_escaped = true;
                return None;
            }
        }
    }
}

/// The last place up to `limit` where the `content` of a string can be cut without splitting a character or an escape.
fn boundary(content: &[u8], limit: usize) -> usize {
    let mut position = 0;
    while let Some(found) = memchr::memchr(b'\\', &content[position..limit]) {
        let escape = position + found;
        let digits = content.iter().skip(escape + 2).take(4).take_while(|digit| digit.is_ascii_hexdigit());
        position = escape + 2 + if content.get(escape + 1) == Some(&b'u') { digits.count() } else { 0 };
        if position > limit {
            return escape;
        }
    }
    let continues_character = |at: usize| content.get(at).is_some_and(|byte| byte & 0xc0 == 0x80);
    (limit.saturating_sub(3).max(position)..=limit).rfind(|&at| !continues_character(at)).unwrap_or(limit)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    const MAX_TEXT: usize = 512;

    fn abridge(line: &str, piece_size: usize) -> Option<Vec<u8>> {
        let mut abridger = Abridger::new(MAX_TEXT);
        line.as_bytes().chunks(piece_size).for_each(|piece| abridger.feed(piece));
        abridger.finish().map(|abridged| abridged.line)
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_string_keeps_both_its_ends_however_it_arrives(text in r#"[u0"\\é😀\n\x01]{0,600}"#, piece_size in 1..300_usize) {
            let line = serde_json::to_string(&[&text, "after"]).unwrap();
            let short = abridge(&line, piece_size).unwrap();
            prop_assert_eq!(&short, &abridge(&line, line.len()).unwrap());
            prop_assert!(short.len() < MAX_TEXT + 80);
            let [kept, after]: [String; 2] = serde_json::from_slice(&short).unwrap();
            prop_assert_eq!(after, "after");
            match kept.split_once(" […").zip(kept.split_once("…] ")) {
                Some(((head, _), (_, tail))) => prop_assert!(text.starts_with(head) && text.ends_with(tail)),
                None => prop_assert_eq!(kept, text),
            }
        }
    }

    #[test]
    fn only_strings_can_be_shortened() {
        assert!(abridge(&"1".repeat(4 * MAX_TEXT), 100).is_some());
        assert!(abridge(&"1".repeat(4 * MAX_TEXT + 1), 100).is_none());
    }
}
