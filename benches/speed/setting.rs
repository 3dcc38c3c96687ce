//! What a change of Claude Code's default model makes the daemon write.

use anyhow::Result;
use rustix::process::Signal;

use crate::corpus::Corpus;
use crate::row::Row;
use crate::{Options, daemon, run};

pub(crate) fn measure(options: &Options) -> Result<Vec<Row>> {
    let home = &Corpus::chosen(options)?.home;
    run::once(&mut home.command(&["warm"]))?;
    let daemon = daemon::start_warm(home)?;
    let before = run::written(&daemon)?;
    home.write(".claude/settings.json", r#"{ "model": "opus[1m]" }"#);
    run::once(&mut home.command(&["warm"]))?;
    std::thread::sleep(daemon::SETTLING);
    let written = (run::written(&daemon)? - before) / 1e6;
    daemon.stop(Signal::TERM);
    Ok(vec![Row::at_most("a change of the agent's default model, written", written, 5.0, "MB")])
}
