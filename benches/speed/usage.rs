//! `usage` with a warm daemon, against ccusage.

use anyhow::Result;

use crate::corpus::Corpus;
use crate::row::Row;
use crate::{Options, daemon, run};

pub(crate) fn measure(options: &Options) -> Result<Vec<Row>> {
    let home = &Corpus::chosen(options)?.home;
    let _daemon = daemon::start_warm(home)?;
    let ours = run::repeatedly(home.command(&["usage", "--json"]), || ()).map(|cost| cost.time);
    let peer = options.ccusage.as_deref().map(|path| run::ccusage(home, path));
    Ok(vec![Row::against("`usage` with a warm daemon, against ccusage", ours, peer, 0.05)])
}
