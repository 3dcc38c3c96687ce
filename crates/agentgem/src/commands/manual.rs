//! `completions` and the man pages.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::app;
use crate::cli::Cli;

#[derive(Args)]
pub(crate) struct Completions {
    /// The shell that will load the script
    shell: Shell,
}

#[derive(Args)]
pub(crate) struct Man {
    folder: PathBuf,
}

pub(super) fn completions(arguments: &Completions) -> Result<()> {
    // Written straight to a closed pipe, it would panic.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), "agentgem", &mut script);
    app::print(&String::from_utf8(script)?)
}

pub(super) fn man(Man { folder }: &Man) -> Result<()> {
    let written = std::fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(Cli::command(), folder));
    written.with_context(|| format!("cannot write the man pages in {}", folder.display()))
}
