//! The timeline as SVG. The console, `--svg` and `--html` all show this one drawing.

mod canvas;
mod labels;
mod layers;
mod legend;
mod scale;

use hygiene::{Context, Timeline, counted, short};
use serde::Deserialize;

use self::canvas::Canvas;
use self::scale::Scale;

#[derive(Clone, Copy)]
pub struct Chart<'a> {
    pub timeline: &'a Timeline,
    pub context: &'a Context,
    /// Whether jumps and markers are named, which quotes commands and tasks from the transcript.
    pub quotes: bool,
}

/// How wide to draw, in pixels, and which turns.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(default)]
pub struct View {
    pub width: u32,
    pub from: u32,
    pub to: u32,
}

impl Default for View {
    fn default() -> Self {
        Self { width: 1040, from: 1, to: u32::MAX }
    }
}

impl Chart<'_> {
    /// An `<svg>` element that `timeline.css` styles. Its `data-` attributes let a script find a turn's place.
    pub fn svg(self, view: View) -> String {
        self.draw(view, false).0
    }

    /// The element and its height. With `has_hints`, the browser's own tooltips give the turns' numbers.
    pub(crate) fn draw(self, view: View, has_hints: bool) -> (String, f64) {
        let Some(scale) = Scale::new(self, view) else { return (String::new(), 0.0) };
        let mut canvas = Canvas::default();
        layers::draw(&mut canvas, self, &scale);
        if has_hints {
            layers::hints(&mut canvas, &scale);
        }
        labels::draw(&mut canvas, self, &scale);
        let height = legend::draw(&mut canvas, self, &scale);
        let Scale { width, left, right, top, bottom, ceiling, from, to, .. } = scale;
        let summary = format!(
            "The context over {}, with a peak of {} tokens and a limit of {}",
            counted(self.timeline.curve.len(), "turn"),
            short(scale.peak),
            short(self.context.limit)
        );
        let element = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" class="timeline" role="img" aria-label="{summary}" width="{width}" height="{height}" viewBox="0 0 {width} {height}" data-left="{left}" data-right="{right}" data-top="{top}" data-bottom="{bottom}" data-ceiling="{ceiling}" data-from="{from}" data-to="{to}">{}</svg>"#,
            canvas.finish()
        );
        (element, height)
    }
}
