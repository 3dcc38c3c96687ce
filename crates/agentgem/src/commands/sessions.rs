//! `sessions` and `hygiene`.

use anyhow::Result;
use daemon::logs::Session;
use daemon::query::{self, Filter, Query, Sessions};

use crate::app::App;
use crate::cli::{List, Sort};
use crate::view;

pub(super) fn history(app: App, list: List) -> Result<()> {
    show(app, Query::Sessions, list.filter(), view::sessions::history)
}

pub(super) fn leaderboard(app: App, list: List, sort: Sort) -> Result<()> {
    let sort = Some(match sort {
        Sort::Score => query::Sort::Score,
        Sort::Drift => query::Sort::Drift,
    });
    show(app, Query::Hygiene, Filter { sort, ..list.filter() }, view::sessions::leaderboard)
}

fn show(mut app: App, query: fn(Filter) -> Query, filter: Filter, table: fn(&[Session]) -> String) -> Result<()> {
    let answer: Sessions = app.client.ask(&query(filter.clone()))?;
    app.show(&answer, |Sessions { total, sessions }| match total {
        0 => view::nothing(&filter, app.settings()),
        _ => table(sessions) + &view::more(sessions.len(), *total),
    })
}
