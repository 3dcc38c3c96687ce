//! What people type after a flag or in a URL: times, spans of time, ranges, search terms and ids.
#![no_main]

// These are private to their crates, so they are compiled here once more.
#[path = "../../crates/agentgem/src/range.rs"]
mod range;
#[path = "../../crates/query/src/snippet.rs"]
mod snippet;

use std::hint::black_box;

use jiff::tz::TimeZone;
use query::{Period, ROUTES, Request, Since, Until};
use settings::QuietHours;
use store::outputs::OutputId;
use transcript::parse_time;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let input = String::from_utf8_lossy(input);
    let (text, more) = input.split_once('\n').unwrap_or((&input, ""));

    let (since, until) = (text.parse::<Since>().ok(), text.parse::<Until>().ok());
    assert_eq!(since.is_some(), until.is_some());
    assert!(Period::new(since, until).is_ok());
    black_box(Period::new(since, more.parse().ok()).ok());
    if let Some(time) = parse_time(text, || TimeZone::UTC) {
        assert_eq!(parse_time(&time.to_string(), || TimeZone::UTC), Some(time));
    }
    black_box(QuietHours::try_from(text.to_owned()).ok());

    if let Ok(range) = range::parse_range(text) {
        assert!(!range.is_empty());
        assert_eq!(range::parse_range(&format!("{}-{}", range.start(), range.end())), Ok(range));
    }
    assert!(OutputId::parse(text).is_none_or(|id| id.to_string() == text.to_lowercase()));
    black_box(Request::parse(ROUTES, text, more).is_ok());

    let phrases = snippet::phrases(text);
    assert!(phrases.iter().all(|phrase| text.contains(phrase) && !phrase.contains('"')));
    let words = phrases.iter().flat_map(|phrase| snippet::words(phrase));
    let terms: Vec<String> = words.map(|(_, word)| word.to_lowercase()).collect();
    assert!(snippet::has_every_term(text, &terms), "{terms:?}");
    let (variety, stretch) = snippet::best_stretch(more, &terms);
    assert!(variety <= terms.len());
    assert!(snippet::occurrences(&stretch, &terms).into_iter().all(|(place, _)| stretch.get(place).is_some()));
});
