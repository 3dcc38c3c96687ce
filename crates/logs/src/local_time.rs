//! Places in time a log whose times name no zone.
//!
//! They are read as ours, but the agent may have run under another `TZ`. A log's last record is written when its file
//! last changes, so if the two times differ by just what a zone would explain, that zone is the log's.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

/// How long a record may take to reach the disk.
const WRITE_DELAY: std::ops::Range<SignedDuration> = SignedDuration::from_secs(-5)..SignedDuration::from_secs(60);
/// The offsets from UTC, in minutes, that are in use and are no whole hours.
const ODD_OFFSETS: [i64; 13] = [-570, -210, -150, 210, 270, 330, 345, 390, 525, 570, 630, 765, 825];

/// The instant that `at` stands for, in a log that was `modified` when it got its `last_record`.
pub(crate) fn correct(at: Timestamp, last_record: Timestamp, modified: Timestamp) -> Timestamp {
    at.checked_add(correction(last_record, modified, &TimeZone::system())).unwrap_or(at)
}

fn correction(last_record: Timestamp, modified: Timestamp, our_zone: &TimeZone) -> SignedDuration {
    let ours = SignedDuration::from_secs(our_zone.to_offset(last_record).seconds().into());
    let gap = modified.duration_since(last_record);
    let offsets = (-12..=14).map(|hours| hours * 60).chain(ODD_OFFSETS).map(SignedDuration::from_mins);
    let by_zone = offsets.map(|theirs| ours - theirs).find(|&shift| WRITE_DELAY.contains(&(gap - shift)));
    by_zone.unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_gap_that_a_zone_explains_is_corrected() {
        let (record, berlin) = (Timestamp::UNIX_EPOCH, TimeZone::fixed(jiff::tz::offset(1)));
        let minutes = |gap| correction(record, record + SignedDuration::from_secs(gap), &berlin).as_mins();
        assert_eq!([1, 3_601, 9 * 3_600 + 20, -270 * 60 + 1, -13 * 3_600].map(minutes), [0, 60, 540, -270, -780]);
        assert_eq!([45 * 60, 3_600 + 300, 24 * 3_600].map(minutes), [0, 0, 0]);
    }
}
