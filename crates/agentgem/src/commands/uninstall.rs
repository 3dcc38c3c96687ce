//! `uninstall`.

use anyhow::Result;
use clap::Args;
use settings::Folders;

use crate::app;
use crate::view::{self, style};

#[derive(Args)]
pub(crate) struct Arguments {
    /// Also delete the caches, the archive, the record of nudges and saved outputs, after asking
    #[arg(long)]
    purge: bool,
    /// Do not ask
    #[arg(long, short)]
    yes: bool,
}

pub(crate) fn run(&Arguments { purge, yes }: &Arguments) -> Result<()> {
    let folders = Folders::of_user()?;
    if purge {
        if let Some(archive) = install::uninstall::describe_archive(&folders) {
            let warning = format!(
                "This deletes {archive}. It may have the only copy of sessions that their agents have deleted."
            );
            app::remark(&view::paragraph("", &style::safe(&warning)));
        }
        if !yes {
            confirm(&folders)?;
        }
    }
    install::uninstall::run(&folders, purge, &mut |done| app::print(&(style::safe_lines(done) + "\n")))
}

fn confirm(folders: &Folders) -> Result<()> {
    let [cache, data] = [&folders.cache, &folders.data].map(|folder| style::safe(&folder.to_string_lossy()));
    let question = format!("Delete what agentgem keeps in {cache} and {data}? The agents' logs stay.");
    app::confirm(&question, "--purge asks before it deletes")
}
