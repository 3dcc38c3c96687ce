//! `setup` with no agent named.

use std::io::{self, IsTerminal};

use anyhow::{Result, bail, ensure};
use install::everything::{self, Need, Outcome, Part};
use install::setup::{self, SetupOptions};
use query::{Client, Filter, InsightsQuery, SessionsQuery};
use settings::{ConfigError, Settings};
use store::archive::Switch;

use crate::app;
use crate::commands::archive;
use crate::view::{self, style};

pub(super) fn run(
    options: SetupOptions,
    yes: bool,
    settings: &Settings,
    config_error: Option<ConfigError>,
) -> Result<()> {
    let plan = everything::plan(options, settings);
    let has_work = plan.iter().any(|(_, need)| matches!(need, Need::Change(_)));
    // The service's unit may be there already, and only not start.
    let is_news = plan.iter().any(|(part, need)| *part != Part::Service && matches!(need, Need::Change(_)));
    let is_news = is_news || !everything::is_set_up(settings);
    let offers_archive = Switch::read(&settings.folders.data).enabled.is_none();
    let mut wants_archive = false;
    if has_work || options.dry_run {
        app::print(&view::setup::plan(&plan, is_news && settings.nudge.desktop, offers_archive, settings))?;
        if options.dry_run {
            return show_changes(&plan, options, settings);
        }
        if !yes && !io::stdin().is_terminal() {
            return app::print(
                "\nNothing was changed, as there is no terminal to ask in. `agentgem setup --yes` does it.\n",
            );
        }
        wants_archive = !yes && ask(offers_archive)?;
    }

    let mut outcome = everything::carry_out(plan, options, settings);
    outcome.left_to_do.extend(config_error.map(|error| ("Config", error.to_string())));
    if wants_archive {
        turn_archive_on(settings, &mut outcome);
    }
    let is_first = is_news && (has_work || yes);
    if is_first && settings.nudge.desktop {
        outcome.send_test_notification();
    }
    app::print(&view::setup::outcome(&outcome, has_work))?;
    if is_first {
        app::print(
            &everything::with_caches(settings, || finding(settings))
                .unwrap_or_else(|error| format!("\nYour history cannot be read: {error:#}\n")),
        )?;
    }
    ensure!(!outcome.has_failed, "not every agent could be set up");
    Ok(())
}

fn show_changes(plan: &[(Part, Need)], options: SetupOptions, settings: &Settings) -> Result<()> {
    for (part, need) in plan {
        if let (&Part::Agent(agent), Need::Change(_)) = (part, need) {
            // A file that is ours alone would fill the screen.
            let changes = setup::run(agent, options, settings)?;
            let changes = format!("\n{changes}");
            app::print(&style::safe_lines(changes.find("\n--- ").map_or("", |start| &changes[start..])))?;
        }
    }
    app::print("\nNothing was changed.\n")
}

/// Returns whether the archive is wanted too.
fn ask(offers_archive: bool) -> Result<bool> {
    let choices = if offers_archive { "y: yes, a: yes with the archive, N: no" } else { "y/N" };
    match app::ask(&format!("\nGo ahead? [{choices}] "))?.as_str() {
        "y" | "yes" => Ok(false),
        "a" | "archive" if offers_archive => Ok(true),
        _ => bail!("not confirmed, so nothing was changed"),
    }
}

fn turn_archive_on(settings: &Settings, outcome: &mut Outcome) {
    match archive::switch(&settings.folders, true).and_then(|()| archive::copy_all(settings)) {
        Ok(()) => outcome.working.push(("Archive", "Your sessions outlive the agents' clean-up.".into())),
        Err(error) => outcome.left_to_do.push(("Archive", format!("{error:#}"))),
    }
}

fn finding(settings: &Settings) -> Result<String> {
    let mut client = Client::new(settings.clone()).with_progress(view::progress::bar());
    let first = || Filter { limit: Some(1), ..Filter::default() };
    let sessions = client.ask(&SessionsQuery(first()))?.total;
    Ok(view::setup::finding(sessions, client.ask(&InsightsQuery(first()))?.insights.first()))
}
