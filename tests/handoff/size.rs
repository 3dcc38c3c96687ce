//! `--bytes`.

use super::{LEAN, ZEBRA, worked};
use crate::support::Home;

#[test]
fn what_is_printed_stays_within_the_size_and_uses_it() {
    let home = Home::new();
    let log = worked(&home, ZEBRA, LEAN, 0);
    for rule in 0..200 {
        let text = format!("Never touch\tthe\ttable café_{rule},\tsince the nightly export reads it.");
        log.add(&[log.prompt(&text), log.reply(LEAN)]);
    }
    let usual = home.text(&["handoff"]);
    assert!((4_500..=9_000).contains(&usual.len()) && usual.ends_with('\n'), "{}", usual.len());
    for bytes in [1_000, 1_001, 2_500, 9_000] {
        let printed = home.text(&["handoff", "--bytes", &bytes.to_string()]);
        assert!((bytes / 2..=bytes).contains(&printed.len()), "{} for {bytes}", printed.len());
        assert_eq!(home.json(&["handoff", "--bytes", &bytes.to_string()])["text"], printed.trim_end());
    }
}

#[test]
fn another_size_is_refused_with_the_range() {
    let home = Home::new();
    for bytes in ["999", "9001", "0", "-5", "4k", "", "99999999999999999999999"] {
        let error = home.error(&["handoff", "--bytes", bytes], 2);
        assert!(error.contains("from 1000 to 9000"), "{error}");
    }
}
