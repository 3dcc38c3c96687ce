//! Runs the command that was asked for.

use std::process::ExitCode;

use anyhow::Result;
use clap::CommandFactory;
use tracing::level_filters::LevelFilter;

use crate::app::App;
use crate::cli::{Cli, Command};
use crate::commands::{
    archive, console, context, demo, doctor, embedded, focus, forget, guard, handoff, manual, mcp, nudges, recall,
    report, run, service, sessions, setup, show, silence, status, totals, uninstall, warm,
};

pub(crate) fn run(Cli { command, json }: Cli) -> Result<ExitCode> {
    let command = command.unwrap_or(Command::Status(Default::default()));
    start_logging(&command);
    let app = || App::new(json);
    match command {
        Command::Status(arguments) => status::run(app()?, &arguments),
        Command::Focus(arguments) => focus::run(app()?, &arguments),
        Command::Warm(arguments) => warm::run(&arguments, json),
        Command::Sessions(list) => sessions::history(app()?, list),
        Command::Hygiene { list, sort } => sessions::leaderboard(app()?, list, sort),
        Command::Report(arguments) => report::run(app()?, &arguments),
        Command::Console(arguments) => console::run(app()?, &arguments),
        Command::Context(session) => context::contents(app()?, &session),
        Command::Handoff(arguments) => handoff::run(app()?, &arguments),
        Command::Show(arguments) => show::run(app()?, &arguments),
        Command::Savings(scope) => totals::savings(app()?, scope),
        Command::Usage { list, by } => totals::usage(app()?, list, by),
        Command::Scorecard(list) => totals::scorecard(app()?, list),
        Command::Insights(list) => totals::insights(app()?, list),
        Command::Search { words, session, list } => totals::search(app()?, &words, session, list),
        Command::Archive(action) => archive::run(action, json),
        Command::Forget(arguments) => forget::run(app()?, arguments),
        Command::Setup(arguments) => setup::run(&arguments),
        Command::Statusline => embedded::status_line(),
        Command::Hook(arguments) => embedded::hook(&arguments),
        Command::Run(arguments) => return run::run(&arguments),
        Command::Recall(arguments) => recall::run(&arguments),
        Command::Mcp(arguments) => mcp::run(&arguments),
        Command::Nudges { list, follow } => nudges::run(app()?, list, follow),
        Command::Guard(arguments) => guard::run(&arguments, json),
        Command::Snooze(arguments) => silence::snooze(&arguments),
        Command::Mute(arguments) => silence::mute(app()?, &arguments),
        Command::Service(action) => service::run(action, json),
        Command::Doctor(arguments) => return doctor::run(&arguments, json),
        Command::Demo(arguments) => demo::run(&arguments, json),
        Command::Uninstall(arguments) => uninstall::run(&arguments),
        Command::Completions { shell } => manual::completions(Cli::command(), shell),
        Command::Man { folder } => manual::man(Cli::command(), &folder),
    }?;
    Ok(ExitCode::SUCCESS)
}

fn start_logging(command: &Command) {
    let is_daemon = matches!(command, Command::Warm(warm) if warm.watch);
    let usual = match command {
        // Warnings name logs, which a bug report must not. The checks cover the same ground.
        Command::Doctor(_) => LevelFilter::OFF,
        // They would be written over the view, which has the same among its problems.
        Command::Status(status) if status.watch => LevelFilter::OFF,
        _ if is_daemon => LevelFilter::INFO,
        _ => LevelFilter::WARN,
    };
    let chosen = std::env::var("AGENTGEM_LOG").ok().filter(|level| !level.is_empty());
    let level = chosen.and_then(|level| level.parse().ok()).unwrap_or(usual);
    // Reporting a failed write would itself write to stderr, and panic if that is a full disk or a closed pipe.
    let logger = tracing_subscriber::fmt().log_internal_errors(false).with_writer(std::io::stderr);
    let logger = logger.with_max_level(level).with_target(false);
    if is_daemon { logger.init() } else { logger.without_time().init() }
}
