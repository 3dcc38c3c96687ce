//! The timeline as one file to pass on. It runs no script and loads nothing.

use analysis::entries::{EntryKind, TranscriptEntry};
use hygiene::{Judgement, Worst};
use maud::{Markup, PreEscaped, html};

use crate::markup::{self, SVG_NAMESPACE, section, self_closing};
use crate::timeline::{clip, width_of};
use crate::{Chart, Findings, View};

const TIMELINE_STYLE: &str = include_str!("../web/timeline.css");
const SHEET_STYLE: &str = include_str!("../web/sheet.css");
const MARGIN: u32 = 20;
const HEADING_HEIGHT: f64 = 72.0;
/// How much wider a heading's letters are than a label's, at most.
const HEADING_SCALE: f64 = 1.8;

/// How the picture and the page of every release begin.
const OPENINGS: [&str; 2] = [
    r#"<svg xmlns="http://www.w3.org/2000/svg" class="timeline" "#,
    r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
"#,
];

/// Whether a file that begins with `head` is a [`Sheet`] that we wrote.
pub fn is_sheet(head: &[u8]) -> bool {
    OPENINGS.iter().any(|opening| head.starts_with(opening.as_bytes()))
}

pub struct Sheet<'a> {
    pub heading: String,
    /// Which agent and model, and when.
    pub byline: String,
    pub now: &'a Judgement,
    pub worst: &'a Worst,
    pub chart: Chart<'a>,
}

impl Sheet<'_> {
    /// The verdict now and, if it was ever worse, the worst; each with the class that colours it.
    fn verdicts(&self) -> Vec<(String, String)> {
        let Self { now, worst, .. } = self;
        let at_worst = (worst.verdict, format!(" · worst {} {} at turn {}", worst.verdict, worst.score, worst.turn));
        let parts = [(now.verdict, format!("{} {}", now.verdict, now.score))].into_iter();
        let parts = parts.chain((worst.score < now.score).then_some(at_worst));
        parts.map(|(verdict, words)| (verdict.to_string(), words)).collect()
    }

    pub fn svg(&self) -> String {
        let (chart, chart_height) = self.chart.draw(View::default(), true);
        let (width, height) = (View::default().width + 2 * MARGIN, HEADING_HEIGHT + chart_height + 12.0);
        let (left, right) = (MARGIN + 8, width - MARGIN - 6);
        let (verdicts, room) = (self.verdicts(), f64::from(right - left));
        let taken: f64 = verdicts.iter().map(|(_, words)| width_of(words)).sum();
        let heading = clip(&self.heading, room / HEADING_SCALE - taken);
        markup::finish(html! {
            svg xmlns=(SVG_NAMESPACE) class="timeline" width=(width) height=(height)
                viewBox={ "0 0 " (width) " " (height) }
            {
                "\n"
                style { (PreEscaped(TIMELINE_STYLE)) } "\n"
                (self_closing(html! { rect class="paper" width=(width) height=(height) rx="10"; })) "\n"
                text class="heading" x=(left) y="36" { (heading) } "\n"
                text class="faint" x=(left) y="56" { (clip(&self.byline, room)) } "\n"
                text class="heading end" x=(right) y="36" {
                    @for (class, words) in &verdicts { tspan class=(class) { (words) } }
                }
                "\n"
                g transform={ "translate(" (MARGIN) " " (HEADING_HEIGHT) ")" } { (chart) } "\n"
            }
            "\n"
        })
    }

    pub fn html(&self, findings: &Findings<'_>, transcript: &[TranscriptEntry]) -> String {
        let (chart, _) = self.chart.draw(View::default(), true);
        markup::finish(html! {
            (PreEscaped("<!doctype html>\n"))
            html lang="en" {
                "\n"
                meta charset="utf-8"; "\n"
                meta name="viewport" content="width=device-width, initial-scale=1"; "\n"
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'"; "\n"
                title { (self.heading) } "\n"
                style { (PreEscaped(SHEET_STYLE)) (PreEscaped(TIMELINE_STYLE)) } "\n"
                h1 { (self.heading) } "\n"
                p { @for (class, words) in self.verdicts() { b class=(class) { (words) } } " " small { (self.byline) } }
                "\n"
                figure { (chart) } "\n"
                div class="columns" { (findings.draw(self.now, self.worst, self.chart)) } "\n"
                (section("Transcript", transcript.iter().map(entry))) "\n"
            }
            "\n"
        })
    }
}

fn entry(TranscriptEntry { address, kind, label, text, .. }: &TranscriptEntry) -> Markup {
    html! {
        details open[matches!(kind, EntryKind::Prompt | EntryKind::Text)] {
            summary { small { "turn " (address) } " " (label) }
            // A browser drops the first line break of a `pre`, which must not be the text's own.
            pre { "\n" (text) }
        }
        "\n"
    }
}
