//! The timeline's shapes, from back to front.

use hygiene::{Cause, Point, Timeline, Verdict, short};

use super::canvas::{ARROW, CIRCLE, Canvas, DIAMOND, SQUARE, TRIANGLE};
use super::chart::Chart;
use super::scale::{Scale, ticks};

/// The class of each band, and where it begins and ends in percent of the peak.
pub(super) const BANDS: [(&str, u64, u64); 2] = [("amber", 50, 80), ("red", 80, 100)];
/// The strips under the plot, as distances from its bottom.
pub(super) const EPISODE_STRIP: (f64, f64) = (3.0, 23.0);
const VERDICT_BASE: f64 = 36.0;
pub(super) const AXIS_BASELINE: f64 = 51.0;
const AREA_COLOURS: usize = 6;
const MAX_HINTS: usize = 250;

pub(super) fn draw(canvas: &mut Canvas, chart: Chart<'_>, scale: &Scale<'_>) {
    let across = (scale.left, scale.right);
    for (class, from, to) in BANDS {
        canvas.rect(&format!("band {class}"), across, (band_y(scale, to), band_y(scale, from)), "");
    }
    // The bands stay out from under the curve, where they would muddy the episodes' colours.
    let curve = outline(chart.timeline, scale, scale.from, scale.to);
    canvas.line("paper", curve.iter().copied().chain([(scale.right, scale.bottom), (scale.left, scale.bottom)]));
    axes(canvas, scale);
    episodes(canvas, chart.timeline, scale);
    verdicts(canvas, scale);
    limits(canvas, chart, scale);
    canvas.line("curve", curve);
    let cut = chart.timeline.cut.map(|cut| ("cut", cut.turn));
    let resets = chart.timeline.epochs.iter().skip(1).map(|&turn| ("compaction", turn));
    for (class, turn) in resets.chain(cut).filter(|&(_, turn)| scale.shows(turn)) {
        canvas.line(class, [scale.top, scale.bottom].map(|y| (scale.edge(turn), y)));
    }
    symbols(canvas, chart, scale);
}

pub(super) fn band_y(scale: &Scale<'_>, percent: u64) -> f64 {
    scale.y((scale.peak as f64 * percent as f64 / 100.0) as u64)
}

fn axes(canvas: &mut Canvas, scale: &Scale<'_>) {
    for tokens in ticks(0, scale.ceiling, 7.0) {
        canvas.line("grid", [scale.left, scale.right].map(|x| (x, scale.y(tokens))));
        canvas.text("faint end", (scale.left - 7.0, scale.y(tokens) + 4.0), &short(tokens));
    }
    let baseline = scale.bottom + AXIS_BASELINE;
    canvas.text("faint end", (scale.left - 7.0, scale.bottom + EPISODE_STRIP.1 - 5.0), "area");
    canvas.text("faint end", (scale.left - 7.0, baseline), "turn");
    for turn in ticks(scale.from.into(), scale.to.into(), scale.width / 70.0) {
        canvas.text("faint middle", (scale.x(turn as u32).min(scale.width - 16.0), baseline), &turn.to_string());
    }
}

/// The curve over a run of turns, from the left edge of the first to the right edge of the last.
fn outline(timeline: &Timeline, scale: &Scale<'_>, from: u32, to: u32) -> Vec<(f64, f64)> {
    let is_reset = |turn: u32| timeline.epochs.binary_search(&turn).is_ok();
    let mut corners = Vec::new();
    for point in (from..=to).filter_map(|turn| scale.point(turn)) {
        let (turn, y) = (point.turn, scale.y(point.tokens));
        // Within an epoch the curve meets its neighbour half way; at a compaction it drops straight down.
        let toward = |other: u32, is_apart: bool| {
            scale.point(other).filter(|_| !is_apart).map_or(y, |other| y.midpoint(scale.y(other.tokens)))
        };
        if turn == from.max(scale.from) || is_reset(turn) {
            corners.push((scale.edge(turn), toward(turn.saturating_sub(1), is_reset(turn))));
        }
        corners.push((scale.x(turn), y));
        if turn == to.min(scale.to) || is_reset(turn + 1) {
            corners.push((scale.edge(turn + 1), toward(turn + 1, is_reset(turn + 1))));
        }
    }
    corners
}

/// Areas take their colours in the order in which they first come, as they do in the console's rail.
fn episodes(canvas: &mut Canvas, timeline: &Timeline, scale: &Scale<'_>) {
    let mut areas: Vec<&str> = Vec::new();
    for episode in &timeline.episodes {
        let colour = episode.area.as_deref().map_or("area-none".to_owned(), |area| {
            let index = areas.iter().position(|&known| known == area).unwrap_or(areas.len());
            if index == areas.len() {
                areas.push(area);
            }
            format!("area-{}", index % AREA_COLOURS)
        });
        let (left, right) = scale.span(episode.from, episode.to);
        if left < right {
            let floor = [(right, scale.bottom), (left, scale.bottom)];
            let shape = outline(timeline, scale, episode.from, episode.to).into_iter().chain(floor);
            canvas.line(&format!("shade {colour}"), shape);
            let title =
                format!("{}: turns {}–{}", episode.area.as_deref().unwrap_or("no area"), episode.from, episode.to);
            let gap = if right - left > 6.0 { 1.0 } else { 0.0 };
            let strip = (scale.bottom + EPISODE_STRIP.0, scale.bottom + EPISODE_STRIP.1);
            canvas.rect(&format!("episode {colour}"), (left, right - gap), strip, &title);
        }
    }
}

/// A heavier verdict is a thicker ribbon, so it reads without colour.
pub(super) fn thickness(verdict: Verdict) -> f64 {
    match verdict {
        Verdict::Bounded => 2.0,
        Verdict::Mixed => 6.0,
        Verdict::Bloated => 10.0,
    }
}

fn span_of(scale: &Scale<'_>, run: &[Point]) -> (f64, f64) {
    scale.span(run[0].turn, run[run.len() - 1].turn)
}

fn verdicts(canvas: &mut Canvas, scale: &Scale<'_>) {
    let base = scale.bottom + VERDICT_BASE;
    for run in scale.points.chunk_by(|a, b| a.verdict == b.verdict) {
        let verdict = run[0].verdict;
        canvas.rect(&verdict.to_string(), span_of(scale, run), (base - thickness(verdict), base), "");
    }
}

fn limits(canvas: &mut Canvas, chart: Chart<'_>, scale: &Scale<'_>) {
    let mut level = |class, (left, right), tokens| {
        if tokens <= scale.ceiling {
            canvas.line(class, [left, right].map(|x| (x, scale.y(tokens))));
        }
    };
    level("window", (scale.left, scale.right), chart.context.window);
    for run in scale.points.chunk_by(|a, b| a.limit == b.limit) {
        level("limit", span_of(scale, run), run[0].limit);
    }
}

pub(super) fn nudge_shape(verdict: Verdict) -> &'static str {
    if verdict == Verdict::Bloated { SQUARE } else { TRIANGLE }
}

pub(super) fn marker_shape(kind: Cause) -> &'static str {
    if kind == Cause::Skill { DIAMOND } else { CIRCLE }
}

fn symbols(canvas: &mut Canvas, chart: Chart<'_>, scale: &Scale<'_>) {
    for marker in chart.timeline.markers.iter().filter(|marker| scale.shows(marker.turn)) {
        let name = if chart.quotes { &marker.label } else { "" };
        let (x, title) = (scale.x(marker.turn), format!("turn {}: {} {name}", marker.turn, marker.kind));
        canvas.leading_to(marker.address, marker.turn, |canvas| {
            canvas.symbol(&format!("mark {}", marker.kind), marker_shape(marker.kind), (x, 12.0), &title);
        });
        canvas.reserve((x - 5.0, x + 5.0), 16.0);
    }
    for brief in &chart.timeline.briefs {
        // The next reply is the first to have it.
        let turn = (brief.turn + 1).min(chart.timeline.curve.len() as u32);
        if scale.shows(turn) {
            let (spot, title) =
                ((scale.edge(turn) + 5.0, scale.bottom - 9.0), format!("turn {brief}: a brief was carried over"));
            canvas.leading_to(*brief, turn, |canvas| canvas.symbol("mark brief", ARROW, spot, &title));
        }
    }
    for nudge in &chart.timeline.nudges {
        let Some(point) = scale.point(nudge.turn) else { continue };
        let (x, y) = (scale.x(nudge.turn), scale.y(point.tokens));
        let title = format!("turn {}: nudge, {}", nudge.turn, nudge.verdict);
        canvas.symbol(&format!("mark {}", nudge.verdict), nudge_shape(nudge.verdict), (x, y), &title);
        canvas.reserve((x - 6.0, x + 6.0), y + 4.0);
    }
}

/// Unseen columns whose tooltips stand in for the console's script.
pub(super) fn hints(canvas: &mut Canvas, scale: &Scale<'_>) {
    for run in scale.points.chunks(scale.points.len().div_ceil(MAX_HINTS)) {
        let Point { turn, tokens, verdict, score, .. } = &run[0];
        let title = format!("turn {turn}: {} tokens, {verdict} {score}", short(*tokens));
        canvas.rect("hint", span_of(scale, run), (scale.top, scale.bottom), &title);
    }
}
