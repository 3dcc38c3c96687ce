//! Tokens, cost and invocations.

use hygiene::short;
use logs::{project_name, short_id};
use query::{By, Tally, Usage, UsageRow};

use super::style::{self, DIM, PLAIN, Paint, STRONG};
use super::table::{self, Cell, Column};
use super::{paragraph, words};

pub(crate) fn draw(usage: &Usage) -> String {
    let table = match usage.by {
        By::Day => tokens_table(usage, "DAY"),
        By::Week => tokens_table(usage, "WEEK OF"),
        By::Month => tokens_table(usage, "MONTH"),
        By::Agent => tokens_table(usage, "AGENT"),
        By::Project => tokens_table(usage, "PROJECT"),
        By::Model => tokens_table(usage, "MODEL"),
        By::Session => sessions_table(usage),
        By::Tool => tokens_table(usage, "TOOL"),
        By::Skill => tokens_table(usage, "SKILL"),
        By::Mcp => tokens_table(usage, "MCP SERVER"),
    };
    table + &super::more(usage.rows.len(), usage.total) + &paragraph("", &style::safe(&notes(usage)).paint(DIM))
}

fn counts_calls(usage: &Usage) -> bool {
    matches!(usage.by, By::Tool | By::Skill | By::Mcp)
}

fn tokens_table(usage: &Usage, heading: &'static str) -> String {
    let row = |name: &str, tally: &Tally, style| {
        let count = words::exact(if counts_calls(usage) { tally.invocations } else { tally.requests });
        let [input, output, written, read] =
            [tally.input, tally.output, tally.cache_write, tally.cache_read].map(short);
        [name.to_owned(), count, input, output, written, read, cost(tally)].map(|text| Cell::new(text, style))
    };
    let rows = usage.rows.iter().map(|entry| {
        row(if usage.by == By::Project { last_folders(&entry.key) } else { &entry.key }, &entry.tally, PLAIN)
    });
    let columns = [
        Column::text(heading, 48),
        Column::right(if counts_calls(usage) { "CALLS" } else { "REQUESTS" }),
        Column::right("INPUT").optional(),
        Column::right("OUTPUT"),
        Column::right("CACHE WRITE").optional(),
        Column::right("CACHE READ"),
        Column::right("COST"),
    ];
    table::draw(0, columns, rows.chain([row("Total", &usage.totals, STRONG)]))
}

/// The kinds of tokens share one column, to leave room for a title.
fn sessions_table(usage: &Usage) -> String {
    let row = |[id, days, project, title]: [&str; 4], tally: &Tally, style| {
        [id, days, project, title, &short(tally.tokens()), &cost(tally)].map(|text| Cell::new(text, style))
    };
    let rows = usage.rows.iter().map(|entry| {
        let (project, title) = (
            project_name(entry.project.as_deref()),
            entry.title.as_deref().unwrap_or(if entry.last_active.is_none() {
                "(subagents whose parent's log is gone)"
            } else {
                ""
            }),
        );
        row([short_id(&entry.key), &days(entry), project, title], &entry.tally, PLAIN)
    });
    let columns = [
        Column::text("SESSION", 32),
        Column::left("DATE"),
        Column::text("PROJECT", 16).optional(),
        Column::text("TITLE", 60),
        Column::right("TOKENS").optional(),
        Column::right("COST"),
    ];
    table::draw(0, columns, rows.chain([row(["Total", "", "", ""], &usage.totals, STRONG)]))
}

/// `2026-01-30`, or `2026-01-30..02-02` for a session of several days.
fn days(session: &UsageRow) -> String {
    let Some((started, last_active)) = session.started.zip(session.last_active) else { return String::new() };
    let [first, last] = [started, last_active].map(|time| words::local(time, "%Y-%m-%d"));
    if first == last { first } else { format!("{first}..{}", words::local(last_active, "%m-%d")) }
}

fn cost(tally: &Tally) -> String {
    match tally.cost_usd {
        Some(cost) if tally.unpriced_tokens > 0 || tally.cost_is_lower_bound => words::dollars(cost) + "+",
        Some(cost) => words::dollars(cost),
        None if tally.unpriced_tokens > 0 => "unpriced".to_owned(),
        None => String::new(),
    }
}

fn notes(usage: &Usage) -> String {
    let mut notes = vec!["Costs are at list prices, unless the config has others.".to_owned()];
    if usage.totals.cost_is_lower_bound {
        notes.push("A cost with + is a lower bound: some logs count fewer tokens than were used.".to_owned());
    }
    notes.extend(usage.from.map(|day| format!("The figures run from {day}, the first day of which there is a log.")));
    if counts_calls(usage) {
        notes.push("A request's tokens count toward the first call that it made.".to_owned());
    }
    if !usage.unpriced_models.is_empty() {
        let models = usage.unpriced_models.join(", ");
        notes.push(format!("No price is known for {models}; add one under [prices] in the config."));
    }
    notes.join(" ")
}

/// Checkouts of one name are told apart by the folder above them.
pub(super) fn last_folders(path: &str) -> &str {
    path.rmatch_indices(['/', '\\']).nth(1).map_or(path, |(separator, _)| &path[separator + 1..])
}
