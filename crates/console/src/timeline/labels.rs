//! The words on the timeline. The most important come first, and one that finds no room is left out.

use hygiene::short;

use super::Chart;
use super::canvas::Spot::{After, Before};
use super::canvas::{Canvas, LETTER_WIDTH};
use super::layers::{BANDS, EPISODE_STRIP, band_y};
use super::scale::Scale;

const JUMPS_NAMED: usize = 3;
const LONGEST_NAME: usize = 34;

pub(super) fn draw(canvas: &mut Canvas, chart: Chart<'_>, scale: &Scale<'_>) {
    let bounds = (scale.left, scale.right);
    if let Some(cut) = chart.timeline.cut.filter(|cut| scale.shows(cut.turn)) {
        let (x, y) = (scale.edge(cut.turn), scale.top + 12.0);
        let spots = [After(x + 6.0, y), Before(x - 6.0, y), Before(scale.right, y)];
        canvas.label("halo cut-label", &format!("suggested cut at turn {}", cut.turn), bounds, spots);
    }
    limits(canvas, chart, scale);
    jumps(canvas, chart, scale);
    for (_, from, _) in BANDS {
        let y = band_y(scale, from) - 4.0;
        let spots = [After(scale.left + 6.0, y), Before(scale.right - 6.0, y)];
        canvas.label("faint", &format!("{from}% of peak"), bounds, spots);
    }
    for episode in &chart.timeline.episodes {
        let (left, right) = scale.span(episode.from, episode.to);
        let room = ((right - left - 10.0) / LETTER_WIDTH) as usize;
        if let Some(area) = episode.area.as_deref().filter(|area| room >= area.chars().count().min(5)) {
            let spot = After(left + 5.0, scale.bottom + EPISODE_STRIP.1 - 6.0);
            canvas.label("name", &tail(area, room), (left, right), [spot]);
        }
    }
    for marker in chart.timeline.markers.iter().filter(|marker| chart.quotes && scale.shows(marker.turn)) {
        canvas.label("faint", &head(&marker.label), bounds, [After(scale.x(marker.turn) + 9.0, 16.0)]);
    }
}

fn limits(canvas: &mut Canvas, chart: Chart<'_>, scale: &Scale<'_>) {
    let limit = scale.points.last().map_or(chart.context.limit, |point| point.limit);
    let name = if chart.context.limit_guessed { "guessed limit" } else { "limit" };
    for (class, name, tokens) in [("halo limit-label", name, limit), ("halo faint", "window", chart.context.window)] {
        let is_above = tokens > scale.ceiling;
        let text = format!("{}{name} {}", if is_above { "↑ " } else { "" }, short(tokens));
        let y = if is_above { scale.top + 12.0 } else { scale.y(tokens) - 5.0 };
        let spots = [y, y + 18.0].into_iter().flat_map(|y| [After(scale.left + 6.0, y), Before(scale.right - 6.0, y)]);
        canvas.label(class, &text, (scale.left, scale.right), spots);
    }
}

/// A rising curve leaves room above it and to its left.
fn jumps(canvas: &mut Canvas, chart: Chart<'_>, scale: &Scale<'_>) {
    let in_view = chart.timeline.jumps.iter().filter_map(|jump| Some((jump, scale.point(jump.turn)?)));
    for (jump, point) in in_view.take(JUMPS_NAMED).filter(|(jump, _)| jump.tokens >= scale.ceiling / 40) {
        let (x, y) = (scale.x(jump.turn), scale.y(point.tokens));
        let cause = if chart.quotes && scale.width > 600.0 { head(&jump.label) } else { jump.cause.to_string() };
        let spots = [Before(x - 9.0, y - 3.0), After(x + 8.0, y + 17.0)];
        canvas.label("halo", &format!("+{} {cause}", short(jump.tokens)), (scale.left, scale.right), spots);
        canvas.symbol("jump", "h0", (x, y), "");
    }
}

fn head(text: &str) -> String {
    text.char_indices().nth(LONGEST_NAME).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// The end of a path says the most.
fn tail(text: &str, room: usize) -> String {
    match text.chars().count().saturating_sub(room) {
        0 => text.to_owned(),
        excess => std::iter::once('…').chain(text.chars().skip(excess + 1)).collect(),
    }
}
