//! Finds passwords, keys and tokens in text, by their shape or by the words before them.

mod doubtful;
mod formats;
mod labels;
mod pattern;
mod private_keys;
mod random;
mod syntax;
mod value;

use std::ops::Range;

pub use self::value::MASK;

/// What to do with a value that stands where a secret would, but looks like code or prose.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InDoubt {
    /// For text that leaves the machine.
    Mask,
    /// For text that has to stay word for word, such as `token: String`.
    Keep,
}

/// In order, and without overlaps.
pub fn find(text: &str, in_doubt: InDoubt) -> Vec<Range<usize>> {
    let mut found: Vec<_> = formats::find(text)
        .chain(private_keys::find(text))
        .chain(labels::find(text))
        .chain(random::find(text))
        .collect();
    if in_doubt == InDoubt::Mask {
        found.extend(doubtful::find(text));
    }
    found.sort_by_key(|range| range.start);
    found.dedup_by(|next, last| {
        let overlaps = next.start <= last.end;
        if overlaps {
            last.end = last.end.max(next.end);
        }
        overlaps
    });
    found
}

/// Every line keeps its number.
pub fn mask(text: &str, in_doubt: InDoubt) -> String {
    mask_at(text, &find(text, in_doubt))
}

/// The same for `secrets` that are found already.
pub fn mask_at(text: &str, secrets: &[Range<usize>]) -> String {
    let (mut masked, mut end) = (String::with_capacity(text.len()), 0);
    for secret in secrets {
        masked.extend([&text[end..secret.start], MASK]);
        masked.extend(text[secret.clone()].matches('\n'));
        end = secret.end;
    }
    masked + &text[end..]
}

#[cfg(test)]
mod tests;
