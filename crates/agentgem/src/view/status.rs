//! The daemon's health and the live sessions.

use hygiene::{Verdict, counted};
use jiff::Timestamp;
use query::{DaemonStatus, Status};
use settings::Settings;

use super::style::{self, DIM, GOOD, Paint, WARN};
use super::{paragraph, sessions, words};

pub(crate) fn draw(status: &Status, settings: &Settings) -> String {
    let mut text = daemon(&status.daemon);
    if let Some(until) = status.snoozed_until {
        text += &format!("  Nudges are snoozed until {}.\n", words::local(until, "%a %H:%M"));
    }
    text += "\n";
    let known: usize = status.roots.iter().map(|root| root.sessions).sum();
    if !status.sessions.is_empty() {
        text += &sessions::live(&status.sessions);
    } else if known > 0 {
        text += &paragraph(
            "",
            &format!("No session has had a turn in the last 30 minutes. `agentgem sessions` lists all {known}."),
        );
    } else if status.daemon.ready || !status.daemon.running {
        text += &super::nowhere(settings);
    }
    for session in status.sessions.iter().filter(|session| session.now.verdict > Verdict::Bounded) {
        let lead = format!("{}  ", style::safe(session.short_id()).paint(style::ACCENT));
        text += &format!("\n{}", paragraph(&lead, &style::safe(session.advice.as_deref().unwrap_or_default())));
    }
    text + &warnings(status)
}

fn daemon(daemon: &DaemonStatus) -> String {
    if !daemon.running {
        return paragraph(
            &"○ ".paint(WARN),
            "The daemon is not running, so no nudge will come. `agentgem service install --now` starts it at every \
             login; `agentgem warm --watch --nudge` runs it here.",
        );
    }
    let Some((pid, started)) = daemon.pid.zip(daemon.started_at) else {
        return format!("{} The daemon is running, but does not answer.\n", "●".paint(WARN));
    };
    let doing = match daemon.progress {
        Some(read) if !daemon.ready => {
            format!("catching up ({})", hygiene::percent(read.done as f64 / read.total.max(1) as f64))
        }
        _ if !daemon.ready => "starting".to_owned(),
        _ if daemon.nudging => "watching and nudging".to_owned(),
        _ => "watching, without --nudge".to_owned(),
    };
    let details = format!("(pid {pid}, up {})", words::span(Timestamp::now().duration_since(started)));
    format!("{} The daemon is {doing} {}\n", "●".paint(GOOD), details.paint(DIM))
}

const FILES_SHOWN: usize = 3;

/// What went wrong, and what was not seen.
pub(crate) fn warnings(status: &Status) -> String {
    let mut text = String::new();
    for problem in &status.problems {
        text += &paragraph(&"! ".paint(WARN), &style::safe(&format!("{}. {}", sentence(&problem.detail), problem.fix)));
    }
    let reading = &status.reading;
    let counts = [
        (reading.skipped_lines > 0).then(|| format!("{} skipped", counted(reading.skipped_lines, "line"))),
        (reading.logs_without_turns > 0)
            .then(|| format!("{} with no turn", counted(reading.logs_without_turns, "log"))),
        (reading.guessed_limits > 0).then(|| format!("{} guessed", counted(reading.guessed_limits, "limit"))),
    ];
    let counts: Vec<String> = counts.into_iter().flatten().collect();
    if !counts.is_empty() {
        text += &(format!("In {}: {}.", counted(reading.logs, "log"), counts.join(", ")).paint(DIM) + "\n");
    }
    for file in reading.incomplete.iter().take(FILES_SHOWN) {
        text += &(style::safe(&format!("Not read in full: {file}.")).paint(DIM) + "\n");
    }
    if reading.incomplete_files > FILES_SHOWN {
        let more = counted(reading.incomplete_files - FILES_SHOWN, "more file");
        text += &(format!("Nor {more}; see reading.incomplete in `agentgem status --json`.").paint(DIM) + "\n");
    }
    if text.is_empty() { text } else { format!("\n{text}") }
}

/// Problems are worded for the log, where they follow a prefix.
pub(crate) fn sentence(detail: &str) -> String {
    let mut characters = detail.trim_end_matches('.').chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}
