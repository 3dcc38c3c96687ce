//! `context` and `handoff`.

use anyhow::Result;
use daemon::query::{Contents, Handoff};

use crate::app::App;
use crate::cli::SessionArg;
use crate::view;

pub(super) fn contents(mut app: App, session: &SessionArg) -> Result<()> {
    let contents = Contents::read(app.find_log(session)?, app.settings())?;
    app.show(&contents, view::context::draw)
}

pub(super) fn handoff(mut app: App, session: &SessionArg) -> Result<()> {
    let handoff = Handoff::read(app.find_log(session)?, app.settings())?;
    app.show(&handoff, |handoff| view::style::safe_lines(&handoff.text) + "\n")
}
