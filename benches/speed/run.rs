//! Times commands, and reads what Linux says of a process.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::support::{Home, Process};

const RUNS: usize = 5;
/// The unit of the times in /proc.
const TICK: Duration = Duration::from_millis(10);

pub(crate) struct Cost {
    /// The median.
    pub(crate) time: Duration,
    /// The mean, over all threads.
    pub(crate) cpu: Duration,
}

pub(crate) fn percentile(mut samples: Vec<Duration>, percent: usize) -> Duration {
    samples.sort();
    samples[(samples.len() * percent).div_ceil(100) - 1]
}

pub(crate) fn once(command: &mut Command) -> Result<Duration> {
    let start = Instant::now();
    let output = command.stdout(Stdio::null()).output();
    let (time, program) = (start.elapsed(), command.get_program().display());
    let output = output.with_context(|| format!("cannot start {program}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{}", complaint.lines().next().unwrap_or(&output.status.to_string()));
    Ok(time)
}

/// Runs `command` several times, each after `prepare`. A first run, which fills the page cache, is not counted.
pub(crate) fn repeatedly(mut command: Command, prepare: impl Fn()) -> Result<Cost> {
    let mut run = || {
        prepare();
        once(&mut command)
    };
    run()?;
    let children = || ticks("self", 16);
    let before = children()?;
    let times = (0..RUNS).map(|_| run()).collect::<Result<_>>()?;
    Ok(Cost { time: percentile(times, 50), cpu: (children()? - before) / RUNS as u32 })
}

pub(crate) fn from_nothing(home: &Home, command: Command) -> Result<Cost> {
    repeatedly(command, || forget(home))
}

/// Deletes what we and the peers have cached.
pub(crate) fn forget(home: &Home) {
    for cache in [".cache", ".agentsview"] {
        let _ = fs::remove_dir_all(home.path(cache));
    }
}

pub(crate) fn ccusage(home: &Home, path: &Path) -> Result<Duration> {
    let mut command = home.program(path);
    command.args(["claude", "daily", "--json", "--offline"]);
    Ok(repeatedly(command, || ())?.time)
}

pub(crate) fn cpu(pid: u32) -> Result<Duration> {
    ticks(&pid.to_string(), 14)
}

/// The user time in the field of `stat` that proc(5) numbers `field`, plus the system time that follows it.
fn ticks(process: &str, field: usize) -> Result<Duration> {
    let stat = fs::read_to_string(format!("/proc/{process}/stat"))?;
    let from_third = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
    Ok(TICK * from_third.skip(field - 3).take(2).map(str::parse::<u32>).sum::<Result<u32, _>>()?)
}

/// The number after `key` in one of a process's files.
fn counter(pid: u32, file: &str, key: &str) -> Result<f64> {
    let text = fs::read_to_string(format!("/proc/{pid}/{file}"))?;
    let number = text.lines().find_map(|line| line.strip_prefix(key)?.split_whitespace().nth(1)?.parse().ok());
    number.with_context(|| format!("/proc/{pid}/{file} has no {key}"))
}

/// The bytes that the daemon has caused to go to a disk.
pub(crate) fn written(daemon: &Process) -> Result<f64> {
    counter(daemon.0.id(), "io", "write_bytes")
}

pub(crate) fn megabytes(pid: u32, key: &str) -> Result<f64> {
    Ok(counter(pid, "status", key)? * 1024.0 / 1e6)
}
