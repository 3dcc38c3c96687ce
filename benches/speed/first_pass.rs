//! `warm` from nothing: by itself, and against the peers.

use std::path::Path;

use anyhow::Result;

use crate::corpus::Corpus;
use crate::row::Row;
use crate::{Options, run};

const LEAST_MB_A_SECOND: f64 = 500.0;

pub(crate) fn measure(options: &Options) -> Result<Vec<Row>> {
    let Corpus { home, bytes } = &Corpus::chosen(options)?;
    let ours = |arguments: &[&str]| run::from_nothing(home, home.command(arguments));
    let sync = |agentsview: &Path| {
        let mut command = home.program("unshare");
        // It would otherwise leave the work to a server that outlives the command.
        command.env("AGENTSVIEW_NO_DAEMON", "1");
        command.args(["--map-root-user", "--net"]).arg(agentsview).arg("sync");
        Ok(run::from_nothing(home, command)?.time)
    };

    // A list needs the verdicts and nothing else.
    let megabytes = *bytes as f64 / 1e6;
    let rate = megabytes / ours(&["sessions"])?.cpu.as_secs_f64();
    Ok(vec![
        Row::judged(
            &format!("first pass over {megabytes:.0} MB"),
            format!("{rate:.0} MB/s a core"),
            format!("at least {LEAST_MB_A_SECOND} MB/s"),
            rate >= LEAST_MB_A_SECOND,
        ),
        Row::against(
            "`warm --no-index` from nothing, against ccusage",
            ours(&["warm", "--no-index"]).map(|cost| cost.time),
            options.ccusage.as_deref().map(|path| run::ccusage(home, path)),
            0.45,
        ),
        Row::against(
            "`warm` from nothing, against agentsview's `sync`",
            ours(&["warm"]).map(|cost| cost.time),
            options.agentsview.as_deref().map(sync),
            0.25,
        ),
    ])
}
