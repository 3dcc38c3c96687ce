//! `status`, which is also the bare command.

mod watch;

use anyhow::Result;
use clap::Args;

use crate::app::App;
use crate::view;
use crate::view::words::Times;

#[derive(Args, Default)]
pub(crate) struct Arguments {
    /// Stay, and draw it again whenever it changes; with --json, one document a line
    #[arg(long, short)]
    pub(crate) watch: bool,
}

pub(crate) fn run(mut app: App, arguments: &Arguments) -> Result<()> {
    if arguments.watch {
        return watch::run(app.settings().clone(), app.json);
    }
    let status = app.client.status()?;
    app.show(&status, |status| view::status::draw(status, app.settings(), Times::Ago))
}
