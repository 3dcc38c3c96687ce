//! The commands that an agent calls. Whatever goes wrong, they stay quiet and exit with 0.

use std::io::{self, IsTerminal, Read, Write};

use anyhow::Result;
use clap::Args;
use settings::Settings;

use crate::{app, view};

#[derive(Args, Default)]
pub(crate) struct HookArguments {
    /// Shorten oversized results of Bash and MCP tools, instead of nudging
    #[arg(long)]
    guard: bool,
}

pub(crate) fn status_line() -> Result<()> {
    run(|input| {
        let line = hooks::status_line::read(input, forgiving_settings()?)?;
        Ok(Some(view::status_line::draw(line.as_ref())))
    })
}

pub(crate) fn hook(arguments: &HookArguments) -> Result<()> {
    if arguments.guard {
        // The defaults must not stand in for a broken config here: they could expire outputs that the user wants kept.
        return run(|input| hooks::guard_hook::answer(input, &app::load_settings()?));
    }
    run(|input| hooks::nudge_hook::answer(input, forgiving_settings()?))
}

/// `status` and `doctor` tell of a broken config. Here it would be told at every step.
fn forgiving_settings() -> Result<Settings> {
    Ok(app::settings_or_defaults()?.0)
}

/// `answer` takes the agent's JSON, and gives what to print.
fn run(answer: fn(&str) -> Result<Option<String>>) -> Result<()> {
    if io::stdin().is_terminal() {
        anstream::eprintln!("This command is for Claude Code to call; `agentgem setup claude` wires it in.");
        return Ok(());
    }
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
