//! A daily span of local time without nudges.

use jiff::civil::Time;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct QuietHours {
    from: Time,
    to: Time,
}

impl TryFrom<String> for QuietHours {
    type Error = String;

    fn try_from(span: String) -> Result<Self, String> {
        let time = |text: &str| Time::strptime("%H:%M", text.trim().replace("24:00", "00:00")).ok();
        let parsed = span.split_once(['-', '–']).and_then(|(from, to)| Some(Self { from: time(from)?, to: time(to)? }));
        parsed.ok_or_else(|| format!("`{span}` is no span of time; write it as \"22:00-07:30\""))
    }
}

impl QuietHours {
    /// The first two times in `text`, whatever stands around them, unless they are of a 12-hour clock.
    pub(super) fn find_in(text: &str) -> Option<Self> {
        let text = text.split(['#', '=']).next().filter(|text| !text.to_lowercase().contains("pm"))?;
        let words = text.split(|character: char| !character.is_ascii_digit() && character != ':');
        let mut times = words.filter(|word| word.contains(':'));
        Self::try_from(format!("{}-{}", times.next()?, times.next()?)).ok()
    }

    pub fn contains(self, time: Time) -> bool {
        if self.from < self.to { (self.from..self.to).contains(&time) } else { time >= self.from || time < self.to }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_may_pass_midnight() {
        let quiet_at = |span: &str, hour| {
            QuietHours::try_from(span.to_owned()).unwrap().contains(jiff::civil::time(hour, 0, 0, 0))
        };
        assert_eq!([21, 22, 3, 8].map(|hour| quiet_at("22:00-7:30", hour)), [false, true, true, false]);
        assert_eq!([11, 12, 13].map(|hour| quiet_at("12:00 - 13:00", hour)), [false, true, false]);
    }
}
