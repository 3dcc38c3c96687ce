//! The commands that the index answers: `usage`, `savings`, `scorecard`, `insights` and `search`.

use anyhow::Result;
use query::choice::Purpose;
use query::{
    By, Filter, Hits, Insights, InsightsQuery, Question, Saved, SavingsQuery, Scorecard, ScorecardQuery, SearchQuery,
    Usage, UsageQuery,
};

use crate::app::App;
use crate::arguments::{List, SessionArg};
use crate::view;

const USAGE_ROWS_SHOWN: usize = 20;

/// `draw` gives nothing for an empty answer. That is then explained, by `if_empty` if there are sessions at all.
fn show<Q: Question>(
    mut app: App,
    question: impl FnOnce(Filter) -> Q,
    filter: Filter,
    draw: impl FnOnce(&Q::Answer) -> Option<String>,
    if_empty: &str,
) -> Result<()> {
    let answer = app.client.ask(&question(filter.clone()))?;
    let text = match draw(&answer) {
        None if !app.json && app.sessions(filter.clone())?.is_empty() => view::nothing(&filter, app.settings()),
        text => text.unwrap_or_else(|| view::paragraph("", if_empty)),
    };
    app.show(&answer, |_| text)
}

pub(crate) fn usage(app: App, list: List, by: By) -> Result<()> {
    let mut filter = list.filter();
    filter.limit = filter.limit.or((!app.json).then_some(USAGE_ROWS_SHOWN));
    let draw = |usage: &Usage| (usage.total > 0).then(|| view::usage::draw(usage));
    let for_people = (!app.json).then(|| app.settings().clone());
    show(app, |filter| UsageQuery { by, filter }, filter.clone(), draw, "These sessions' logs record no usage.")?;
    if let Some(settings) = for_people {
        super::archive::offer(&settings, &filter);
    }
    Ok(())
}

pub(crate) fn savings(app: App, list: List) -> Result<()> {
    let is_empty = |saved: &Saved| saved.savings.count + saved.compaction_freed_tokens + saved.skipped_ledger_rows == 0;
    let draw = |saved: &Saved| (!is_empty(saved)).then(|| view::savings::draw(saved, 0));
    show(app, SavingsQuery, list.filter(), draw, "No tool output has been shortened in these sessions.")
}

pub(crate) fn scorecard(app: App, list: List) -> Result<()> {
    let draw = |scorecard: &Scorecard| (scorecard.total > 0).then(|| view::scorecard::draw(scorecard));
    show(app, ScorecardQuery, list.filter(), draw, "No session has had a turn yet.")
}

pub(crate) fn insights(app: App, list: List) -> Result<()> {
    let draw = |answer: &Insights| (!answer.insights.is_empty()).then(|| view::insights::draw(&answer.insights));
    show(app, InsightsQuery, list.filter(), draw, "No costly habit shows in these sessions.")
}

pub(crate) fn search(mut app: App, words: &[String], session: Option<String>, list: List) -> Result<()> {
    let find = |name| app.find_session(&SessionArg { session: Some(name) }, Purpose::Read);
    let session = session.map(find).transpose()?.map(|session| session.id);
    let question = |filter| SearchQuery { words: words.join(" "), session, filter };
    let draw = |answer: &Hits| (!answer.hits.is_empty()).then(|| view::search::draw(&answer.hits, &words.join(" ")));
    let if_empty = format!("Nothing found. All the words must occur whole, in one message.\n{}", view::search::SYNTAX);
    show(app, question, list.filter(), draw, &if_empty)
}
