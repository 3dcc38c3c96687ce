//! `guard`: judging the guard on past sessions, and the part of it that Pi's extension calls.

use std::io;

use anyhow::Result;
use clap::{Args, Subcommand};
use indicatif::ProgressIterator;
use logs::Log;
use query::{AllReplays, Filter, ReplayQuery};
use transcript::{Agent, GuardPlace};

use crate::app::{self, App};
use crate::arguments::{SessionArg, agent_parser, misuse};
use crate::view;

#[derive(Args)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Show what the guard would have saved, lost and cost; changes nothing
    Replay(ReplayArguments),
    #[command(hide = true)]
    PiPass,
}

#[derive(Args)]
struct ReplayArguments {
    #[command(flatten)]
    session: SessionArg,
    /// Replay every session
    #[arg(long, conflicts_with = "session")]
    all: bool,
    /// Replay every session of this agent
    #[arg(long, conflicts_with = "session", value_parser = agent_parser())]
    agent: Option<Agent>,
    /// Replay the guard as it works in this agent; in pi, it shortens old output
    #[arg(long = "as", value_name = "AGENT", value_parser = agent_parser())]
    as_agent: Option<Agent>,
    /// Shorten old output as soon as it is due, whatever that costs in cache rewrites
    #[arg(long)]
    no_gate: bool,
}

pub(crate) fn run(arguments: &Arguments, json: bool) -> Result<()> {
    match &arguments.action {
        Action::Replay(arguments) => replay(App::new(json)?, arguments),
        Action::PiPass => {
            let input = io::read_to_string(io::stdin())?;
            app::print_json(&hooks::pi_pass::answer(&input, &app::load_settings()?)?, false)
        }
    }
}

fn replay(
    mut app: App,
    &ReplayArguments { ref session, all, agent, as_agent, no_gate }: &ReplayArguments,
) -> Result<()> {
    if no_gate && as_agent.is_some_and(|agent| agent.adapter().guard() != GuardPlace::Context) {
        misuse("--no-gate shortens old output, as only pi can; leave out --as").exit();
    }
    let question = |log: Log| ReplayQuery { subject: log.into(), as_agent, no_gate };
    if !all && agent.is_none() {
        let log = app.find_log(session)?;
        let replay = app.client.ask(&question(log))?;
        return app.show(&replay, view::replay::one);
    }

    let sessions = app.sessions(Filter { agent, limit: Some(0), ..Filter::default() })?;
    let replays = sessions.iter().progress().filter(|session| session.turns > 0).filter_map(|session| {
        app.client
            .ask(&question(session.log(&app.settings().folders)))
            .inspect_err(|error| tracing::warn!("left out: {error:#}"))
            .ok()
    });
    let replays: AllReplays = replays.collect();
    app.show(&replays, |all| match agent {
        _ if !all.sessions.is_empty() => view::replay::all(all),
        Some(agent) => format!("No session of {agent} was found.\n"),
        None => view::nowhere(app.settings()),
    })
}
