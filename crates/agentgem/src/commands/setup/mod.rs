//! `setup`.

mod everything;

use anyhow::Result;
use clap::Args;
use install::setup::{self, SetupOptions};
use transcript::Agent;

use crate::app;
use crate::arguments::{agent_parser, misuse};
use crate::view::style;

#[derive(Args)]
pub(crate) struct Arguments {
    /// Set up only this agent [default: the login service, and every agent on this machine]
    #[arg(value_parser = agent_parser())]
    agent: Option<Agent>,
    /// With no agent named, do not ask; the archive stays as it is
    #[arg(long, short)]
    yes: bool,
    /// Do not carry the work over a compaction or a fresh start
    #[arg(long, conflicts_with = "remove")]
    no_carry: bool,
    /// Also shorten oversized tool output; where no hook can, print lines for your AGENTS.md that do so
    #[arg(long, conflicts_with = "remove", requires = "agent")]
    guard: bool,
    /// Take out what setup has added; `agentgem uninstall` does that for all agents
    #[arg(long, requires = "agent")]
    remove: bool,
    /// Show the changes without making them
    #[arg(long)]
    dry_run: bool,
    /// In Claude Code, replace a status line of your own; --remove brings yours back
    #[arg(long, conflicts_with = "remove")]
    replace_statusline: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let &Arguments { agent, yes, no_carry, guard, remove, dry_run, replace_statusline } = arguments;
    let options = SetupOptions { carry: !no_carry && !remove, guard, remove, dry_run, replace_statusline };
    let (settings, config_error) = app::settings_or_defaults()?;
    let Some(agent) = agent else { return everything::run(options, yes, &settings, config_error) };
    if replace_statusline && agent.adapter().hooks().is_none() {
        misuse("only `setup claude` adds a status line; leave out --replace-statusline").exit();
    }
    app::print(&(style::safe_lines(&setup::run(agent, options, &settings)?) + "\n"))
}
