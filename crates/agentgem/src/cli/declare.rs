//! Every command and flag, with its help. The man page and the completions are made from this.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, Parser, Subcommand};
use clap_complete::Shell;
use query::By;

use crate::arguments::{List, SessionArg};
use crate::commands::sessions::Sort;
use crate::commands::{
    archive, console, demo, doctor, embedded, focus, forget, guard, handoff, mcp, recall, report, run, service, setup,
    show, silence, status, uninstall, warm,
};

const FIRST_STEPS: &str = "To begin, watch `agentgem demo`, then run `agentgem setup`.";

/// The commands, at any depth, that have no JSON form.
pub(super) const WITHOUT_JSON: &[&str] = &[
    "focus",
    "snooze",
    "mute",
    "restore",
    "forget",
    "run",
    "recall",
    "install",
    "restart",
    "uninstall",
    "setup",
    "completions",
    "statusline",
    "hook",
    "mcp",
    "man",
];

/// Tells you when a coding-agent session is getting heavy, early enough to act.
///
/// It reads the logs of Claude Code, Codex, Gemini CLI, gptme, OpenCode and Pi, and scores each session with no
/// model in the loop. With no command, it shows the status.
#[derive(Parser)]
#[command(name = "agentgem", version, max_term_width = 100, after_help = FIRST_STEPS, mut_subcommands = hide_json)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,

    /// Print one JSON document instead of a view
    #[arg(long, global = true, display_order = 100)]
    pub(crate) json: bool,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Show which session needs you, and the daemon's health
    Status(status::Arguments),
    /// Go to a session: its tmux pane or terminal window, or else its page in the console
    Focus(focus::Arguments),
    /// List sessions, newest first
    Sessions(List),
    /// List sessions, worst first
    #[command(visible_alias = "context-hygiene")]
    Hygiene {
        #[command(flatten)]
        list: List,
        /// What to rank by
        #[arg(long, value_enum, default_value_t = Sort::Score)]
        sort: Sort,
    },
    /// Show a session's verdict and curve, and what to do about them
    Report(report::Arguments),
    /// Show what fills a session's window now, and what was kept out of it
    Context(SessionArg),
    /// Show a session's transcript, made readable
    Show(show::Arguments),
    /// Give the brief with which a fresh session takes up the work
    Handoff(handoff::Arguments),
    /// Open the history, the leaderboard and each session's timeline in a browser
    Console(console::Arguments),
    /// Add up tokens and cost by day, week, month, agent, project, model, session or tool
    Usage {
        #[command(flatten)]
        list: List,
        /// What each row stands for
        #[arg(long, default_value = "day", value_parser = by_parser())]
        by: By,
    },
    /// Add up the tokens that shortening tool output has saved
    Savings(List),
    /// Show hygiene for each project, with the trend by week
    Scorecard(List),
    /// Rank the habits that cost the most, each with its culprits and its fix
    Insights(List),
    /// Search the prompts, replies, commands and tool output of all sessions
    Search {
        /// All of these must occur; double quotes make a phrase, and a * after a word makes it a prefix
        #[arg(required = true)]
        words: Vec<String>,
        /// Only this session: its id, the start of that, or the path of its log
        #[arg(long)]
        session: Option<String>,
        #[command(flatten)]
        list: List,
    },
    /// Keep sessions after their agents have deleted them
    #[command(subcommand)]
    Archive(archive::Action),
    /// Delete all that agentgem keeps of some sessions
    Forget(forget::Arguments),
    /// List the nudges sent and missed
    Nudges {
        #[command(flatten)]
        list: List,
        /// Go on printing nudges as they come; with --json, one object a line
        #[arg(long, short)]
        follow: bool,
    },
    /// Silence all nudges for a while
    Snooze(silence::Snooze),
    /// Silence the nudges of one session
    Mute(silence::Mute),
    /// Run a command; if its output is oversized, save it and print a short form
    Run(run::Arguments),
    /// Print the original of a shortened output
    Recall(recall::Arguments),
    /// Try the shortening of tool output on past sessions
    Guard(guard::Arguments),
    /// Watch an invented session go from bounded to bloated
    Demo(demo::Arguments),
    /// Run the daemon at every login
    #[command(subcommand)]
    Service(service::Action),
    /// Bring the caches up to date; with --watch, run the daemon here
    Warm(warm::Arguments),
    /// Set up the login service and your agents, or one agent
    Setup(setup::Arguments),
    /// Check the installation, and say how to fix what is wrong
    Doctor(doctor::Arguments),
    /// Print the completion script for a shell
    Completions {
        /// The shell that will load the script
        shell: Shell,
    },
    /// Undo the service and every set-up, and stop the daemon
    Uninstall(uninstall::Arguments),
    /// For Claude Code: print a status line, from JSON on standard input
    Statusline,
    /// For agents: answer a hook event, given on standard input
    Hook(embedded::HookArguments),
    /// For agents: serve tools over MCP on standard input and output
    Mcp(mcp::Arguments),
    /// Write the man pages into a folder
    #[command(hide = true)]
    Man { folder: PathBuf },
}

fn by_parser() -> impl TypedValueParser<Value = By> {
    let names = PossibleValuesParser::new([
        "day", "week", "month", "agent", "project", "model", "session", "tool", "skill", "mcp",
    ]);
    names.try_map(|name| serde_json::from_value(name.into()))
}

/// A command's own flag takes the place of the global one.
fn hide_json(command: clap::Command) -> clap::Command {
    let hidden = Arg::new("json").long("json").action(ArgAction::SetTrue).hide(true);
    if WITHOUT_JSON.contains(&command.get_name()) { command.arg(hidden) } else { command.mut_subcommands(hide_json) }
}
