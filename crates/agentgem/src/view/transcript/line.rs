//! A line of styled text. All text enters through here, so none reaches the terminal unchecked.

use anstyle::Style;
use unicode_width::UnicodeWidthChar;

use crate::view::style::{self, DIM, Paint};

#[derive(Clone, Default)]
pub(super) struct Line {
    spans: Vec<(Style, String)>,
    /// How far the rows after the first are indented, if it wraps.
    hang: usize,
    /// Whether it belongs to the entry that was asked for.
    is_marked: bool,
}

impl Line {
    pub(super) fn of(style: Style, text: &str) -> Self {
        Self::default().then(style, text)
    }

    pub(super) fn then(mut self, style: Style, text: &str) -> Self {
        self.spans.push((style, style::safe(text)));
        self
    }

    /// Puts a marker or an indent in front.
    pub(super) fn after(mut self, style: Style, lead: &str) -> Self {
        self.hang += style::visible_width(lead);
        self.spans.insert(0, (style, lead.to_owned()));
        self
    }

    pub(super) fn marked(self) -> Self {
        Self { is_marked: true, ..self }
    }

    pub(super) fn is_marked(&self) -> bool {
        self.is_marked
    }

    pub(super) fn plain(&self) -> String {
        self.spans.iter().map(|(_, text)| text.as_str()).collect()
    }

    /// Cuts the line to `room` columns.
    pub(super) fn fit(mut self, room: Option<usize>) -> Self {
        let Some(mut left) = room.filter(|&room| style::visible_width(&self.plain()) > room) else { return self };
        for (_, text) in &mut self.spans {
            let width = style::visible_width(text);
            *text = if left == 0 {
                String::new()
            } else if width < left {
                std::mem::take(text)
            } else {
                style::fit(&format!("{text}  "), left)
            };
            left = left.saturating_sub(width);
        }
        self
    }

    pub(super) fn append_count(&mut self, count: u32, room: Option<usize>) {
        let note = format!("  (×{count})");
        *self = std::mem::take(self).fit(room.map(|room| room - note.len())).then(DIM, &note);
    }

    /// The painted rows of at most `room` columns, broken after a space where one is near.
    pub(super) fn wrap(self, room: Option<usize>) -> Vec<String> {
        let (text, room) = (self.plain(), room.unwrap_or(usize::MAX));
        let (mut rows, mut start) = (Vec::new(), 0);
        loop {
            let indent = if rows.is_empty() { 0 } else { self.hang.min(room / 2) };
            let mut used = indent;
            let overflows = |&(_, character): &(usize, char)| {
                used += character.width().unwrap_or(0);
                used > room
            };
            let end = text[start..].char_indices().find(overflows).map_or(text.len(), |(length, _)| {
                start
                    + text[start..start + length]
                        .rfind(' ')
                        .filter(|&space| space > length / 2)
                        .map_or(length, |space| space + 1)
            });
            rows.push(" ".repeat(indent) + &self.painted(start, start + text[start..end].trim_end().len()));
            if end == text.len() {
                return rows;
            }
            start = end;
        }
    }

    fn painted(&self, start: usize, end: usize) -> String {
        let (mut row, mut offset) = (String::new(), 0);
        for (style, text) in &self.spans {
            let part = &text[start.saturating_sub(offset).min(text.len())..end.saturating_sub(offset).min(text.len())];
            if !part.is_empty() {
                row += &part.paint(*style);
            }
            offset += text.len();
        }
        row
    }
}
