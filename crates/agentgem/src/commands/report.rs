//! `report`.

use anyhow::Result;
use daemon::query::Report;

use crate::app::App;
use crate::cli::SessionArg;
use crate::view;

pub(super) fn run(mut app: App, session: &SessionArg) -> Result<()> {
    let report = Report::read(app.find_log(session)?, app.settings())?;
    app.show(&report, view::report::draw)
}
