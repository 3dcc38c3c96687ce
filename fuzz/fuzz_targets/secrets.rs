//! Finding and masking secrets.
#![no_main]

use secrets::{InDoubt, find, mask};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let text = String::from_utf8_lossy(text);
    let [sure, all] = [InDoubt::Keep, InDoubt::Mask].map(|in_doubt| find(&text, in_doubt));
    for found in [&sure, &all] {
        assert!(found.iter().all(|secret| text.get(secret.clone()).is_some()));
        assert!(found.windows(2).all(|pair| pair[0].end < pair[1].start));
    }
    assert!(sure.iter().all(|secret| all.iter().any(|wider| wider.start <= secret.start && secret.end <= wider.end)));

    // No text before a key may hide it. It is made here, so that no scanner takes this file for a leak.
    let key = format!("ghp_{}", "aB3xK9mQ2".repeat(4));
    let masked = mask(&format!("{text}\n{key}\n"), InDoubt::Mask);
    assert!(!masked.ends_with(&format!("\n{key}\n")));
    assert_eq!(masked.matches('\n').count(), text.matches('\n').count() + 2);
});
