//! The key to those symbols that a timeline has.

use hygiene::{Cause, Verdict};

use super::canvas::{ARROW, Canvas, width_of};
use super::chart::Chart;
use super::layers::{AXIS_BASELINE, marker_shape, nudge_shape, thickness};
use super::scale::Scale;

const ROW_HEIGHT: f64 = 20.0;

/// Returns the height of the whole drawing.
pub(super) fn draw(canvas: &mut Canvas, chart: Chart<'_>, scale: &Scale<'_>) -> f64 {
    let (mut x, mut y) = (scale.left, scale.bottom + AXIS_BASELINE + ROW_HEIGHT);
    let mut entry = |class: String, shape: &str, name: String| {
        let width = 20.0 + width_of(&name);
        if x + width > scale.right {
            (x, y) = (scale.left, y + ROW_HEIGHT);
        }
        canvas.symbol(&class, shape, (x + 7.0, y), "");
        canvas.text("faint", (x + 19.0, y + 4.0), &name);
        x += width + 18.0;
    };
    let timeline = chart.timeline;
    for verdict in [Verdict::Bounded, Verdict::Mixed, Verdict::Bloated] {
        let height = thickness(verdict);
        entry(verdict.to_string(), &format!("m-7 {}h14v{height}h-14z", -height / 2.0), verdict.to_string());
    }
    for verdict in [Verdict::Mixed, Verdict::Bloated] {
        if timeline.nudges.iter().any(|nudge| nudge.verdict == verdict) {
            entry(format!("mark {verdict}"), nudge_shape(verdict), format!("nudge: {verdict}"));
        }
    }
    for kind in [Cause::Skill, Cause::Subagent] {
        if timeline.markers.iter().any(|marker| marker.kind == kind) {
            entry(format!("mark {kind}"), marker_shape(kind), kind.to_string());
        }
    }
    if timeline.epochs.len() > 1 {
        entry("compaction".into(), "m0-7v14", "context reset".into());
    }
    if !timeline.briefs.is_empty() {
        entry("mark brief".into(), ARROW, "brief carried over".into());
    }
    y + 12.0
}
