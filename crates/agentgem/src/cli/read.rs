//! Reading the command line, where that takes more than the declarations.

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser};

use super::declare::{Cli, Command, WITHOUT_JSON};
use crate::arguments::misuse;

impl Cli {
    /// An agent takes exit code 2 from a hook as an order to block the user, so those commands forgive any arguments.
    pub(crate) fn read() -> Self {
        Self::read_strictly().unwrap_or_else(|error| {
            let mut words = std::env::args_os().skip(1);
            let command = match words.find(|word| !word.as_encoded_bytes().starts_with(b"-")) {
                Some(word) if error.use_stderr() && word == "hook" => Command::Hook(Default::default()),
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
