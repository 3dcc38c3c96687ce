//! The words on the timeline. The most important come first, and one that finds no room is left out.

use hygiene::short;
use transcript::{one_line, paths};

use super::canvas::Canvas;
use super::canvas::Spot::{After, Before};
use super::chart::Chart;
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
        let Some(area) = episode.area.as_deref() else { continue };
        // The short name is written only if the whole one has found no room.
        for name in [area, paths::name(area)] {
            canvas.label("name", name, (left, right - 2.0), [After(left + 5.0, scale.bottom + EPISODE_STRIP.1 - 6.0)]);
        }
    }
    for marker in chart.timeline.markers.iter().filter(|marker| chart.quotes && scale.shows(marker.turn)) {
        let spots = [After(scale.x(marker.turn) + 9.0, 16.0)];
        canvas.leading_to(marker.address, marker.turn, |canvas| {
            canvas.label("faint", &brief(&marker.label), bounds, spots)
        });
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
    for (jump, point) in in_view.take(JUMPS_NAMED).filter(|(jump, _)| jump.tokens >= scale.ceiling / 60) {
        let (x, y) = (scale.x(jump.turn), scale.y(point.tokens));
        let cause = if chart.quotes && scale.width > 600.0 { brief(&jump.label) } else { jump.cause.to_string() };
        let spots = [Before(x - 9.0, y - 3.0), After(x + 8.0, y + 17.0)];
        canvas.leading_to(jump.address, jump.turn, |canvas| {
            canvas.label("halo", &format!("+{} {cause}", short(jump.tokens)), (scale.left, scale.right), spots);
            canvas.symbol("jump", "h0", (x, y), "");
        });
    }
}

/// A label cut to size, first by leaving out the folders of its paths.
fn brief(label: &str) -> String {
    if label.chars().count() <= LONGEST_NAME {
        return label.to_owned();
    }
    one_line(&label.split(' ').map(paths::name).collect::<Vec<_>>().join(" "), LONGEST_NAME)
}
