//! Aligned tables of one line a row. In a narrow terminal, text is cut and lesser columns go before anything wraps.

use anstyle::Style;

use super::style::{self, DIM, PLAIN, Paint};

const GAP: usize = 2;
const NARROWEST_TEXT: usize = 12;

#[derive(Clone, Copy, Default)]
pub(crate) struct Column {
    heading: &'static str,
    is_right_aligned: bool,
    /// How wide a column of free text may get. It gives way when there is too little room.
    widest: Option<usize>,
    /// How narrow it gets before an optional column goes.
    narrowest: usize,
    is_optional: bool,
}

impl Column {
    pub(crate) fn left(heading: &'static str) -> Self {
        Self { heading, ..Self::default() }
    }

    pub(crate) fn right(heading: &'static str) -> Self {
        Self { is_right_aligned: true, ..Self::left(heading) }
    }

    pub(crate) fn text(heading: &'static str, widest: usize) -> Self {
        Self { widest: Some(widest), narrowest: NARROWEST_TEXT, ..Self::left(heading) }
    }

    pub(crate) fn at_least(self, narrowest: usize) -> Self {
        Self { narrowest, ..self }
    }

    /// Optional columns are dropped from the right.
    pub(crate) fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }
}

pub(crate) struct Cell {
    text: String,
    style: Style,
}

impl Cell {
    pub(crate) fn new(text: impl ToString, style: Style) -> Self {
        Self { text: style::safe(&text.to_string()), style }
    }

    pub(crate) fn plain(text: impl ToString) -> Self {
        Self::new(text, PLAIN)
    }

    pub(crate) fn dim(text: impl ToString) -> Self {
        Self::new(text, DIM)
    }

    /// Our own drawing, which has its colours already. Not for a column of free text.
    pub(crate) fn drawn(text: String) -> Self {
        Self { text, style: PLAIN }
    }
}

pub(crate) fn draw<const N: usize>(
    indent: usize,
    columns: [Column; N],
    rows: impl IntoIterator<Item = [Cell; N]>,
) -> String {
    let has_headings = columns.iter().any(|column| !column.heading.is_empty());
    let headings = has_headings.then(|| columns.map(|column| Cell::dim(column.heading)));
    let rows: Vec<[Cell; N]> = headings.into_iter().chain(rows).collect();
    let natural = std::array::from_fn(|index| {
        let widest = rows.iter().map(|row| style::visible_width(&row[index].text)).max().unwrap_or(0);
        widest.min(columns[index].widest.unwrap_or(usize::MAX))
    });
    let widths = share_out(&columns, natural, super::width() - indent);
    let mut table = String::new();
    for row in &rows {
        let mut line = " ".repeat(indent);
        for ((cell, column), &width) in row.iter().zip(&columns).zip(&widths).filter(|(_, width)| **width > 0) {
            let text = if column.widest.is_some() { style::fit(&cell.text, width) } else { cell.text.clone() };
            let padding = " ".repeat(width.saturating_sub(style::visible_width(&text)));
            let text = if text.is_empty() { text } else { text.paint(cell.style) };
            line += &if column.is_right_aligned { padding + &text } else { text + &padding };
            line += &" ".repeat(GAP);
        }
        table.extend([line.trim_end(), "\n"]);
    }
    table
}

/// The width of each column; 0 for one that is dropped.
fn share_out<const N: usize>(columns: &[Column; N], mut widths: [usize; N], room: usize) -> [usize; N] {
    let total = |widths: &[usize; N]| {
        widths.iter().filter(|&&width| width > 0).map(|width| width + GAP).sum::<usize>().saturating_sub(GAP)
    };
    let narrowest = |widths: &[usize; N]| {
        std::array::from_fn(|index| {
            columns[index].widest.map_or(widths[index], |_| widths[index].min(columns[index].narrowest))
        })
    };
    for index in (0..N).rev().filter(|&index| columns[index].is_optional) {
        if total(&narrowest(&widths)) > room {
            widths[index] = 0;
        }
    }
    while total(&widths) > room {
        let texts = (0..N).filter(|&index| columns[index].widest.is_some() && widths[index] > NARROWEST_TEXT / 2);
        let Some(widest) = texts.max_by_key(|&index| (widths[index] > columns[index].narrowest, widths[index])) else {
            break;
        };
        widths[widest] -= 1;
    }
    widths
}
