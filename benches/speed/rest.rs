//! The daemon with 5,000 sessions and nothing to do.

use std::thread::sleep;
use std::time::Duration;

use anyhow::Result;
use rustix::process::Signal;

use crate::corpus::Corpus;
use crate::row::Row;
use crate::support::Desktop;
use crate::{Options, daemon, run};

/// Long enough for the last save, and for freed memory to be handed back.
const SETTLING: Duration = Duration::from_secs(10);
const WATCHED: Duration = Duration::from_secs(30);

pub(crate) fn measure(_: &Options) -> Result<Vec<Row>> {
    let home = &Corpus::generated(5_000, 40_000)?.home;
    let (_desktop, mut rows) = (Desktop::start(home), Vec::new());
    for after in ["its first pass", "a restart"] {
        let daemon = daemon::start_warm(home)?;
        let pid = daemon.0.id();
        sleep(SETTLING);
        let written = || run::counter(pid, "io", "write_bytes");
        let (cpu_before, written_before) = (run::cpu(pid)?, written()?);
        sleep(WATCHED);
        let share = (run::cpu(pid)? - cpu_before).div_duration_f64(WATCHED);
        let work = |what| format!("5,000 sessions at rest after {after}, {what}");
        rows.extend([
            Row::at_most(&work("resident"), run::megabytes(pid, "VmRSS")?, 40.0, "MB"),
            Row::at_most(&work("CPU"), share * 100.0, 0.3, "% of a core"),
            Row::at_most(&work("written"), written()? - written_before, 0.0, "bytes"),
        ]);
        daemon.stop(Signal::TERM);
    }
    Ok(rows)
}
