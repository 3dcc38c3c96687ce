//! Free text from a log, decoded only by those who show or search it.

use std::borrow::Cow;
use std::ops::Range;

use serde::{Serialize, Serializer};

use crate::decode::{unquote, unquote_start};
use crate::json::{Json, fields};

/// A piece of text, held as the log spells it.
#[derive(Clone, Debug, Default)]
pub struct Text<'a>(Form<'a>);

#[derive(Clone, Debug, Default)]
enum Form<'a> {
    #[default]
    Empty,
    Plain(Cow<'a, str>),
    /// A JSON string with its quotes and escapes.
    Literal(&'a str),
    Lines(Vec<Text<'a>>),
}

fields! { struct TextBlock { kind = "type", text } }

impl<'a> Json<'a> {
    /// Names the part of a file that a tool's arguments select; empty for the whole file.
    pub(crate) fn range(arguments: &[Self]) -> String {
        let parts: Vec<_> = arguments.iter().map(|part| part.text().head(20).into_owned()).collect();
        parts.join("+").trim_end_matches('+').to_owned()
    }

    pub(crate) fn text(self) -> Text<'a> {
        Text::from_json(self)
    }
}

impl<'a> Text<'a> {
    /// A string is its text, a list is its strings and text blocks, anything else is its JSON.
    fn from_json(value: Json<'a>) -> Self {
        if value.0.starts_with('[') { Self::with_images(value).0 } else { Self::from_scalar(value) }
    }

    fn from_scalar(value: Json<'a>) -> Self {
        Self(match value {
            _ if value.is_string() => Form::Literal(value.0),
            _ if value.is_present() => Form::Plain(Cow::Borrowed(value.0)),
            _ => Form::Empty,
        })
    }

    /// Also counts the image blocks, whose base64 is no text.
    pub(crate) fn with_images(value: Json<'a>) -> (Self, u32) {
        if !value.0.starts_with('[') {
            return (Self::from_scalar(value), 0);
        }
        let (mut lines, mut images) = (Vec::new(), 0);
        for item in value.items() {
            let part: TextBlock = item.fields();
            if part.kind.word().contains("image") {
                images += 1;
            } else {
                lines.push(Self::from_scalar(part.text.or(item)));
            }
        }
        (Self::lines(lines), images)
    }

    pub(crate) fn lines(mut lines: Vec<Self>) -> Self {
        if lines.len() > 1 { Self(Form::Lines(lines)) } else { lines.pop().unwrap_or_default() }
    }

    /// About the length in bytes, without decoding.
    pub fn size(&self) -> usize {
        match &self.0 {
            Form::Empty => 0,
            Form::Plain(text) => text.len(),
            Form::Literal(raw) => raw.len().saturating_sub(2 + memchr::memchr_iter(b'\\', raw.as_bytes()).count()),
            Form::Lines(lines) => lines.iter().map(Self::size).sum(),
        }
    }

    pub fn decode(&self) -> Cow<'_, str> {
        match &self.0 {
            Form::Empty => Cow::Borrowed(""),
            Form::Plain(text) => Cow::Borrowed(text),
            Form::Literal(raw) => unquote(raw),
            Form::Lines(lines) => Cow::Owned(lines.iter().map(Self::decode).collect::<Vec<_>>().join("\n")),
        }
    }

    /// The beginning, from at most `bytes` bytes of the log.
    pub fn head(&self, bytes: usize) -> Cow<'_, str> {
        match &self.0 {
            Form::Plain(text) => Cow::Borrowed(&text[..text.floor_char_boundary(bytes)]),
            Form::Literal(raw) => unquote_start(raw, bytes),
            Form::Lines(lines) => lines[0].head(bytes),
            Form::Empty => Cow::Borrowed(""),
        }
    }

    /// A copy of about the first `bytes`. It puts off the decoding, for a text that may never be looked at.
    pub fn copy(&self, bytes: usize) -> TextCopy {
        match self.0 {
            Form::Literal(raw) if raw.len() <= bytes => TextCopy { text: raw.to_owned(), is_literal: true },
            // A head is only of the first block.
            _ if self.size() <= bytes => self.decode().into_owned().into(),
            _ => self.head(bytes).into_owned().into(),
        }
    }

    pub fn into_owned(self) -> Text<'static> {
        self.decode().into_owned().into()
    }
}

#[derive(Default)]
pub struct TextCopy {
    text: String,
    is_literal: bool,
}

impl TextCopy {
    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    pub fn decode(&self) -> Cow<'_, str> {
        if self.is_literal { unquote(&self.text) } else { Cow::Borrowed(&self.text) }
    }
}

impl From<String> for TextCopy {
    fn from(text: String) -> Self {
        Self { text, is_literal: false }
    }
}

impl<'a> From<Cow<'a, str>> for Text<'a> {
    fn from(text: Cow<'a, str>) -> Self {
        Self(Form::Plain(text))
    }
}

impl From<String> for Text<'_> {
    fn from(text: String) -> Self {
        Cow::<str>::Owned(text).into()
    }
}

impl<'a> From<&'a str> for Text<'a> {
    fn from(text: &'a str) -> Self {
        Cow::Borrowed(text).into()
    }
}

impl Serialize for Text<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.decode())
    }
}

/// Control characters can steer a terminal or fail a notification, and marks of direction can disguise text.
pub fn is_invisible(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` without its colour codes, links and other escape sequences for a terminal.
pub fn without_escapes<'a>(text: impl Into<Cow<'a, str>>) -> Cow<'a, str> {
    const ESCAPE: u8 = 0x1b;
    let text = text.into();
    if memchr::memchr(ESCAPE, text.as_bytes()).is_none() {
        return text;
    }
    let mut plain = String::with_capacity(text.len());
    // Line by line, so that a sequence whose end was cut off cannot swallow all that follows.
    for line in text.split('\n') {
        let mut rest = line;
        while let Some(at) = first_cursor_move(rest) {
            plain.extend(anstream::adapter::strip_str(&rest[..at.start]));
            if plain.ends_with(|last: char| !last.is_whitespace()) {
                plain.push(' ');
            }
            rest = &rest[at.end..];
        }
        plain.extend(anstream::adapter::strip_str(rest));
        plain.push('\n');
    }
    plain.pop();
    plain.into()
}

/// What is printed after the cursor has moved is another word.
fn first_cursor_move(line: &str) -> Option<Range<usize>> {
    line.match_indices("\u{1b}[").find_map(|(start, opening)| {
        let last =
            line[start + opening.len()..].trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == ';');
        last.starts_with(|letter| matches!(letter, 'A'..='H' | 'f')).then(|| start..line.len() - last.len() + 1)
    })
}

/// `text` on one line of at most `width` characters and without escape sequences, for titles and labels.
pub fn one_line(text: &str, width: usize) -> String {
    // No character has more than four bytes, so what lies beyond that many is never needed.
    let (mut line, max_bytes) = (String::with_capacity(text.len().min(width + 3)), 4 * (width + 1));
    for word in without_escapes(text).split_whitespace() {
        line.push_str(if line.is_empty() { "" } else { " " });
        line.push_str(&word[..word.floor_char_boundary(max_bytes + 3)]);
        if line.len() > width && line.chars().count() > width {
            line.truncate(line.char_indices().nth(width.saturating_sub(1)).map_or(0, |(end, _)| end));
            line.push('…');
            break;
        }
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_head_never_ends_inside_an_escape() {
        let text = Json(r#""ab\\\n\u00e9cd and so on""#).text();
        for bytes in 0..30 {
            assert!(text.decode().starts_with(&*text.head(bytes)), "{bytes}: {}", text.head(bytes));
        }
    }

    #[test]
    fn half_an_emoji_costs_only_itself() {
        let text = Json(r#""a\ud83db""#).text();
        assert_eq!(text.decode().replace('\u{fffd}', ""), "ab");
    }

    #[test]
    fn one_line_folds_space_and_marks_a_cut() {
        assert_eq!(one_line(" a\n b ", 3), "a b");
        assert_eq!(one_line("a\n bc", 3), "a …");
    }
}
