//! How long the hook takes to deliver a brief of a 100 MB log, with no daemon.

use std::fs::File;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::json;

use crate::row::Row;
use crate::support::{Claude, Home};
use crate::{Options, corpus, run};

const RUNS: usize = 9;
/// Just under what makes the state worth saving again, so that each run reads all of it.
const UNSAVED_BYTES: u64 = 950_000;

pub(crate) fn measure(_: &Options) -> Result<Vec<Row>> {
    let home = Home::new();
    let log = Claude::new(&home, "/home/dev/live");
    corpus::fill(&log, 100_000_000);
    let event = json!({ "hook_event_name": "SessionStart", "source": "compact", "transcript_path": log.path });
    let input = home.write("input.json", event.to_string());
    let hook = || -> Result<_> {
        let mut command = home.command(&["hook", "--carry", "--agent", "claude"]);
        command.stdin(File::open(&input)?);
        Ok(command)
    };
    ensure!(hook()?.output()?.stdout.len() > 8_000, "the hook delivered no brief");

    let median = |prepare: &dyn Fn()| -> Result<f64> {
        let sample = |_| -> Result<Duration> {
            prepare();
            run::once(&mut hook()?)
        };
        Ok(run::percentile((0..RUNS).map(sample).collect::<Result<_>>()?, 50).as_secs_f64() * 1e3)
    };
    let cold = median(&|| run::forget(&home))?;
    let warm = median(&|| log.turn(30_000))?;
    corpus::fill(&log, UNSAVED_BYTES);
    Ok(vec![
        Row::at_most("a brief of a 100 MB log, cold", cold, 1_000.0, "ms"),
        Row::at_most("the same with its state warm", warm, 50.0, "ms"),
        Row::at_most("the same with almost 1 MB that is new", median(&|| ())?, 50.0, "ms"),
    ])
}
