//! The command line and its views.

mod app;
mod arguments;
mod cli;
mod commands;
mod dispatch;
mod export;
mod range;
mod sample;
mod view;

use std::io::{self, Write};
use std::process::ExitCode;

use crate::cli::Cli;
use crate::view::style::{self, Paint};

fn main() -> ExitCode {
    match dispatch::run(Cli::read()) {
        Ok(code) => code,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            let message = style::safe_lines(&format!("{error:#}"));
            let _ = writeln!(anstream::stderr(), "{} {message}", "error:".paint(style::BAD));
            ExitCode::FAILURE
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
