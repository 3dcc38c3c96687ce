//! What the commands that run inside an agent share: whatever goes wrong, they stay quiet and exit with 0.

use std::io::{self, IsTerminal, Read, Write};

use anyhow::{Context, Result};
use daemon::config::Settings;
use daemon::logs::Log;
use daemon::query::Glance;
use serde::Deserialize;
use transcript::Agent;

/// Takes the agent's JSON, and gives what to print.
type Answer = fn(&str, &Settings) -> Result<Option<String>>;

pub(super) fn run(answer: Answer) -> Result<()> {
    if io::stdin().is_terminal() {
        anstream::eprintln!("This command is for Claude Code to call; `agentgem setup claude` wires it in.");
        return Ok(());
    }
    let outcome = std::panic::catch_unwind(|| {
        let mut input = Vec::new();
        io::stdin().read_to_end(&mut input)?;
        // `status` and `doctor` tell of a broken config. Here it would be told at every step.
        let (settings, _) = crate::app::settings_or_defaults()?;
        answer(&String::from_utf8_lossy(&input), &settings)
    });
    match outcome {
        Ok(Ok(Some(text))) => drop(writeln!(io::stdout(), "{text}")),
        Ok(Err(error)) => tracing::debug!("{error:#}"),
        _ => {}
    }
    Ok(())
}

/// The session that Claude Code's `input` is about. `None` before its log exists.
pub(super) fn glance(input: &str, settings: &Settings) -> Result<Option<Glance>> {
    #[derive(Deserialize)]
    struct Input {
        transcript_path: std::path::PathBuf,
    }
    let Input { transcript_path: path } = serde_json::from_str(input).context("the input names no transcript")?;
    path.exists().then(|| Glance::of(Log { agent: Agent::Claude, path }, settings)).transpose()
}
