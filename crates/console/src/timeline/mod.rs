//! The timeline as SVG. The console, `--svg` and `--html` all show this one drawing.

mod canvas;
mod chart;
mod labels;
mod layers;
mod legend;
mod scale;

use hygiene::{counted, short};
use maud::{Markup, html};

use self::canvas::Canvas;
pub(crate) use self::canvas::{clip, width_of};
pub use self::chart::{Chart, View};
use self::scale::Scale;
use crate::markup::{self, SVG_NAMESPACE};

impl Chart<'_> {
    /// An `<svg>` element that `timeline.css` styles. Its `data-` attributes let a script find a turn's place.
    pub fn svg(self, view: View) -> String {
        let (element, _) = self.draw(view, false);
        markup::finish(element)
    }

    /// The element and its height. With `has_hints`, the browser's own tooltips give the turns' numbers.
    pub(crate) fn draw(self, view: View, has_hints: bool) -> (Markup, f64) {
        let Some(scale) = Scale::new(self, view) else { return (Markup::default(), 0.0) };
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
        let element = html! {
            svg xmlns=(SVG_NAMESPACE) class="timeline" role="img" aria-label=(summary)
                width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) }
                data-left=(left) data-right=(right) data-top=(top) data-bottom=(bottom)
                data-ceiling=(ceiling) data-from=(from) data-to=(to)
            { (canvas.finish()) }
        };
        (element, height)
    }
}
