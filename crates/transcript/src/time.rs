//! The ways in which logs spell a time.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use crate::json::Json;

/// Reads RFC 3339 and its ISO 8601 cousins, RFC 2822, and seconds or milliseconds since 1970.
/// `zone` is asked only for a time that names none.
pub fn parse_time(text: &str, zone: impl FnOnce() -> TimeZone) -> Option<Timestamp> {
    let text = text.trim();
    if let Ok(time) = text.parse() {
        return Some(time);
    }
    if let Ok(number) = text.parse::<f64>() {
        // As seconds, 1e11 is in the year 5138; as milliseconds, in 1973.
        let milliseconds = if number < 1e11 { number * 1e3 } else { number };
        return Timestamp::from_millisecond(milliseconds.round() as i64).ok().filter(|_| number > 1e8);
    }
    let iso = text.replace('/', "-").replace(" UTC", "Z").replace(" +", "+").replace(" -", "-");
    if let Ok(time) = iso.parse() {
        return Some(time);
    }
    match iso.parse::<DateTime>() {
        Ok(local) => zone().to_timestamp(local).ok(),
        Err(_) => jiff::fmt::rfc2822::parse(text).ok().map(|time| time.timestamp()),
    }
}

impl Json<'_> {
    pub(crate) fn time(self, zone: impl FnOnce() -> TimeZone) -> Option<Timestamp> {
        self.is_present().then(|| parse_time(&self.text().decode(), zone)).flatten()
    }

    pub(crate) fn utc_time(self) -> Option<Timestamp> {
        self.time(|| TimeZone::UTC)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_instant() {
        let tokyo = || TimeZone::fixed(jiff::tz::offset(9));
        for spelling in [
            "2026-01-02T03:04:05.000Z",
            "2026-01-02t03:04:05z",
            "2026-01-02 05:04:05+02:00",
            "2026-01-01 22:04:05 -0500",
            "2026-01-02 03:04:05 UTC",
            "2026/01/02 12:04:05",
            "2026-01-02T12:04:05",
            "20260102T030405Z",
            "Fri, 02 Jan 2026 03:04:05 GMT",
            "1767323045",
            "1767323045000",
        ] {
            assert_eq!(parse_time(spelling, tokyo).map(|time| time.as_second()), Some(1_767_323_045), "{spelling}");
        }
        assert_eq!(parse_time("01/02/2026", tokyo), None);
    }
}
