//! `run`: a command as it is, but with its oversized output saved whole and printed short.

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use hooks::run::{self, Outcome, Show};

use crate::app;
use crate::view::style;
use crate::view::tail::Tail;

#[derive(Args)]
pub(crate) struct Arguments {
    /// Instead of the output, print the requests that the Jev selector would be sent about it, and send nothing
    #[arg(long)]
    preview: bool,
    /// The program and its arguments; no shell reads them
    #[arg(required = true, trailing_var_arg = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

pub(crate) fn run(Arguments { preview, command }: &Arguments) -> Result<ExitCode> {
    let outcome = match app::load_settings() {
        Ok(settings) => {
            let show = Tail::on_terminal().map(|mut tail| -> Show { Box::new(move |live| tail.show(live)) });
            run::guarded(command, &settings, *preview, show)
        }
        Err(error) if *preview => return Err(error),
        Err(error) => {
            say(&format!("the output stays whole, because of {error:#}"));
            run::unguarded(command)
        }
    };

    Ok(match outcome {
        Outcome::NotStarted(error) => {
            let program = command[0].to_string_lossy();
            let hint =
                if program.contains(' ') { ". For a shell's syntax, use `agentgem run -- sh -c '...'`" } else { "" };
            say(&format!("cannot run `{program}`: {error}{hint}"));
            // As a shell does.
            ExitCode::from(if error.kind() == io::ErrorKind::NotFound { 127 } else { 126 })
        }
        Outcome::Ended { status, is_output_lost } => ExitCode::from(run::end_like(status).max(is_output_lost.into())),
        Outcome::NothingToPreview => {
            say("nothing would be sent: a file or a diff stays whole. The command was not run");
            ExitCode::SUCCESS
        }
    })
}

fn say(message: &str) {
    let _ = writeln!(io::stderr(), "agentgem: {}", style::safe_lines(message));
}
