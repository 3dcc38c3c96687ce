//! Every command and flag, with its help. The man page and the completions are made from this.

mod read;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use daemon::query::{By, Filter, Since};
use transcript::Agent;

use self::read::hide_json;
pub(crate) use self::read::misuse;
use crate::commands::{demo, doctor, manual, service, silence, uninstall};

const FIRST_STEPS: &str = "To begin, watch `agentgem demo`, then run `agentgem service install --now`.";

/// Tells you when a coding-agent session is getting heavy, early enough to act.
///
/// It reads the logs of Claude Code, gptme, Codex and Pi, and scores each session with no model in the loop.
/// With no command, it shows the status.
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
    /// Show the daemon's health and the live sessions
    Status,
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
    Report(crate::commands::report::Arguments),
    /// Show what fills a session's window now, and what was kept out of it
    Context(SessionArg),
    /// Show a session's transcript, made readable
    Show(crate::commands::show::Arguments),
    /// Print a brief to paste into a fresh session
    Handoff(SessionArg),
    /// Open the history, the leaderboard and each session's timeline in a browser
    Console(crate::commands::console::Arguments),
    /// Add up tokens and cost by day, project, model, session or tool
    Usage {
        #[command(flatten)]
        list: List,
        /// What each row stands for
        #[arg(long, default_value = "day", value_parser = by_parser())]
        by: By,
    },
    /// Add up the tokens that shortening tool output has saved
    Savings(List),
    /// Show hygiene and process quality for each project, with the trend by week
    Scorecard(List),
    /// Rank the habits that cost the most tokens, each with its fix
    Insights(List),
    /// Search the prompts, replies, commands and tool output of all sessions
    Search {
        /// All of these must occur; words in double quotes must stand together
        #[arg(required = true)]
        words: Vec<String>,
        #[command(flatten)]
        list: List,
    },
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
    Run(crate::commands::run::Arguments),
    /// Print the original of a shortened output
    Recall(crate::commands::recall::Arguments),
    /// Try the shortening of tool output on past sessions
    Guard(crate::commands::guard::Arguments),
    /// Watch an invented session go from bounded to bloated
    Demo(demo::Arguments),
    /// Run the daemon at every login
    #[command(subcommand)]
    Service(service::Action),
    /// Bring the caches up to date; with --watch, run the daemon here
    Warm(Warm),
    /// Add a status line, nudges, tools or the guard to an agent
    Setup(crate::commands::setup::Arguments),
    /// Check the installation, and say how to fix what is wrong
    Doctor(doctor::Arguments),
    /// Print the completion script for a shell
    Completions(manual::Completions),
    /// Undo the service and every set-up, and stop the daemon
    Uninstall(uninstall::Arguments),
    /// For Claude Code: print a status line, from JSON on standard input
    Statusline,
    /// For Claude Code: answer a hook event, given on standard input
    Hook {
        /// Shorten oversized results of Bash and MCP tools, instead of nudging
        #[arg(long)]
        guard: bool,
    },
    /// For agents: serve tools over MCP on standard input and output
    Mcp(crate::commands::mcp::Arguments),
    /// Write the man pages into a folder
    #[command(hide = true)]
    Man(manual::Man),
}

#[derive(Args)]
pub(crate) struct Warm {
    /// Keep running and follow the logs as they grow
    #[arg(long, conflicts_with = "json")]
    pub(crate) watch: bool,
    /// Notify when a live session's verdict worsens
    #[arg(long, requires = "watch")]
    pub(crate) nudge: bool,
    /// Stop after the verdicts, and leave usage and search for when they are asked for
    #[arg(long, conflicts_with_all = ["watch", "install_service", "uninstall_service"])]
    pub(crate) no_index: bool,
    #[command(flatten)]
    pub(crate) service: service::WarmFlags,
}

#[derive(Args)]
pub(crate) struct SessionArg {
    /// A session's id, the start of one, or the path of a log [default: the newest of this folder, else of all]
    pub(crate) session: Option<String>,
}

#[derive(Args)]
pub(crate) struct List {
    /// Only this agent
    #[arg(long, value_parser = agent_parser())]
    agent: Option<Agent>,
    /// Only this project: its folder's name, or a path
    #[arg(long)]
    project: Option<String>,
    /// Only since then: 12h, 7d, today or 2026-01-31
    #[arg(long, value_name = "TIME")]
    since: Option<Since>,
    /// At most this many rows; 0 for all [default: 20]
    #[arg(long, short = 'n', value_name = "N")]
    limit: Option<usize>,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Sort {
    /// The lowest score that the session had
    Score,
    /// The same without the two factors of plain size, so that messy sessions come before merely long ones
    Drift,
}

pub(crate) fn agent_parser() -> impl TypedValueParser<Value = Agent> {
    PossibleValuesParser::new(Agent::ALL.iter().map(|agent| agent.name())).try_map(|name| name.parse::<Agent>())
}

fn by_parser() -> impl TypedValueParser<Value = By> {
    let names = PossibleValuesParser::new(["day", "project", "model", "session", "tool", "skill", "mcp"]);
    names.try_map(|name| serde_json::from_value(name.into()))
}

impl List {
    pub(crate) fn filter(self) -> Filter {
        // The daemon does not know our working directory.
        let anchor = |project: String| {
            let is_relative_path = matches!(project.split('/').next(), Some("." | ".."));
            let absolute = std::path::absolute(&project).ok().filter(|_| is_relative_path);
            absolute.map_or(project, |path| transcript::paths::resolve(None, &path.to_string_lossy()))
        };
        Filter {
            agent: self.agent,
            project: self.project.map(anchor),
            since: self.since,
            limit: self.limit,
            ..Filter::default()
        }
    }
}
