//! The nudges sent and missed.

use nudge::Delivery;
use nudge::{Attempt, Outcome};

use super::style::{self, DIM, Paint, WARN};
use super::{paragraph, words};

pub(crate) fn list(deliveries: &[Delivery]) -> String {
    if deliveries.is_empty() {
        return paragraph(
            "",
            "No nudges yet. `agentgem warm --watch --nudge` sends one when a live session's verdict worsens.",
        );
    }
    deliveries.iter().map(entry).collect()
}

/// What the end of a snooze says. Only the last of each session still matters.
pub(crate) fn missed(newest_first: &[Delivery]) -> String {
    let mut latest: Vec<&Delivery> = Vec::new();
    for delivery in newest_first {
        if !latest.iter().any(|later| later.nudge.is_about_the_session_of(&delivery.nudge)) {
            latest.push(delivery);
        }
    }
    if latest.is_empty() {
        return "The snooze is off. You missed no nudge.\n".to_owned();
    }
    let entries: String = latest.into_iter().rev().map(entry).collect();
    format!("The snooze is off. You missed:\n\n{entries}`agentgem status` shows how these sessions stand now.\n")
}

pub(crate) fn entry(delivery: &Delivery) -> String {
    let channels: Vec<String> = delivery.channels.iter().map(attempt).collect();
    let time = words::local(delivery.at, "%Y-%m-%d %H:%M").paint(DIM);
    let body: String = delivery.nudge.body.lines().map(|line| paragraph("  ", &style::safe(line))).collect();
    format!("{time}  {}  {}\n{body}\n", style::verdict(delivery.nudge.verdict), channels.join(", "))
}

fn attempt(attempt: &Attempt) -> String {
    let channel = format!("{:?}", attempt.channel).to_lowercase();
    match attempt.outcome {
        Outcome::Sent => format!("sent by {channel}"),
        _ => {
            format!("missed by {channel} ({})", style::safe(attempt.reason.as_deref().unwrap_or_default())).paint(WARN)
        }
    }
}
