//! The daemon beside a large OpenCode database, which has sessions of both lines.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::Result;
use jiff::SignedDuration;

use crate::row::Row;
use crate::support::{Desktop, Home, Line, Opencode};
use crate::{Options, daemon, rest, run};

const SESSIONS: usize = 2_000;
const TURNS: u64 = 50;
const OUTPUT_BYTES: usize = 10_000;
const SAMPLES: usize = 100;
/// The timed sessions are long ones.
const EARLIER_TURNS: usize = 500;
/// A model takes longer than this over a turn.
const PAUSE: Duration = Duration::from_millis(100);
const LINES: [Line; 2] = [Line::First, Line::Second];

pub(crate) fn measure(_: &Options) -> Result<Vec<Row>> {
    let home = Home::new();
    let output = "a line of a build that went well\n".repeat(OUTPUT_BYTES / 33);
    let live = LINES.map(|line| Opencode::new(home.root(), line, "/home/dev/live"));
    for line in LINES.into_iter().cycle().take(SESSIONS) {
        let mut session = Opencode::new(home.root(), line, "/home/dev/shop");
        session.age = SignedDuration::from_hours(30 * 24);
        session.prompt("Make the build faster.");
        (0..TURNS).for_each(|turn| _ = session.turn(10_000 + 3_000 * turn, &output));
    }
    live.iter().cycle().take(2 * EARLIER_TURNS).for_each(|session| _ = session.turn(30_000, &output));
    let gigabytes = live[0].path.parent().map_or(Ok(0), |file| file.metadata().map(|it| it.len()))? as f64 / 1e9;

    let desktop = Desktop::start(&home);
    let daemon = daemon::start_warm(&home)?;
    let nudge = |(count, session): (usize, &Opencode)| {
        session.compact();
        session.turn(30_000, &output);
        sleep(PAUSE);
        let row = session.begin("bash");
        let start = Instant::now();
        session.finish(row, 140_000, &output);
        desktop.expect(count + 1)[count].arrived - start
    };
    let samples = live.iter().cycle().take(SAMPLES).enumerate().map(nudge).collect();
    // The daemon would otherwise index those turns up to two minutes later, which is no rest.
    run::once(&mut home.command(&["warm"]))?;
    sleep(daemon::SETTLING);
    let cpu_before = run::cpu(daemon.0.id())?;
    sleep(rest::WATCHED);
    let share = (run::cpu(daemon.0.id())? - cpu_before).div_duration_f64(rest::WATCHED);

    let work = |what| format!("2,000 OpenCode sessions in {gigabytes:.1} GB, {what}");
    Ok(vec![
        Row::at_most(&work("turn to notification, p95"), run::percentile(samples, 95).as_secs_f64() * 1e3, 100.0, "ms"),
        Row::at_most(&work("CPU at rest"), share * 100.0, 0.1, "% of a core"),
    ])
}
