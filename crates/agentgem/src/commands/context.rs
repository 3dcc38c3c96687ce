//! `context`.

use anyhow::Result;
use query::ContentsQuery;

use crate::app::App;
use crate::arguments::SessionArg;
use crate::view;
use crate::view::gauge::Bars;

pub(crate) fn contents(mut app: App, session: &SessionArg) -> Result<()> {
    let contents = app.ask_about(session, ContentsQuery)?;
    app.show(&contents, |contents| view::context::draw(contents, Bars::Drawn))
}
