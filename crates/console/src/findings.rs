//! What the console says beside a timeline, for the file to share. What quotes the transcript needs [`Chart::quotes`].

use analysis::savings::Savings;
use hygiene::{Category, Finding, Judgement, LargeItem, Timeline, Worst, counted, percent, short};
use maud::{Markup, html};

use crate::Chart;
use crate::markup::section;

/// Those that a chart does not hold.
pub struct Findings<'a> {
    pub advice: Option<&'a str>,
    pub skipped_lines: u64,
    /// What fills the window.
    pub categories: Vec<(Category, u64)>,
    pub largest: &'a [LargeItem],
    pub saved_by_agents: &'a Savings,
    pub saved_by_agentgem: &'a Savings,
    pub compaction_freed_tokens: u64,
}

impl Findings<'_> {
    pub(crate) fn draw(&self, now: &Judgement, worst: &Worst, chart: Chart<'_>) -> Markup {
        html! {
            (self.standing(chart))
            (factors("Factors now", &now.factors, true))
            @if worst.score < now.score { (factors(&format!("Factors at turn {}", worst.turn), &worst.factors, false)) }
            (jumps(chart))
            (areas(chart.timeline))
            (self.window())
            (self.largest_items(chart.quotes))
            (self.savings())
        }
    }

    fn standing(&self, Chart { timeline, context, quotes }: Chart<'_>) -> Markup {
        let size = |tokens| {
            format!("{}{} of {}", if context.estimated { "~" } else { "" }, short(tokens), short(context.limit))
        };
        let skipped = || format!("Skipped {} that could not be read.", counted(self.skipped_lines, "line"));
        let lines = [
            context.tokens.map(size).or_else(|| (!timeline.curve.is_empty()).then(|| "Just compacted".to_owned())),
            context.distance_to_limit(),
            Some(format!("Limit: {}", context.limit_source)),
            timeline.cut.map(|cut| {
                format!(
                    "A fresh session from turn {} would have sent {} fewer tokens.",
                    cut.turn,
                    short(cut.saved_tokens)
                )
            }),
            timeline.briefs.last().map(|address| format!("A brief was carried over at turn {address}.")),
            // It may name a command.
            self.advice.filter(|_| quotes).map(str::to_owned),
            (self.skipped_lines > 0).then(skipped),
        ];
        section("Now", lines.into_iter().flatten().map(|line| html! { p { (line) } }))
    }

    fn window(&self) -> Markup {
        let total: u64 = self.categories.iter().map(|(_, tokens)| tokens).sum();
        let rows = self.categories.iter().filter(|(_, tokens)| *tokens > 0).map(|&(category, tokens)| {
            html! { p { b { (short(tokens)) } " " (category.title()) " " small { (percent(tokens as f64 / total as f64)) } } }
        });
        section("What fills the window", rows)
    }

    fn largest_items(&self, quotes: bool) -> Markup {
        let rows = self.largest.iter().map(|LargeItem { category, label, tokens, address, .. }| {
            let name = if quotes { label } else { category.title() };
            html! { p { b { (short(*tokens)) } " " (name) " " small { "turn " (address) } } }
        });
        section("Largest items", rows)
    }

    fn savings(&self) -> Markup {
        let parts = [("your agents", self.saved_by_agents), ("agentgem", self.saved_by_agentgem)];
        let rows = parts.into_iter().filter(|(_, savings)| savings.saved_tokens > 0).map(|(whom, savings)| {
            html! { p { b { @if savings.estimated { "~" } (short(savings.saved_tokens)) } " tokens saved by " (whom) } }
        });
        let freed = Some(self.compaction_freed_tokens).filter(|&tokens| tokens > 0);
        section(
            "Savings",
            rows.chain(freed.map(|tokens| html! { p { "Compaction freed " (short(tokens)) " tokens." } })),
        )
    }
}

fn factors(title: &str, findings: &[Finding], advises: bool) -> Markup {
    let rows = findings.iter().map(|Finding { id, weight, detail, advice, address }| {
        html! {
            p { b { (id) } " −" (weight) " " small { "turn " (address) } br; (detail) @if advises { br; small { (advice) } } }
        }
    });
    section(title, rows)
}

fn jumps(chart: Chart<'_>) -> Markup {
    let rows = chart.timeline.jumps.iter().map(|jump| {
        let cause = if chart.quotes { jump.label.clone() } else { jump.cause.to_string() };
        html! { p { b { "+" (short(jump.tokens)) } " " (cause) " " small { "turn " (jump.address) } } }
    });
    section("Biggest jumps", rows)
}

fn areas(timeline: &Timeline) -> Markup {
    let rows = timeline.episodes.iter().filter_map(|episode| {
        let (area, turns) = (episode.area.as_ref()?, counted(episode.to + 1 - episode.from, "turn"));
        Some(html! { p { (area) " " small { (turns) " from turn " (episode.from) } } })
    });
    section("Areas", rows)
}
