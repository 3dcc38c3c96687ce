//! The daemon with many sessions and nothing to do.

use std::fs::{self, File};
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use rustix::process::Signal;

use crate::corpus::Corpus;
use crate::row::Row;
use crate::support::{Desktop, Home, Process};
use crate::{Options, daemon, run};

const SESSION_BYTES: u64 = 40_000;
/// Long enough to take in one of the daemon's scans of all roots.
pub(crate) const WATCHED: Duration = Duration::from_secs(310);

pub(crate) fn measure(_: &Options) -> Result<Vec<Row>> {
    let home = &Corpus::generated(5_000, SESSION_BYTES)?.home;
    let _desktop = Desktop::start(home);
    let mut rows = resident(home, "5,000", 25.0)?;

    for project in fs::read_dir(home.path(".claude/projects"))? {
        for log in fs::read_dir(project?.path())? {
            File::open(log?.path())?.set_modified(SystemTime::now())?;
        }
    }
    let daemon = settled_daemon(home)?;
    let (cpu_before, written_before) = (run::cpu(daemon.0.id())?, run::written(&daemon)?);
    sleep(WATCHED);
    let share = (run::cpu(daemon.0.id())? - cpu_before).div_duration_f64(WATCHED);
    let work = |what| format!("5,000 old logs with fresh file times at rest, {what}");
    rows.extend([
        Row::at_most(&work("CPU"), share * 100.0, 0.1, "% of a core"),
        Row::at_most(&work("written"), run::written(&daemon)? - written_before, 0.0, "bytes"),
    ]);
    Ok(rows)
}

pub(crate) fn measure_large(_: &Options) -> Result<Vec<Row>> {
    let home = &Corpus::generated(50_000, SESSION_BYTES)?.home;
    let _desktop = Desktop::start(home);
    resident(home, "50,000", 60.0)
}

fn resident(home: &Home, sessions: &str, most: f64) -> Result<Vec<Row>> {
    let measure = |after| {
        let daemon = settled_daemon(home)?;
        let megabytes = run::megabytes(daemon.0.id(), "VmRSS")?;
        daemon.stop(Signal::TERM);
        Ok(Row::at_most(&format!("{sessions} sessions at rest after {after}, resident"), megabytes, most, "MB"))
    };
    ["its first pass", "a restart"].into_iter().map(measure).collect()
}

fn settled_daemon(home: &Home) -> Result<Process> {
    let daemon = daemon::start_warm(home)?;
    sleep(daemon::SETTLING);
    Ok(daemon)
}
