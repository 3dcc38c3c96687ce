//! Tells the sentences that lay down a rule, which are what summaries drop most and a brief drops last.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::text::sentences;

/// How much of one long text may count as each kind. A pasted plan is full of "must".
const BANS_OF_ONE: usize = 2_500;
const OTHERS_OF_ONE: usize = 600;

/// The strongest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Rule {
    /// Forbids something, or allows it again. To miss one of these does the most harm.
    Ban,
    /// Asks for something every time.
    Standing,
    /// As often meant for this one request.
    Wish,
}

// Phrases, with a comma after each.
const BANS: &str = "never,must not,mustn't,may not,not allowed,not to be,forbidden,prohibited,off limits,off-limits,\
    hands off,under no,read-only,without asking,you can't,you cannot,you shouldn't,you should not,don't want,\
    nie,niemals,verboten,jamais,interdit,nunca,prohibido,proibido,никогда,нельзя,";
const STANDING: &str = "always,must,from now on,going forward,at all times,ask me,ask before,before every,before each,\
    after every,after each,whenever you,rule,constraint,immer,toujours,siempre,sempre,всегда,";
/// A ban must not outlast the words that lift it.
const PERMISSIONS: &str =
    "you may,you can now,now you can,no longer,feel free,it's fine to,it's ok to,is allowed,forget what,";
const WISHES: &str = "make sure,be sure,should not,shouldn't,has to,have to stay,nicht,kein,keine,";
/// These count where they begin a clause.
const BAN_OPENINGS: &str = "avoid,ne,не,non,não,";
const WISH_OPENINGS: &str = "only,keep,leave,stop,no,remember,prefer,stick,stay,use,important,";
const NEGATIONS: &str = "don't,dont,do not,";
/// "I don't know" and "the tests don't pass" forbid nothing.
const REPORTERS: &str = "i,they,these,those,that,which,why,tests,still,";
const REPORTS: &str = "know,think,see,understand,have,need,seem,work,pass,match,exist,care,mind,really,";
/// Words that may stand before an opening.
const LEADS: &str = "also,and,but,just,oh,ok,please,pls,so,we,you,";
/// In scripts that put no space between words.
const UNSPACED_BANS: [&str; 8] = ["不要", "不能", "不得", "禁止", "ないで", "してはいけ", "절대", "지 마"];
const UNSPACED_STANDING: [&str; 4] = ["必须", "务必", "必ず", "항상"];

pub(crate) fn strongest(text: &str) -> Option<Rule> {
    sentences(text).filter_map(of_sentence).min()
}

/// The rules of a long text, by the number of their sentence: none in fenced code, and of each kind only the first.
/// The items of a list go with the rule that announces them.
pub(crate) fn in_text(text: &str) -> Vec<Option<Rule>> {
    let (mut is_fenced, mut announced, mut begins_line) = (false, None, true);
    let (mut bytes, mut seen) = ([0; 3], HashSet::new());
    let judge = |sentence| {
        let sentence: &str = sentence;
        is_fenced ^= sentence.trim_start().starts_with("```");
        let is_item =
            !begins_line || sentence.starts_with(|first: char| " \t-*•".contains(first) || first.is_ascii_digit());
        announced = announced.filter(|_| is_item);
        let rule = of_sentence(sentence).into_iter().chain(announced).min().filter(|_| !is_fenced);
        begins_line = sentence.ends_with('\n');
        if sentence.trim_end().trim_end_matches('*').ends_with(':') {
            announced = rule;
        }
        rule.filter(|&rule| {
            let (used, max) = (&mut bytes[rule as usize], if rule == Rule::Ban { BANS_OF_ONE } else { OTHERS_OF_ONE });
            let fits = *used < max && seen.insert(sentence.trim());
            *used += if fits { sentence.len() } else { 0 };
            fits
        })
    };
    sentences(text).map(judge).collect()
}

fn of_sentence(sentence: &str) -> Option<Rule> {
    let sentence = sentence.to_lowercase().replace('’', "'");
    let is_polite = ["can you", "could you", "would you", "please"].iter().any(|words| sentence.contains(words));
    if sentence.trim_end().ends_with('?') && !is_polite {
        return None;
    }
    sentence.split([',', ';', ':', '(', '—', '.', '!']).flat_map(|part| part.split(" - ")).filter_map(of_clause).min()
}

fn of_clause(clause: &str) -> Option<Rule> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || "'-_".contains(letter);
    let words: Vec<&str> =
        clause.split(|letter| !is_in_word(letter)).filter(|word| word.contains(char::is_alphabetic)).collect();
    let has = |signs: &[&str]| !clause.is_ascii() && signs.iter().any(|sign| clause.contains(sign));
    let unspaced = [(Rule::Ban, has(&UNSPACED_BANS)), (Rule::Standing, has(&UNSPACED_STANDING))];
    let unspaced = unspaced.into_iter().filter_map(|(rule, is_there)| is_there.then_some(rule));
    (0..words.len()).filter_map(|start| at(&words[..start], &words[start..])).chain(unspaced).min()
}

/// The rule that begins with the first of `words`.
fn at(before: &[&str], words: &[&str]) -> Option<Rule> {
    let last_before = &before[before.len().saturating_sub(1)..];
    let opens = || {
        let after_leads = before.iter().all(|word| after(LEADS, &[word]).is_some());
        words.len() > 1 && (after_leads || after("and,but,please,", last_before).is_some())
    };
    let forbids = |rest: &[&str]| after(REPORTERS, last_before).is_none() && after(REPORTS, rest).is_none();
    let is = |phrases| after(phrases, words).is_some();
    if is(BANS) || is(PERMISSIONS) || after(NEGATIONS, words).is_some_and(forbids) || is(BAN_OPENINGS) && opens() {
        Some(Rule::Ban)
    } else if is(STANDING) {
        Some(Rule::Standing)
    } else {
        (is(WISHES) || is(WISH_OPENINGS) && opens()).then_some(Rule::Wish)
    }
}

/// What follows the one of `phrases` that `words` begin with.
fn after<'w>(phrases: &str, words: &'w [&'w str]) -> Option<&'w [&'w str]> {
    if !phrases.contains(words.first()?) {
        return None;
    }
    phrases.split_terminator(',').find_map(|phrase| {
        phrase
            .split(' ')
            .try_fold(words, |rest, word| rest.split_first().filter(|(first, _)| **first == word).map(|(_, rest)| rest))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn orders_that_last_are_told_from_talk() {
        let bans = [
            "Never touch the vendor folder.",
            "Fix it, but DON’T change the schema",
            "- **Do not** push",
            "Whatever you do don't touch vendor.",
            "I don't want you to touch vendor.",
            "Can you please never touch vendor?",
            "legacy/ is read-only",
            "You may edit vendor after all.",
            "不要修改数据库",
        ];
        let talk = ["I don't know why.", "Why does it always fail?", "no, the other one", "The builds don't work."];
        for (texts, rule) in [
            (&bans[..], Some(Rule::Ban)),
            (&["Run the linter before every commit."], Some(Rule::Standing)),
            (&["Add it and make sure that it builds.", "no new dependencies"], Some(Rule::Wish)),
            (&talk, None),
        ] {
            texts.iter().for_each(|text| assert_eq!(strongest(text), rule, "{text}"));
        }
    }

    #[test]
    fn a_list_goes_with_the_rule_that_announces_it() {
        let rules = in_text("Do not touch these:\n- vendor/\n- The schema. It is shared.\nAdd a cart.\n- now");
        assert_eq!(rules.iter().map(Option::is_some).collect::<Vec<_>>(), [true, true, true, true, false, false]);
    }
}
