//! The timeline as one file to pass on. It runs no script and loads nothing.

use analysis::entries::{EntryKind, TranscriptEntry};
use hygiene::{Finding, Judgement, Worst, counted, short};
use maud::{Markup, PreEscaped, html};

use crate::markup::{self, SVG_NAMESPACE, self_closing};
use crate::{Chart, View};

const TIMELINE_STYLE: &str = include_str!("../web/timeline.css");
const SHEET_STYLE: &str = include_str!("../web/sheet.css");
const MARGIN: u32 = 20;
const HEADING_HEIGHT: f64 = 72.0;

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
    fn verdict(&self) -> String {
        let Self { now, worst, .. } = self;
        let at_worst = format!(" · worst {} {} at turn {}", worst.verdict, worst.score, worst.turn);
        format!("{} {}{}", now.verdict, now.score, if worst.score < now.score { &at_worst } else { "" })
    }

    pub fn svg(&self) -> String {
        let (chart, chart_height) = self.chart.draw(View::default(), true);
        let (width, height) = (View::default().width + 2 * MARGIN, HEADING_HEIGHT + chart_height + 12.0);
        let (left, right) = (MARGIN + 8, width - MARGIN - 6);
        markup::finish(html! {
            svg xmlns=(SVG_NAMESPACE) class="timeline" width=(width) height=(height)
                viewBox={ "0 0 " (width) " " (height) }
            {
                "\n"
                style { (PreEscaped(TIMELINE_STYLE)) } "\n"
                (self_closing(html! { rect class="paper" width=(width) height=(height) rx="10"; })) "\n"
                text class="heading" x=(left) y="36" { (self.heading) } "\n"
                text class="faint" x=(left) y="56" { (self.byline) } "\n"
                text class={ "heading end " (self.now.verdict) } x=(right) y="36" { (self.verdict()) } "\n"
                g transform={ "translate(" (MARGIN) " " (HEADING_HEIGHT) ")" } { (chart) } "\n"
            }
            "\n"
        })
    }

    pub fn html(&self, transcript: &[TranscriptEntry]) -> String {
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
                p { b class=(self.now.verdict) { (self.verdict()) } " " small { (self.byline) } } "\n"
                figure { (chart) } "\n"
                div class="columns" { (self.factors()) (self.jumps()) (self.episodes()) } "\n"
                (section("Transcript", transcript.iter().map(entry))) "\n"
            }
            "\n"
        })
    }

    fn factors(&self) -> Markup {
        let rows = self.worst.factors.iter().map(|Finding { id, weight, detail, advice }| {
            html! { p { b { (id) } " −" (weight) br; (detail) br; small { (advice) } } }
        });
        section(&format!("Factors at turn {}", self.worst.turn), rows)
    }

    fn jumps(&self) -> Markup {
        let rows = self.chart.timeline.jumps.iter().map(|jump| {
            let cause = if self.chart.quotes { jump.label.clone() } else { jump.cause.to_string() };
            html! { p { b { "+" (short(jump.tokens)) } " " (cause) " " small { "turn " (jump.turn) } } }
        });
        section("Biggest jumps", rows)
    }

    fn episodes(&self) -> Markup {
        let rows = self.chart.timeline.episodes.iter().filter_map(|episode| {
            let (area, turns) = (episode.area.as_ref()?, counted(episode.to + 1 - episode.from, "turn"));
            Some(html! { p { (area) " " small { (turns) " from turn " (episode.from) } } })
        });
        section("Areas", rows)
    }
}

fn section(title: &str, rows: impl Iterator<Item = Markup>) -> Markup {
    let mut rows = rows.peekable();
    html! {
        @if rows.peek().is_some() {
            section { h2 { (title) } @for row in rows { (row) } } "\n"
        }
    }
}

fn entry(TranscriptEntry { turn, kind, label, text, .. }: &TranscriptEntry) -> Markup {
    html! {
        details open[matches!(kind, EntryKind::Prompt | EntryKind::Text)] {
            summary { small { "turn " (turn) } " " (label) }
            // A browser drops the first line break of a `pre`, which must not be the text's own.
            pre { "\n" (text) }
        }
        "\n"
    }
}
