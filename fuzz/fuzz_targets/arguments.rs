//! What people type after a flag or in a URL: times, spans of time, ranges, search terms and ids.
#![no_main]

// These are private to their crates, so they are compiled here once more.
#[path = "../../crates/agentgem/src/range.rs"]
mod range;
#[path = "../../crates/query/src/snippet.rs"]
mod snippet;
#[path = "../../crates/query/src/terms.rs"]
mod terms;

use std::hint::black_box;

use jiff::tz::TimeZone;
use query::{Period, ROUTES, Request, Since, Until};
use settings::QuietHours;
use store::outputs::OutputId;
use transcript::parse_time;

use self::snippet::Fit;
use self::terms::Terms;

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

    assert!(terms::phrases(text).iter().all(|phrase| text.contains(&phrase.text) && !phrase.text.contains('"')));
    let terms = Terms::parse(text);
    assert!(terms.are_all_in(text));
    let (fit, stretch) = snippet::best_stretch(more, &terms);
    assert!(fit != Fit::InARow || terms.are_all_in(more));
    assert!(terms.best_place(more).is_none_or(|place| more.is_char_boundary(place)));
    assert!(terms.places(&stretch).all(|(place, _)| stretch.get(place).is_some()));
});
