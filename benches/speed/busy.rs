//! What the daemon writes while eight sessions are at work.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::Duration;

use anyhow::Result;

use crate::corpus::Corpus;
use crate::row::Row;
use crate::support::append;
use crate::{Options, daemon, run};

const SESSIONS: usize = 8;
/// The end of each log is held back, and then appended a line at a time.
const LINES_EACH: usize = 125;
/// In all, that covers two of the daemon's saves and two of its passes over the index.
const BETWEEN_LINES: Duration = Duration::from_millis(250);

pub(crate) fn measure(options: &Options) -> Result<Vec<Row>> {
    Ok(vec![Row::at_most("disk writes with eight busy sessions", kilobytes_a_second(options, "off")?, 30.0, "kB/s")])
}

pub(crate) fn measure_with_archive(options: &Options) -> Result<Vec<Row>> {
    Ok(vec![Row::at_most("the same with the archive on", kilobytes_a_second(options, "on")?, 40.0, "kB/s")])
}

fn kilobytes_a_second(options: &Options, archive: &str) -> Result<f64> {
    let home = &Corpus::chosen(options)?.home;
    let mut sessions = Vec::new();
    for path in largest_logs(&home.path(".claude/projects"))? {
        let content = fs::read(&path)?;
        let mut lines: Vec<Vec<u8>> = content.split_inclusive(|&byte| byte == b'\n').map(Vec::from).collect();
        let held_back = lines.split_off(lines.len().saturating_sub(LINES_EACH));
        fs::write(&path, lines.concat())?;
        sessions.push((path, held_back.into_iter()));
    }
    run::once(&mut home.command(&["archive", archive]))?;
    run::once(&mut home.command(&["warm"]))?;
    let daemon = daemon::start_warm(home)?;

    let before = run::written(&daemon)?;
    for _ in 0..LINES_EACH {
        for (path, lines) in &mut sessions {
            append(path, lines.next().unwrap_or_default());
            sleep(BETWEEN_LINES);
        }
    }
    let seconds = BETWEEN_LINES.as_secs_f64() * (LINES_EACH * sessions.len()) as f64;
    Ok((run::written(&daemon)? - before) / 1e3 / seconds)
}

fn largest_logs(projects: &Path) -> Result<Vec<PathBuf>> {
    let mut logs = Vec::new();
    for project in fs::read_dir(projects)? {
        for entry in fs::read_dir(project?.path())? {
            let entry = entry?;
            if entry.path().extension().is_some_and(|extension| extension == "jsonl") {
                logs.push((Reverse(entry.metadata()?.len()), entry.path()));
            }
        }
    }
    logs.sort();
    Ok(logs.into_iter().take(SESSIONS).map(|(_, path)| path).collect())
}
