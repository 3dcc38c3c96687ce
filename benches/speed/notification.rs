//! From an append to the notification's arrival over a real D-Bus.

use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use rustix::process::Signal;

use crate::corpus::Corpus;
use crate::row::Row;
use crate::support::{Claude, Desktop, Home};
use crate::{Options, daemon, run};

const SAMPLES: usize = 100;
const MAX_BACKFILLS: usize = 30;

struct Stopwatch {
    desktop: Desktop,
    shown: usize,
}

impl Stopwatch {
    /// Times one worsening of `log`.
    fn nudge(&mut self, log: &Claude) -> Duration {
        log.add(&[log.compaction(167_000), log.reply(30_000)]);
        let start = Instant::now();
        log.turn(140_000);
        self.shown += 1;
        self.desktop.expect(self.shown)[self.shown - 1].arrived - start
    }

    /// All of the sessions gain a turn just before each timed one.
    fn among(&mut self, home: &Home, sessions: usize) -> Vec<Duration> {
        let logs: Vec<Claude> = (0..sessions).map(|_| Claude::new(home, "/home/dev/live")).collect();
        let sample = |timed| {
            logs.iter().for_each(|log| log.turn(30_000));
            self.nudge(timed)
        };
        logs.iter().cycle().take(SAMPLES).map(sample).collect()
    }

    /// Starts the daemon from nothing, as often as it takes, and times nudges until `warm` says it has caught up.
    fn during_backfill(&mut self, home: &Home) -> Result<Vec<Duration>> {
        let mut samples = Vec::new();
        for _ in 0..MAX_BACKFILLS {
            run::forget(home);
            let (daemon, log) = (daemon::start(home), Claude::new(home, "/home/dev/live"));
            let mut warm = home.spawn(home.command(&["warm"]).stdout(Stdio::null()));
            while warm.0.try_wait()?.is_none() {
                samples.push(self.nudge(&log));
            }
            // Without its log, a nudge that the stop kept out of the record cannot come again.
            let _ = std::fs::remove_file(&log.path);
            daemon.stop(Signal::TERM);
            if samples.len() >= SAMPLES {
                break;
            }
        }
        ensure!(!samples.is_empty(), "the backfill was too short to measure; give more logs");
        Ok(samples)
    }
}

fn row(when: &str, samples: Vec<Duration>) -> Row {
    let work = format!("append to notification {when}, p95 of {}", samples.len());
    Row::at_most(&work, run::percentile(samples, 95).as_secs_f64() * 1e3, 100.0, "ms")
}

pub(crate) fn measure(options: &Options) -> Result<Vec<Row>> {
    let home = &Corpus::chosen(options)?.home;
    let mut stopwatch = Stopwatch { desktop: Desktop::start(home), shown: 0 };
    let backfill = row("during a backfill", stopwatch.during_backfill(home)?);
    let _daemon = daemon::start_warm(home)?;
    Ok(vec![row("alone", stopwatch.among(home, 1)), backfill, row("with 50 live sessions", stopwatch.among(home, 50))])
}
