//! The arguments that several commands take.

use std::io::Write;

use std::str::FromStr;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use hygiene::counted;
use query::{Filter, Period, Since, Until};
use transcript::Agent;

#[derive(Args)]
pub(crate) struct SessionArg {
    /// A session's id, the start of one, or the path of a log
    /// [default: the one that runs this command, else this folder's newest; handoff and mute prefer its last nudged]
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
    /// Only since then: 30m (minutes), 12h, 7d, 1mo, today, 2026-01 or 2026-01-31
    #[arg(long, value_name = "TIME")]
    since: Option<TimeArg<Since>>,
    /// Only until then, written as for --since; a day or a month is included whole
    #[arg(long, value_name = "TIME")]
    until: Option<TimeArg<Until>>,
    /// At most this many rows; 0 for all [default: 20]
    #[arg(long, short = 'n', value_name = "N")]
    limit: Option<usize>,
}

/// A time, with the text that it was read from.
#[derive(Clone)]
pub(crate) struct TimeArg<T> {
    time: T,
    text: String,
}

impl<T: FromStr> FromStr for TimeArg<T> {
    type Err = T::Err;

    fn from_str(text: &str) -> Result<Self, T::Err> {
        Ok(Self { time: text.parse()?, text: text.trim().to_owned() })
    }
}

impl<T> TimeArg<T> {
    /// Many who type `1m` mean a month, and would take the empty answer for the truth.
    pub(crate) fn accept(self) -> T {
        if let Some(count) = self.text.strip_suffix('m').and_then(|count| count.trim().parse::<u64>().ok()) {
            let (minutes, months) = (counted(count, "minute"), counted(count, "month"));
            let _ = writeln!(std::io::stderr(), "note: {} is {minutes}; for {months}, write {count}mo", self.text);
        }
        self.time
    }
}

pub(crate) fn agent_parser() -> impl TypedValueParser<Value = Agent> {
    PossibleValuesParser::new(Agent::ALL.iter().map(|agent| agent.name())).try_map(|name| name.parse::<Agent>())
}

/// A `--project` that does not depend on our working directory, which the daemon does not know.
pub(crate) fn anchored(project: String) -> String {
    let is_relative_path = matches!(project.split('/').next(), Some("." | ".."));
    let absolute = std::path::absolute(&project).ok().filter(|_| is_relative_path);
    absolute.map_or(project, |path| transcript::paths::resolve(None, &path.to_string_lossy()))
}

impl List {
    pub(crate) fn filter(self) -> Filter {
        let period = Period::new(self.since.map(TimeArg::accept), self.until.map(TimeArg::accept));
        Filter {
            agent: self.agent,
            project: self.project.map(anchored),
            period: period.unwrap_or_else(|mistake| misuse(&mistake).exit()),
            limit: self.limit,
            ..Filter::default()
        }
    }
}

/// A usage error that the declarations of the flags cannot express.
pub(crate) fn misuse(message: &str) -> clap::Error {
    clap::Error::raw(ErrorKind::ArgumentConflict, format!("{message}\n"))
}
