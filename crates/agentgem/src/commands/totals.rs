//! The commands that the index answers: `usage`, `savings`, `scorecard`, `insights` and `search`.

use anyhow::Result;
use daemon::query::{By, Filter, Hits, Insights, Query, Saved, Scorecard, Sessions, Usage};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::app::App;
use crate::cli::List;
use crate::view;

const USAGE_ROWS_SHOWN: usize = 20;

/// `draw` gives nothing for an empty answer. That is then explained, by `if_empty` if there are sessions at all.
fn show<T: Serialize + DeserializeOwned>(
    mut app: App,
    query: fn(Filter) -> Query,
    filter: Filter,
    draw: impl FnOnce(&T) -> Option<String>,
    if_empty: &str,
) -> Result<()> {
    let answer: T = app.client.ask(&query(filter.clone()))?;
    let text = match draw(&answer) {
        None if !app.json && app.client.ask::<Sessions>(&Query::Sessions(filter.clone()))?.total == 0 => {
            view::nothing(&filter, app.settings())
        }
        text => text.unwrap_or_else(|| view::paragraph("", if_empty)),
    };
    app.show(&answer, |_| text)
}

pub(super) fn usage(app: App, list: List, by: By) -> Result<()> {
    let mut filter = Filter { by: Some(by), ..list.filter() };
    filter.limit = filter.limit.or((!app.json).then_some(USAGE_ROWS_SHOWN));
    let draw = |usage: &Usage| (usage.total > 0).then(|| view::usage::draw(usage));
    show(app, Query::Usage, filter, draw, "These sessions' logs record no usage.")
}

pub(super) fn savings(app: App, list: List) -> Result<()> {
    let is_empty = |saved: &Saved| saved.savings.count + saved.compaction_freed_tokens + saved.skipped_ledger_rows == 0;
    let draw = |saved: &Saved| (!is_empty(saved)).then(|| view::savings::draw(saved, 0));
    show(app, Query::Savings, list.filter(), draw, "No tool output has been shortened in these sessions.")
}

pub(super) fn scorecard(app: App, list: List) -> Result<()> {
    let draw = |scorecard: &Scorecard| (scorecard.total > 0).then(|| view::scorecard::draw(scorecard));
    show(app, Query::Scorecard, list.filter(), draw, "No session has had a turn yet.")
}

pub(super) fn insights(app: App, list: List) -> Result<()> {
    let draw = |answer: &Insights| (!answer.insights.is_empty()).then(|| view::insights::draw(&answer.insights));
    show(app, Query::Insights, list.filter(), draw, "No costly habit shows in these sessions.")
}

pub(super) fn search(app: App, words: &[String], list: List) -> Result<()> {
    let filter = Filter { q: Some(words.join(" ")), ..list.filter() };
    let draw = |answer: &Hits| (!answer.hits.is_empty()).then(|| view::search::draw(&answer.hits));
    show(
        app,
        Query::Search,
        filter,
        draw,
        "Nothing found. All the words must occur in one message, each as a whole word.",
    )
}
