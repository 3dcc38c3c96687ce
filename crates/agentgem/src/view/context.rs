//! What fills a session's window.

use hygiene::{PromptCache, short};
use jiff::{SignedDuration, Timestamp};
use query::Contents;

use super::gauge::Bars;
use super::style::{ACCENT, DIM};
use super::table::{self, Cell, Column};
use super::{gauge, heading, paragraph, report, savings, words};

const TOOLS_SHOWN: usize = 6;
const BAR_WIDTH: usize = 24;

pub(crate) fn draw(contents: &Contents, bars: Bars) -> String {
    let bar_width = bars.width(BAR_WIDTH);
    let session = &contents.session;
    let mut text = report::masthead(session) + "\n";
    match contents.tokens {
        Some(tokens) => {
            let excess = session.context.excess().map(|excess| format!(", {}", hygiene::over_the_limit(excess)));
            text += &format!(
                "{}  {} of {} tokens{}\n\n",
                gauge::fill(session, bar_width),
                words::tokens(&session.context),
                short(session.context.limit),
                excess.unwrap_or_default()
            );
            text += &(categories(contents, tokens, bar_width) + &largest(contents));
        }
        None => text += "The size of the context is not known until the model's next reply.\n",
    }
    text.extend(contents.cache.as_ref().map(cache));
    text + &heading("Kept out of the context") + &savings::draw(&contents.saved, 2)
}

fn categories(contents: &Contents, total: u64, bar_width: usize) -> String {
    let row = |label: Cell, tokens: u64, style| {
        let share = tokens as f64 / total.max(1) as f64;
        let bar = gauge::bar(share, bar_width, style);
        [label, Cell::plain(short(tokens)), Cell::dim(hygiene::percent(share)), Cell::drawn(bar)]
    };
    let mut rows = Vec::new();
    for share in contents.categories.iter().filter(|share| share.tokens > 0) {
        rows.push(row(Cell::plain(share.name.title()), share.tokens, ACCENT));
        rows.extend(
            share
                .tools
                .iter()
                .take(TOOLS_SHOWN)
                .map(|tool| row(Cell::dim(format!("  {}", tool.name)), tool.tokens, DIM)),
        );
    }
    table::draw(2, [Column::text("", 36), Column::right(""), Column::right(""), Column::left("").optional()], rows)
}

fn largest(contents: &Contents) -> String {
    let rows = contents.largest.iter().map(|item| {
        let kind = item.category.title().to_lowercase();
        [
            Cell::plain(short(item.tokens)),
            Cell::dim(format!("turn {}", item.address)),
            Cell::plain(&item.label),
            Cell::dim(kind),
        ]
    });
    heading("Largest items")
        + &table::draw(
            2,
            [Column::right(""), Column::left(""), Column::text("", 80), Column::left("").optional()],
            rows,
        )
        + &contents
            .largest
            .first()
            .map(|item| super::how_to_read("  ", &contents.session.id, item.address))
            .unwrap_or_default()
}

fn cache(cache: &PromptCache) -> String {
    let (left, life) = (
        cache.lapses_at.duration_since(Timestamp::now()),
        words::span(SignedDuration::from_secs(cache.lifetime_seconds)),
    );
    let cost = cache.rewrite_cost_usd.map(|cost| format!(" (about {})", words::dollars(cost))).unwrap_or_default();
    let rewrite = format!("writes {} tokens again{cost}", short(cache.rewrite_tokens));
    let state = if left.is_positive() {
        format!(
            "Warm for {} more, until {}. A resume after that {rewrite}.",
            words::span(left),
            words::local(cache.lapses_at, "%H:%M")
        )
    } else {
        format!("Lapsed, {life} after the last turn. A resume {rewrite}.")
    };
    heading("Prompt cache") + &paragraph("  ", &state)
}
