//! The commands that an agent calls. Whatever goes wrong, they stay quiet and exit with 0.

use std::io::{self, IsTerminal, Read, Write};
use std::panic::UnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::{ArgGroup, Args};
use settings::{Folders, Settings};
use signal_hook::consts::SIGXFSZ;
use transcript::Agent;

use crate::arguments::agent_parser;
use crate::{app, view};

/// Less than the time that `setup` gives the carry hook, after which the agent would show an error.
const CARRY_TIMEOUT: Duration = Duration::from_secs(8);

#[derive(Args, Default)]
#[command(group = ArgGroup::new("of_agent").args(["carry", "state"]))]
pub(crate) struct HookArguments {
    /// Shorten oversized results of Bash and MCP tools, instead of nudging
    #[arg(long)]
    guard: bool,
    /// Give the session a brief after a compaction or a fresh start, instead of nudging
    #[arg(long, requires = "agent", conflicts_with = "guard")]
    carry: bool,
    /// Note whether the session waits or has ended, instead of nudging
    #[arg(long, requires = "agent", conflicts_with = "guard")]
    state: bool,
    /// The agent that calls
    #[arg(long, requires = "of_agent", value_parser = agent_parser())]
    agent: Option<Agent>,
}

pub(crate) fn status_line() -> Result<()> {
    run(|input| {
        let line = hooks::status_line::read(input, forgiving_settings()?)?;
        Ok(Some(view::status_line::draw(line.as_ref())))
    })
}

pub(crate) fn hook(arguments: &HookArguments) -> Result<()> {
    if let Some(agent) = arguments.agent.filter(|_| arguments.carry) {
        exit_after(CARRY_TIMEOUT);
        return run(move |input| hooks::carry_hook::answer(agent, input, forgiving_settings()?));
    }
    if let Some(agent) = arguments.agent.filter(|_| arguments.state) {
        return run(move |input| hooks::state_hook::note(agent, input, &Folders::of_user()?).map(|()| None));
    }
    if arguments.guard {
        // The defaults must not stand in for a broken config here: they could expire outputs that the user wants kept.
        return run(|input| hooks::guard_hook::answer(input, &app::load_settings()?));
    }
    run(|input| hooks::nudge_hook::answer(input, forgiving_settings()?))
}

/// Ends the process whatever it waits for, but never in the middle of its answer.
fn exit_after(timeout: Duration) {
    let _ = std::thread::Builder::new().spawn(move || {
        std::thread::sleep(timeout);
        let _answer_is_whole = io::stdout().lock();
        std::process::exit(0);
    });
}

/// `status` and `doctor` tell of a broken config. Here it would be told at every step.
fn forgiving_settings() -> Result<Settings> {
    Ok(app::settings_or_defaults()?.0)
}

/// `answer` takes the agent's JSON, and gives what to print.
fn run(answer: impl FnOnce(&str) -> Result<Option<String>> + UnwindSafe) -> Result<()> {
    if io::stdin().is_terminal() {
        anstream::eprintln!("This command is for an agent to call; `agentgem setup AGENT` wires it in.");
        return Ok(());
    }
    // Catching the signal turns a limit on file sizes into a failed write, which we survive.
    let _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
    let outcome = std::panic::catch_unwind(|| {
        let mut input = Vec::new();
        io::stdin().read_to_end(&mut input)?;
        answer(&String::from_utf8_lossy(&input))
    });
    match outcome {
        Ok(Ok(Some(text))) => drop(writeln!(io::stdout(), "{text}")),
        Ok(Err(error)) => tracing::debug!("{error:#}"),
        _ => {}
    }
    Ok(())
}
