//! Makes a log's text safe to quote, and cuts it where a reader would.

use transcript::{is_invisible, without_escapes};

pub(crate) const GAP: &str = "[…]";
/// A sentence that runs on for longer is cut between words.
const LONGEST_SENTENCE: usize = 300;
/// Agents and models wrap text in tags that begin so, and tell by them who is speaking.
const WRAPPER_TAGS: [&str; 10] =
    ["system", "user", "human", "assistant", "instruction", "function", "tool", "task-", "file", "|"];

/// Lines that each end in one way, with none blank and nothing hidden in them.
pub(crate) fn clean(text: &str) -> String {
    let is_break =
        |character| matches!(character, '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let is_hidden = |character| {
        is_invisible(character) && character != '\t'
            || matches!(character, '\u{200b}' | '\u{2060}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
    };
    let mut clean = String::with_capacity(text.len());
    for line in without_escapes(text).split(is_break) {
        clean.extend(line.split(is_hidden));
        clean.truncate(clean.trim_end().len());
        clean.push('\n');
    }
    clean.trim().to_owned()
}

/// So that a quote cannot close the wrapper that the agent puts around the brief, and go on in another voice.
pub(crate) fn defuse(text: &str) -> String {
    let mut parts = text.split('<');
    let mut safe = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let name = part.trim_start_matches(['/', ' ']).as_bytes();
        let is_wrapper = WRAPPER_TAGS.iter().any(|tag| {
            name.get(..tag.len()).is_some_and(|start| start.eq_ignore_ascii_case(tag.as_bytes()))
                // `Vec<UserId>` and `<FileList>` are code.
                && !(name[0].is_ascii_uppercase() && name.get(tag.len() + 1).is_some_and(u8::is_ascii_lowercase)
                    && name[tag.len()].is_ascii_alphabetic())
        });
        safe.extend([if is_wrapper { "‹" } else { "<" }, part]);
    }
    safe
}

/// For the user's own words, which stay as they are in all else.
pub(crate) fn defuse_closing(text: &str) -> String {
    text.replace("</system", "‹/system")
}

/// The start of `text`, with a mark if that is not all.
pub(crate) fn opening(text: &str, bytes: usize) -> String {
    if text.len() <= bytes { text.to_owned() } else { format!("{} {GAP}", up_to_a_space(text, bytes).trim_end()) }
}

/// The same on one line.
pub(crate) fn line(text: &str, bytes: usize) -> String {
    let start = clean(&text[..text.floor_char_boundary(4 * bytes)]);
    opening(&start.split_whitespace().collect::<Vec<_>>().join(" "), bytes)
}

fn up_to_a_space(text: &str, bytes: usize) -> &str {
    let start = &text[..text.floor_char_boundary(bytes)];
    // Half an address or a key would no longer be known for a secret.
    let last_of = |marks: &[char]| start.rfind(marks).filter(|&at| at > bytes / 3);
    last_of(&[' ', '\n']).or_else(|| last_of(&[',', ';', '"', '\''])).map_or(start, |at| &start[..=at])
}

/// Sentences and lines, each with the space after it, so that together they are `text`.
pub(crate) fn sentences(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let near = if text.len() > LONGEST_SENTENCE { up_to_a_space(text, LONGEST_SENTENCE) } else { text };
        let end = near.char_indices().map(|(at, last)| at + last.len_utf8()).find(|&end| ends_sentence(&near[..end]));
        let (sentence, rest) = text.split_at(end.unwrap_or(near.len()));
        text = rest;
        (!sentence.is_empty()).then_some(sentence)
    })
}

fn ends_sentence(text: &str) -> bool {
    let Some(before) = text.strip_suffix(". ") else {
        return text.ends_with(['\n', '。']) || text.ends_with("? ") || text.ends_with("! ");
    };
    // "e.g. " and "2. " end nothing.
    let word = before.rsplit([' ', '(']).next().unwrap_or_default();
    !["e.g", "i.e", "vs", "etc"].contains(&word) && (word.len() < before.trim_start().len() || word.len() > 2)
}

/// Whether `sentence` is mostly plain words, unlike code and what programs print.
pub(crate) fn is_prose(sentence: &str) -> bool {
    let is_plain = |word: &&str| {
        word.chars().filter(|letter| !letter.is_alphabetic()).count() * 3 < word.len()
            && !word.contains(['/', '_', '=', '['])
    };
    let words: Vec<&str> = sentence.split_whitespace().collect();
    let is_shouted = !sentence.contains(char::is_lowercase) && sentence.is_ascii();
    !sentence.starts_with(['\t', ' '])
        && !is_shouted
        && words.iter().copied().filter(is_plain).count() * 5 >= words.len() * 3
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_are_whole_and_add_up() {
        let all: Vec<_> = sentences("1. Use e.g. a.rs here. Why? Because\nof é").collect();
        assert_eq!(all, ["1. Use e.g. a.rs here. ", "Why? ", "Because\n", "of é"]);
        let long = "é".repeat(500);
        assert_eq!(sentences(&long).collect::<String>(), long);
    }

    #[test]
    fn only_wrapper_tags_are_defused() {
        assert_eq!(defuse("</system-reminder><USER> <|end|>"), "‹/system-reminder>‹USER> ‹|end|>");
        assert_eq!(defuse("Vec<UserId> a < b <div>"), "Vec<UserId> a < b <div>");
    }
}
