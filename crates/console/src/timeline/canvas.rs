//! SVG elements, and the room that labels have taken.

use maud::{Markup, PreEscaped, html};
use transcript::Address;

use crate::markup::self_closing;

/// A generous mean for the labels' font, since we cannot measure text here.
const LETTER_WIDTH: f64 = 6.7;
const LINE_HEIGHT: f64 = 15.0;

pub(super) const DIAMOND: &str = "m0-5.5l5.5 5.5-5.5 5.5-5.5-5.5z";
pub(super) const CIRCLE: &str = "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0z";
pub(super) const TRIANGLE: &str = "m0-7l7 12h-14z";
pub(super) const ARROW: &str = "m-5-5.5l10 5.5-10 5.5z";
pub(super) const SQUARE: &str = "m-5.5-5.5h11v11h-11z";

#[derive(Default)]
pub(super) struct Canvas {
    markup: String,
    /// The left, right and baseline of each label.
    taken: Vec<(f64, f64, f64)>,
}

pub(crate) fn width_of(text: &str) -> f64 {
    text.chars().map(|letter| if letter < '\u{2e80}' { LETTER_WIDTH } else { 2.0 * LETTER_WIDTH }).sum()
}

/// As much of `text` as fits into `room`.
pub(crate) fn clip(text: &str, room: f64) -> String {
    let mut taken = 0.0;
    let fitting = text.chars().take_while(|letter| {
        taken += width_of(letter.encode_utf8(&mut [0; 4]));
        taken <= room
    });
    transcript::one_line(text, fitting.count())
}

fn hint(text: &str) -> Markup {
    html! { @if !text.is_empty() { title { (text) } } }
}

/// A tenth of a pixel is as fine as anyone can see.
fn px(value: f64) -> String {
    format!("{value:.1}")
}

impl Canvas {
    fn add(&mut self, element: Markup) {
        self.markup += &element.into_string();
    }

    pub(super) fn rect(&mut self, class: &str, (left, right): (f64, f64), (top, bottom): (f64, f64), title: &str) {
        let (width, height) = ((right - left).max(0.0), (bottom - top).max(0.0));
        self.add(html! {
            rect class=(class) x=(px(left)) y=(px(top)) width=(px(width)) height=(px(height)) { (hint(title)) }
        });
    }

    pub(super) fn line(&mut self, class: &str, points: impl IntoIterator<Item = (f64, f64)>) {
        let points: Vec<String> = points.into_iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        self.add(self_closing(html! { polyline class=(class) points=(points.join(" ")); }));
    }

    pub(super) fn symbol(&mut self, class: &str, shape: &str, (x, y): (f64, f64), title: &str) {
        self.add(html! { path class=(class) d=(format!("M{x:.1} {y:.1}{shape}")) { (hint(title)) } });
    }

    pub(super) fn text(&mut self, class: &str, (x, y): (f64, f64), text: &str) {
        self.add(html! { text class=(class) x=(px(x)) y=(px(y)) { (text) } });
    }

    /// What `draw` adds stands at `turn`, and a click on it in the console opens `address`.
    pub(super) fn leading_to(&mut self, address: Address, turn: u32, draw: impl FnOnce(&mut Self)) {
        let before = std::mem::take(&mut self.markup);
        draw(self);
        let drawn = std::mem::replace(&mut self.markup, before);
        self.add(html! { g data-address=(address) data-turn=(turn) { (PreEscaped(drawn)) } });
    }

    /// Keeps labels away from a place.
    pub(super) fn reserve(&mut self, (left, right): (f64, f64), y: f64) {
        self.taken.push((left, right, y));
    }

    /// Writes `text` at the first of `spots` that is free and within `bounds`, or else nowhere.
    pub(super) fn label(&mut self, class: &str, text: &str, bounds: (f64, f64), spots: impl IntoIterator<Item = Spot>) {
        for spot in spots {
            let (left, right, x, y, anchor) = match spot {
                Spot::After(x, y) => (x, x + width_of(text), x, y, ""),
                Spot::Before(x, y) => (x - width_of(text), x, x, y, " end"),
            };
            let collides = |&(a, b, line): &(f64, f64, f64)| left < b && a < right && (line - y).abs() < LINE_HEIGHT;
            if left >= bounds.0 && right <= bounds.1 && !self.taken.iter().any(collides) {
                self.reserve((left - 4.0, right + 4.0), y);
                return self.text(&format!("{class}{anchor}"), (x, y), text);
            }
        }
    }

    pub(super) fn finish(self) -> Markup {
        PreEscaped(self.markup)
    }
}

/// A place for a label: it begins at the point, or ends there.
#[derive(Clone, Copy)]
pub(super) enum Spot {
    After(f64, f64),
    Before(f64, f64),
}
