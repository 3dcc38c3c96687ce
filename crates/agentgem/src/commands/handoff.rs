//! `handoff`.

use anyhow::Result;
use clap::Args;
use query::HandoffQuery;

use crate::app::App;
use crate::arguments::SessionArg;
use crate::view;

#[derive(Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    session: SessionArg,
}

pub(crate) fn run(mut app: App, arguments: &Arguments) -> Result<()> {
    let handoff = app.ask_about(&arguments.session, HandoffQuery::new)?;
    app.show(&handoff, |handoff| view::style::safe_lines(&handoff.text) + "\n")
}
