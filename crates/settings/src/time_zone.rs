//! Tells one time zone from another.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use transcript::hash;

/// By its offsets over the years, since one zone has many names and summer time is no change of zone.
pub(crate) fn time_zone_hash() -> u64 {
    const FIRST: Timestamp = Timestamp::constant(1_700_000_000, 0);
    const STEP: SignedDuration = SignedDuration::from_hours(14 * 24);
    const STEPS: i32 = 130;
    let zone = TimeZone::system();
    let offsets = (0..STEPS).map(|step| zone.to_offset(FIRST + STEP * step).seconds());
    hash(offsets.flat_map(i32::to_le_bytes).collect::<Vec<u8>>())
}
