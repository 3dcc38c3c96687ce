//! Reading the command line, where that takes more than the declarations.

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, CommandFactory, FromArgMatches, Parser};

use super::{Cli, Command};

/// The commands, at any depth, that have no JSON form.
const WITHOUT_JSON: &[&str] = &[
    "snooze",
    "mute",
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

impl Cli {
    /// An agent takes exit code 2 from a hook as an order to block the user, so those commands forgive any arguments.
    pub(crate) fn read() -> Self {
        Self::read_strictly().unwrap_or_else(|error| {
            let mut words = std::env::args_os().skip(1);
            let command = match words.find(|word| !word.as_encoded_bytes().starts_with(b"-")) {
                Some(word) if error.use_stderr() && word == "hook" => Command::Hook { guard: false },
                Some(word) if error.use_stderr() && word == "statusline" => Command::Statusline,
                Some(word) if word == "search" && error.kind() == ErrorKind::UnknownArgument => {
                    return Self::parse_from(dashes_as_words());
                }
                _ => error.exit(),
            };
            Self { command: Some(command), json: false }
        })
    }

    fn read_strictly() -> Result<Self, clap::Error> {
        let matches = Self::command().try_get_matches()?;
        let cli = Self::from_arg_matches(&matches)?;
        match std::iter::successors(matches.subcommand(), |(_, inner)| inner.subcommand()).last() {
            Some((name, _)) if cli.json && WITHOUT_JSON.contains(&name) => {
                Err(misuse(&format!("`{name}` has no JSON form; leave out --json")))
            }
            _ => Ok(cli),
        }
    }
}

/// A usage error that the declarations of the flags cannot express.
pub(crate) fn misuse(message: &str) -> clap::Error {
    clap::Error::raw(ErrorKind::ArgumentConflict, format!("{message}\n"))
}

/// A command's own flag takes the place of the global one.
pub(super) fn hide_json(command: clap::Command) -> clap::Command {
    let hidden = Arg::new("json").long("json").action(ArgAction::SetTrue).hide(true);
    if WITHOUT_JSON.contains(&command.get_name()) { command.arg(hidden) } else { command.mut_subcommands(hide_json) }
}

/// People search for `rm -rf`. A space in front keeps what is no flag of `search` from being read as one.
fn dashes_as_words() -> Vec<String> {
    let mut cli = Cli::command();
    cli.build();
    let flags = cli.find_subcommand("search").into_iter().flat_map(|search| search.get_arguments());
    let spellings = flags.flat_map(|flag| {
        [flag.get_long().map(|long| format!("--{long}")), flag.get_short().map(|short| format!("-{short}"))]
    });
    let known: Vec<String> = spellings.flatten().chain(["--".to_owned()]).collect();
    let is_stray = |word: &str| word.starts_with('-') && !known.iter().any(|flag| word.split('=').next() == Some(flag));
    let words = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
    words.map(|word| if is_stray(&word) { format!(" {word}") } else { word }).collect()
}
