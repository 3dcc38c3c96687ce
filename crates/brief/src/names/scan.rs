//! Picks the distinctive words out of a text.

const SHORTEST: usize = 6;
const LONGEST: usize = 80;

/// A word is a name if no plain language would spell it so: it has a digit, a dot, an underscore or a hump.
pub(super) fn names(text: &str) -> impl Iterator<Item = &str> {
    let is_inside = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '.' | '-');
    text.split(move |letter| !is_inside(letter)).map(|word| word.trim_matches(['.', '-'])).filter(|word| {
        let has_hump = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
        (SHORTEST..=LONGEST).contains(&word.len())
            && (word.bytes().any(|byte| byte.is_ascii_digit() || byte == b'_' || byte == b'.')
                || word.as_bytes().windows(2).any(has_hump))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_words_are_no_names() {
        let found: Vec<_> =
            names("Rename parseLine in src/cart_total.py, then close 1234567. Finished--already.").collect();
        assert_eq!(found, ["parseLine", "cart_total.py", "1234567"]);
    }
}
