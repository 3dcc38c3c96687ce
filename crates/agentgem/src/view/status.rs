//! The daemon's health and the sessions that are open.

use hygiene::{Verdict, counted};
use jiff::Timestamp;
use logs::Session;
use query::{DaemonStatus, Status};
use settings::Settings;

use super::style::{self, DIM, GOOD, Paint, WARN};
use super::words::{self, Times};
use super::{paragraph, sessions};

pub(crate) fn draw(status: &Status, settings: &Settings, times: Times) -> String {
    let mut text = daemon(&status.daemon, settings, times);
    if let Some(until) = status.snoozed_until {
        text += &paragraph("  ", &format!("Nudges are snoozed until {}.", words::local(until, "%a %H:%M")));
    }
    if !status.muted_projects.is_empty() {
        text += &paragraph("  ", &style::safe(&format!("Muted projects: {}.", status.muted_projects.join(", "))));
    }
    text += "\n";
    let known: usize = status.roots.iter().map(|root| root.sessions).sum();
    if !status.sessions.is_empty() {
        text += &sessions::open(&status.sessions, times);
    } else if known > 0 {
        text += &paragraph("", &format!("No session is at work or needs you. `agentgem sessions` lists all {known}."));
    } else if status.daemon.ready || !status.daemon.running {
        text += &super::nowhere(settings);
    }
    let remarks: String = status.sessions.iter().filter_map(|session| remark(session, status, times)).collect();
    if !remarks.is_empty() {
        text += &format!("\n{remarks}");
    }
    text + &warnings(status)
}

fn remark(session: &Session, status: &Status, times: Times) -> Option<String> {
    let sentences = [
        status.muted.contains(&session.id).then(|| "Muted.".to_owned()),
        session.carried_over_at.map(|at| format!("Its work was carried over in a brief ({}).", times.say(at))),
        session.advice.clone().filter(|_| session.now.verdict > Verdict::Bounded),
    ];
    let sentences: Vec<_> = sentences.into_iter().flatten().collect();
    let (id, text) = (style::safe(session.short_id()).paint(style::ACCENT), style::safe(&sentences.join(" ")));
    let has_room = style::visible_width(&id) * 4 < super::true_width().unwrap_or(usize::MAX);
    (!text.is_empty()).then(|| {
        if has_room { paragraph(&format!("{id}  "), &text) } else { format!("{id}\n{}", paragraph("  ", &text)) }
    })
}

fn daemon(daemon: &DaemonStatus, settings: &Settings, times: Times) -> String {
    if !daemon.running && !install::everything::is_set_up(settings) {
        return paragraph(&"○ ".paint(WARN), "agentgem is not set up. Run `agentgem setup`.");
    }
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
    let details = match times {
        Times::Ago => format!(" (pid {pid}, up {})", words::span(Timestamp::now().duration_since(started))).paint(DIM),
        Times::OfDay => String::new(),
    };
    paragraph(&"● ".paint(GOOD), &format!("The daemon is {doing}{details}"))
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
