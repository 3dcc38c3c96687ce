//! `warm`: one catch-up, or the daemon.

use anyhow::Result;
use clap::Args;
use daemon::Ending;
use hygiene::counted;
use query::{By, Filter, SessionsQuery, UsageQuery};

use super::{archive, service};
use crate::app::{self, App};
use crate::view;

#[derive(Args)]
pub(crate) struct Arguments {
    /// Keep running and follow the logs as they grow
    #[arg(long, conflicts_with = "json")]
    pub(crate) watch: bool,
    /// Notify when a live session's verdict worsens
    #[arg(long, requires = "watch")]
    nudge: bool,
    /// Stop after the verdicts, and leave usage and search for when they are asked for
    #[arg(long, conflicts_with_all = ["watch", "install_service", "uninstall_service"])]
    no_index: bool,
    #[command(flatten)]
    service: service::WarmFlags,
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Result<()> {
    if let Some(action) = arguments.service.action() {
        return service::run(action, json);
    }
    if !arguments.watch {
        return once(App::new(json)?, arguments.no_index);
    }
    // Exiting on a bad config would make a service loop. The daemon reports it, and loads it once it is corrected.
    let (settings, _) = app::settings_or_defaults()?;
    match daemon::run(settings, arguments.nudge)? {
        Ending::Stopped => Ok(()),
        Ending::AlreadyRunning => app::print("The daemon is already running; `agentgem status` shows it.\n"),
    }
}

fn once(mut app: App, skips_index: bool) -> Result<()> {
    // A cap may drop sessions, so this comes before the count. If it fails, the caches are still warmed.
    let copied = archive::copy_all(app.settings());
    // Unlike the status, a list waits until a daemon has caught up.
    let listed = app.client.ask(&SessionsQuery(Filter { limit: Some(1), ..Filter::default() }))?;
    if !skips_index {
        app.client.ask(&UsageQuery { by: By::Day, filter: Filter { limit: Some(1), ..Filter::default() } })?;
    }
    copied?;
    let status = app.client.status()?;
    app.show(&status, |status| match listed.total {
        0 => view::nowhere(app.settings()) + &view::status::warnings(status),
        total => format!("Up to date: {}.\n{}", counted(total, "session"), view::status::warnings(status)),
    })
}
