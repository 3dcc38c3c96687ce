//! `warm`: one catch-up, or the daemon.

use anyhow::Result;
use daemon::query::{Filter, Query, Sessions};
use daemon::server::{self, Ending};
use hygiene::counted;

use crate::app::{self, App};
use crate::cli::Warm;
use crate::view;

pub(super) fn run(arguments: &Warm, json: bool) -> Result<()> {
    if let Some(action) = arguments.service.action() {
        return super::service::run(action, json);
    }
    if !arguments.watch {
        return once(App::new(json)?, arguments.no_index);
    }
    // Exiting on a bad config would make a service loop. The daemon reports it, and loads it once it is corrected.
    let (settings, _) = app::settings_or_defaults()?;
    match server::run(settings, arguments.nudge)? {
        Ending::Stopped => Ok(()),
        Ending::AlreadyRunning => app::print("The daemon is already running; `agentgem status` shows it.\n"),
    }
}

fn once(mut app: App, skips_index: bool) -> Result<()> {
    // Unlike the status, a list waits until a daemon has caught up.
    let listed: Sessions = app.client.ask(&Query::Sessions(Filter { limit: Some(1), ..Filter::default() }))?;
    if !skips_index {
        app.client.ask_json(&Query::Usage(Filter { limit: Some(1), ..Filter::default() }))?;
    }
    let status = app.client.status()?;
    app.show(&status, |status| match listed.total {
        0 => view::nowhere(app.settings()) + &view::status::warnings(status),
        total => format!("Up to date: {}.\n{}", counted(total, "session"), view::status::warnings(status)),
    })
}
