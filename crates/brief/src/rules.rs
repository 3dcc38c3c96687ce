//! Tells the sentences that lay down a rule, which are what summaries drop most and a brief drops last.

/// These make a rule wherever they stand.
const ANYWHERE: [&str; 32] = [
    "never",
    "always",
    "must",
    "mustn't",
    "forbidden",
    "off limits",
    "off-limits",
    "not allowed",
    "make sure",
    "from now on",
    "going forward",
    "under no",
    "at all times",
    "ask me",
    "ask before",
    "without asking",
    "hands off",
    "should not",
    "shouldn't",
    "may not",
    "not to be",
    "nie",
    "niemals",
    "immer",
    "jamais",
    "toujours",
    "nunca",
    "siempre",
    "sempre",
    "никогда",
    "всегда",
    "нельзя",
];
/// These do where they begin a clause: "don't push", but not "I don't know".
const OPENINGS: [&str; 17] = [
    "don't",
    "dont",
    "do not",
    "avoid",
    "only",
    "keep",
    "leave",
    "stop",
    "no",
    "remember",
    "prefer",
    "stick",
    "stay",
    "use",
    "important",
    "rule",
    "не",
];
/// Words that may stand before such an opening.
const LEADS: [&str; 11] = ["also", "and", "but", "just", "oh", "ok", "please", "pls", "so", "we", "you"];
/// In scripts that put no space between words.
const UNSPACED: [&str; 10] = ["不要", "不能", "不得", "禁止", "必须", "务必", "ないで", "必ず", "절대", "지 마"];

pub(crate) fn is_rule(sentence: &str) -> bool {
    let sentence = sentence.to_lowercase().replace('’', "'");
    let is_question = sentence.trim_end().ends_with('?');
    !is_question
        && sentence.split([',', ';', ':', '(', '—', '.', '!']).flat_map(|part| part.split(" - ")).any(is_ruling)
}

/// Whether a rule forbids something. To miss one of those does the most harm.
pub(crate) fn is_ban(rule: &str) -> bool {
    let rule = rule.to_lowercase().replace('’', "'");
    ["never", "don't", "do not", "must not", "off limits", "under no"].iter().any(|words| rule.contains(words))
}

fn is_ruling(clause: &str) -> bool {
    let is_in_word = |letter: char| letter.is_alphanumeric() || "'-_".contains(letter);
    let words: Vec<&str> =
        clause.split(|letter| !is_in_word(letter)).filter(|word| word.contains(char::is_alphabetic)).collect();
    let opens_with = |start: usize, phrases: &[&str]| {
        let mut near = phrases.iter().filter(|phrase| phrase.as_bytes()[0] == words[start].as_bytes()[0]);
        near.any(|phrase| phrase.split(' ').enumerate().all(|(n, word)| words.get(start + n) == Some(&word)))
    };
    let begins_clause = |start: usize| {
        words[..start].iter().all(|word| LEADS.contains(word)) || ["and", "but", "please"].contains(&words[start - 1])
    };
    !clause.is_ascii() && UNSPACED.iter().any(|word| clause.contains(word))
        || (0..words.len()).any(|start| {
            opens_with(start, &ANYWHERE)
                || start + 1 < words.len() && begins_clause(start) && opens_with(start, &OPENINGS)
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn orders_that_last_are_told_from_talk() {
        for rule in [
            "Never touch the vendor folder.",
            "Fix it, but DON’T change the schema",
            "- **Do not** push",
            "no new dependencies",
            "legacy/ is off limits",
            "不要修改数据库",
        ] {
            assert!(is_rule(rule), "{rule}");
        }
        for talk in ["I don't know why it fails.", "Why does it always fail?", "no, the other one", "Add a test."] {
            assert!(!is_rule(talk), "{talk}");
        }
    }
}
