//! What an append costs in a 100 MB log, against one in a 1 MB log.

use std::io::{BufRead, BufReader, Write};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::row::Row;
use crate::run::{self, Cost};
use crate::support::{Claude, Home};
use crate::{Options, corpus, daemon};

const APPENDS: u32 = 2_000;

/// The time is from an append to its event on the socket. The CPU is the daemon's.
fn cost(size: u64) -> Result<Cost> {
    let home = Home::new();
    let log = Claude::new(&home, "/home/dev/live");
    corpus::fill(&log, size);
    let daemon = daemon::start_warm(&home)?;
    let mut socket = daemon::connect(&home);
    socket.set_read_timeout(Some(Duration::from_secs(30)))?;
    socket.write_all(b"GET /v1/events HTTP/1.0\r\n\r\n")?;
    let mut events = BufReader::new(socket);
    let mut wait_for = |wanted: &str| -> Result<()> {
        let mut line = String::new();
        while !line.contains(wanted) {
            line.clear();
            ensure!(events.read_line(&mut line)? > 0, "the daemon ended its events");
        }
        Ok(())
    };
    wait_for("200 OK")?;

    let before = run::cpu(daemon.0.id())?;
    let sample = |tokens: u32| {
        let start = Instant::now();
        log.turn(tokens.into());
        wait_for(&format!("\"tokens\":{tokens},")).map(|()| start.elapsed())
    };
    let times = (30_000..30_000 + APPENDS).map(sample).collect::<Result<_>>()?;
    Ok(Cost { time: run::percentile(times, 50), cpu: (run::cpu(daemon.0.id())? - before) / APPENDS })
}

pub(crate) fn measure(_: &Options) -> Result<Vec<Row>> {
    let (small, large) = (cost(1_000_000)?, cost(100_000_000)?);
    Ok(vec![
        Row::ratio("append to 100 MB against 1 MB, time", large.time, small.time, 1.5),
        Row::ratio("append to 100 MB against 1 MB, CPU", large.cpu, small.cpu, 1.5),
    ])
}
