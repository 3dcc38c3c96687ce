//! The stretch of time that a question is about, and the ways in which people name its ends.

use std::ops::RangeInclusive;
use std::str::FromStr;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, Timestamp, ToSpan, ZonedDateTime};
use serde::{Deserialize, Serialize};

/// Both ends are included, and it is never empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Ends")]
pub struct Period {
    since: Option<Since>,
    until: Option<Until>,
}

/// A period that is not checked yet.
#[derive(Deserialize)]
struct Ends {
    since: Option<Since>,
    until: Option<Until>,
}

/// The first instant of the time that was named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Since(Timestamp);

/// The last instant of the time that was named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Until(Timestamp);

impl Period {
    pub fn new(since: Option<Since>, until: Option<Until>) -> Result<Self, String> {
        let local = |time: Timestamp| TimeZone::system().to_datetime(time).strftime("%Y-%m-%d %H:%M:%S").to_string();
        match since.zip(until) {
            Some((Since(start), Until(end))) if start > end => {
                Err(format!("the range is empty: since ({}) is later than until ({})", local(start), local(end)))
            }
            _ => Ok(Self { since, until }),
        }
    }

    pub(crate) fn is_all_time(self) -> bool {
        self == Self::default()
    }

    pub(crate) fn range(self) -> RangeInclusive<Timestamp> {
        self.since.map_or(Timestamp::MIN, |Since(start)| start)..=self.until.map_or(Timestamp::MAX, |Until(end)| end)
    }

    /// How many days ago it begins, rounded to the nearest.
    pub fn days_back(self) -> u64 {
        ((Timestamp::now().duration_since(*self.range().start()).as_hours() + 12) / 24).try_into().unwrap_or(0)
    }

    pub(crate) fn contains(self, time: Timestamp) -> bool {
        self.range().contains(&time)
    }

    pub(crate) fn overlaps(self, first: Timestamp, last: Timestamp) -> bool {
        let range = self.range();
        first <= *range.end() && last >= *range.start()
    }
}

impl TryFrom<Ends> for Period {
    type Error = String;

    fn try_from(Ends { since, until }: Ends) -> Result<Self, String> {
        Self::new(since, until)
    }
}

impl Since {
    pub fn instant(self) -> Timestamp {
        self.0
    }
}

impl FromStr for Since {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        parse(text).map(|named| Self(*named.start()))
    }
}

impl FromStr for Until {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        parse(text).map(|named| Self(*named.end()))
    }
}

impl TryFrom<String> for Since {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl TryFrom<String> for Until {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

/// Weeks are known by their Mondays.
pub(crate) fn monday_of(day: Date) -> Date {
    day.saturating_sub(day.weekday().to_monday_zero_offset().days())
}

/// A day or a month in the user's time zone, or one instant: given as such, or as a span before now.
fn parse(text: &str) -> Result<RangeInclusive<Timestamp>, String> {
    let (trimmed, now) = (text.trim(), ZonedDateTime::now());
    let named = match calendar(trimmed, now.date()) {
        Some((first_day, length)) => whole(first_day, length),
        None => {
            let ago = trimmed.parse::<Span>().ok().and_then(|span| now.checked_sub(span.abs()).ok());
            let instant = ago.map(|time| time.timestamp()).or_else(|| transcript::parse_time(text, TimeZone::system));
            instant.map(|instant| instant..=instant)
        }
    };
    named.ok_or_else(|| format!("`{text}` is no time; try 12h, 7d, 1mo, today, 2026-01 or 2026-01-31"))
}

/// The first day and the length of a day or a month. The year must come first, since `01/02/2026` is two days.
fn calendar(text: &str, today: Date) -> Option<(Date, Span)> {
    let date = |year: &str, month: &str, day: &str| {
        Date::new(year.parse().ok().filter(|_| year.len() == 4)?, month.parse().ok()?, day.parse().ok()?).ok()
    };
    let text = text.to_lowercase();
    let day = match text.split(['-', '/', '.']).collect::<Vec<_>>()[..] {
        [year, month] => return Some((date(year, month, "1")?, 1.month())),
        [year, month, day] => date(year, month, day),
        ["today"] => Some(today),
        ["yesterday"] => today.yesterday().ok(),
        [digits] if digits.len() == "20260131".len() => digits.parse().ok(),
        _ => None,
    };
    Some((day?, 1.day()))
}

fn whole(first_day: Date, length: Span) -> Option<RangeInclusive<Timestamp>> {
    let midnight = |day: Date| TimeZone::system().to_timestamp(day.into()).ok();
    let next = midnight(first_day.checked_add(length).ok()?)?;
    Some(midnight(first_day)?..=next.checked_sub(SignedDuration::from_nanos(1)).ok()?)
}
