//! `setup`.

use anyhow::Result;
use clap::Args;
use install::setup::{self, SetupOptions};
use transcript::Agent;

use crate::app;
use crate::arguments::{agent_parser, misuse};
use crate::view::style;

#[derive(Args)]
pub(crate) struct Arguments {
    /// The agent to set up
    #[arg(value_parser = agent_parser())]
    agent: Agent,
    /// Do not carry the work over a compaction or a fresh start
    #[arg(long, conflicts_with = "remove")]
    no_carry: bool,
    /// Also shorten oversized tool output; for gptme and codex, print lines for your AGENTS.md that do so
    #[arg(long, conflicts_with = "remove")]
    guard: bool,
    /// Take out what setup has added
    #[arg(long)]
    remove: bool,
    /// Show the changes without making them
    #[arg(long)]
    dry_run: bool,
    /// In Claude Code, replace a status line of your own; --remove brings yours back
    #[arg(long, conflicts_with = "remove")]
    replace_statusline: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let &Arguments { agent, no_carry, guard, remove, dry_run, replace_statusline } = arguments;
    if replace_statusline && agent.adapter().hooks().is_none() {
        misuse("only `setup claude` adds a status line; leave out --replace-statusline").exit();
    }
    let options = SetupOptions { carry: !no_carry && !remove, guard, remove, dry_run, replace_statusline };
    let done = setup::run(agent, options, &app::settings_or_defaults()?.0)?;
    app::print(&(style::safe_lines(&done) + "\n"))
}
