//! `warm` from nothing on ten times the logs.

use std::time::Duration;

use anyhow::Result;

use crate::corpus::Corpus;
use crate::row::Row;
use crate::{Options, daemon, run};

/// The time of the command, and the peak memory of a daemon that does the same work.
fn cost(sessions: usize) -> Result<(Duration, f64)> {
    let home = &Corpus::generated(sessions, 400_000)?.home;
    let time = run::from_nothing(home, home.command(&["warm"]))?.time;
    run::forget(home);
    let daemon = daemon::start_warm(home)?;
    Ok((time, run::megabytes(daemon.0.id(), "VmHWM")?))
}

pub(crate) fn measure(_: &Options) -> Result<Vec<Row>> {
    let ((time, memory), (large_time, large_memory)) = (cost(100)?, cost(1_000)?);
    let figure = format!("{:.2} times ({large_memory:.1} MB against {memory:.1} MB)", large_memory / memory);
    Ok(vec![
        Row::ratio("ten times the logs, time", large_time, time, 11.0),
        Row::judged("ten times the logs, peak memory", figure, "at most 2 times".into(), large_memory <= 2.0 * memory),
    ])
}
