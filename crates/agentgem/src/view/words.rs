//! Times and sizes as people say them.

use hygiene::{Context, short};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

pub(crate) fn span(duration: SignedDuration) -> String {
    match duration.as_secs() {
        seconds @ ..60 => format!("{}s", seconds.max(0)),
        seconds @ ..3_600 => format!("{}m", seconds / 60),
        seconds @ ..172_800 => format!("{}h", seconds / 3_600),
        seconds => format!("{}d", seconds / 86_400),
    }
}

/// `5m ago`, or the date once that says more.
pub(crate) fn ago(time: Timestamp) -> String {
    let age = Timestamp::now().duration_since(time);
    match age.as_hours() {
        0..336 => format!("{} ago", span(age)),
        _ => local(time, "%Y-%m-%d"),
    }
}

pub(crate) fn local(time: Timestamp, format: &str) -> String {
    time.to_zoned_datetime(TimeZone::system()).strftime(format).to_string()
}

/// `141k`, `~141k` for an estimate, or `?` just after a compaction.
pub(crate) fn tokens(context: &Context) -> String {
    let about = if context.estimated { "~" } else { "" };
    context.tokens.map_or_else(|| "?".to_owned(), |tokens| format!("{about}{}", short(tokens)))
}

/// `31,208`, for figures that people compare with another tool's.
pub(crate) fn exact(number: u64) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

pub(crate) fn dollars(amount: f64) -> String {
    let cents = (amount.abs() * 100.0).round() as u64;
    format!("{}${}.{:02}", if amount <= -0.005 { "-" } else { "" }, exact(cents / 100), cents % 100)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Times {
    Ago,
    /// For a view that stays on the screen, where an age would need a clock to keep it true.
    OfDay,
}

impl Times {
    pub(crate) fn say(self, time: Timestamp) -> String {
        match self {
            Self::Ago => ago(time),
            Self::OfDay if Timestamp::now().duration_since(time).as_hours() < 12 => local(time, "%H:%M"),
            Self::OfDay => local(time, "%a %H:%M"),
        }
    }
}
