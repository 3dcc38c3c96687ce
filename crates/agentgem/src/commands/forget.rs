//! `forget`.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, ensure};
use archive::Family;
use clap::{ArgGroup, Args};
use logs::Session;
use query::{Client, Filter, SessionsQuery, Since};
use settings::ProjectPattern;
use transcript::Host;

use super::archive::{named, warn_of_damage};
use crate::app::{self, App};
use crate::arguments::{TimeArg, anchored};
use crate::view;

#[derive(Args)]
#[command(group = ArgGroup::new("which").required(true).multiple(true))]
pub(crate) struct Arguments {
    /// A session's id, the start of one, or the path of its log
    #[arg(group = "which", conflicts_with_all = ["project", "before"])]
    session: Option<String>,
    /// All sessions of this project: its folder's name, or a path
    #[arg(long, group = "which", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    project: Option<String>,
    /// All sessions that were last active before then: 90d, 6mo, 2026-01 or 2026-01-31
    #[arg(long, group = "which", value_name = "TIME")]
    before: Option<TimeArg<Since>>,
    /// Do not ask
    #[arg(long, short)]
    yes: bool,
}

pub(crate) fn run(mut app: App, arguments: Arguments) -> Result<()> {
    let sessions = app.sessions(Filter { limit: Some(0), ..Filter::default() })?;
    let by_id: HashMap<_, _> =
        sessions.iter().rev().map(|it| ((it.agent, it.id.as_str(), it.project.as_deref()), it)).collect();
    let session_of =
        |family: &Family| by_id.get(&(family.agent, family.id.as_str(), family.project.as_deref())).copied();
    let yes = arguments.yes;
    let chosen = choose(&app, arguments, &session_of)?;
    if !yes {
        let question = view::forget::question(&chosen, &session_of);
        app::confirm(&question, "`forget` asks before it deletes")?;
    }

    let has_daemon = app.client.status()?.daemon.running;
    archive::stop_reading(app.settings(), &chosen)?;
    let settings = app::load_settings()?;
    if has_daemon {
        // It answers only once it has dropped them, and emptied the cache that it holds.
        let mut client = Client::new(settings.clone()).with_progress(view::progress::bar());
        client.ask(&SessionsQuery(Filter { limit: Some(1), ..Filter::default() }))?;
    }
    archive::erase(&settings, &chosen)?;
    warn_of_damage(&settings);
    app::print(
        &(if yes { view::forget::list(&chosen, &session_of) } else { String::new() } + &view::forget::done(&chosen)),
    )
}

fn choose<'s>(
    app: &App,
    arguments: Arguments,
    session_of: &dyn Fn(&Family) -> Option<&'s Session>,
) -> Result<Vec<Family>> {
    let mut families = archive::families(app.settings());
    if let Some(name) = &arguments.session {
        return named(families, name).map(|family| vec![family]);
    }
    if let Some(project) = arguments.project {
        let (project, home) = (anchored(project), &app.settings().folders.home);
        let (pattern, path) = (ProjectPattern::new(&project, home), app.settings().machine().expand(&project));
        // Unlike in a list, a path does not stand for the whole repository that it lies in.
        let is_inside = |folder: &Option<String>| folder.as_ref().is_some_and(|it| Path::new(it).starts_with(&path));
        families.retain(|family| {
            pattern.matches(family.project.as_deref())
                && (path.is_relative() || is_inside(&family.project) || is_inside(&family.folder))
        });
    }
    if let Some(before) = arguments.before.map(TimeArg::accept) {
        families.retain(|family| session_of(family).map_or(family.modified, |it| it.last_active) < before.instant());
    }
    ensure!(!families.is_empty(), "no session matches, so nothing was changed");
    Ok(families)
}
