//! How long the hooks take on a 100 MB log, with no daemon.

use std::fs::File;
use std::process::Command;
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
    let hook = |arguments: &[&str], event: &str| -> Result<_> {
        let input = json!({ "hook_event_name": event, "source": "compact", "transcript_path": log.path });
        let mut command = home.command(arguments);
        command.stdin(File::open(home.write("input.json", input.to_string()))?);
        Ok(command)
    };
    let brief = || hook(&["hook", "--carry", "--agent", "claude"], "SessionStart");
    let nudge = || hook(&["hook"], "PostToolUse");
    ensure!(brief()?.output()?.stdout.len() > 8_000, "the hook delivered no brief");

    let median = |hook: &dyn Fn() -> Result<Command>, prepare: &dyn Fn()| -> Result<f64> {
        let sample = |_| -> Result<Duration> {
            prepare();
            run::once(&mut hook()?)
        };
        Ok(run::percentile((0..RUNS).map(sample).collect::<Result<_>>()?, 50).as_secs_f64() * 1e3)
    };
    let (forget, add_turn) = (|| run::forget(&home), || log.turn(30_000));
    let mut rows = vec![
        Row::at_most("a brief of a 100 MB log, cold", median(&brief, &forget)?, 1_000.0, "ms"),
        Row::at_most("the same with its state warm", median(&brief, &add_turn)?, 50.0, "ms"),
        Row::at_most("the nudge hook on that log, after a turn", median(&nudge, &add_turn)?, 20.0, "ms"),
    ];
    corpus::fill(&log, UNSAVED_BYTES);
    rows.extend([
        Row::at_most("a brief with almost 1 MB that is new", median(&brief, &|| ())?, 50.0, "ms"),
        Row::at_most("the nudge hook with almost 1 MB that is new", median(&nudge, &|| ())?, 20.0, "ms"),
    ]);
    Ok(rows)
}
