//! Tells a secret from the code or prose that can stand in its place.

use std::ops::Range;

use crate::random::is_long_camel_case;

pub const MASK: &str = "[masked]";
pub(crate) const QUOTES: [char; 3] = ['"', '\'', '`'];
const JOINTS: [char; 5] = ['_', '-', '.', '/', ':'];
/// Longer than nearly all words.
const LONG_WORD_BYTES: usize = 16;
/// Types, constants, and what people say of a secret.
const NO_SECRETS: &str = "always any await bool boolean bytes changed configured default disabled empty enabled expired \
    false hidden incorrect inherit invalid missing needed never none null number optional present redacted required \
    same self string text this true undefined unchanged unknown unset valid value varchar wrong";

/// With a number, these name a method or a type, such as `argon2id`.
const TERMS: &str = "aes argon base ed float int md oauth pbkdf pkcs rsa sha uint utf uuid uuidv";

/// What the name before a value promises.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Label {
    /// "Password" or "API key", which mean little else.
    Password,
    /// "Pass" or "pwd", which mean a password only in a setting.
    Abbreviation,
    /// "Token" or "key", which mean many things.
    Token,
    Cookie,
}

/// How a value is tied to its label.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tie {
    /// `name=value`
    Tight,
    /// `name: value` or `name = value`
    Loose,
    Sentence,
}

pub(crate) struct Value<'a> {
    /// Without the quotes around it, or the punctuation after it.
    pub(crate) text: &'a str,
    pub(crate) after: &'a str,
    pub(crate) is_quoted: bool,
}

impl<'a> Value<'a> {
    /// The string or the word that `rest` begins with.
    pub(crate) fn read(rest: &'a str) -> Option<Self> {
        let opened = rest.trim_start_matches('\\');
        if let Some(quote) = opened.chars().next().filter(|letter| QUOTES.contains(letter)) {
            let inside = &opened[1..];
            if let Some(end) = inside.find([quote, '\n']).filter(|&end| inside[end..].starts_with(quote)) {
                let text = inside[..end].trim_end_matches('\\');
                return (!text.is_empty()).then_some(Self { text, after: &inside[text.len()..], is_quoted: true });
            }
        }
        let rest = opened.strip_prefix(QUOTES).or(opened.strip_prefix("**")).unwrap_or(opened);
        let ends =
            |letter: char| letter.is_whitespace() || QUOTES.contains(&letter) || matches!(letter, '\\' | ';' | '<');
        let word = &rest[..rest.find(ends).unwrap_or(rest.len())];
        let text = word.trim_end_matches([',', '.', ')', '}', '*', '?']);
        (!text.is_empty()).then_some(Self { text, after: &rest[text.len()..], is_quoted: false })
    }

    /// `whole` ends where the text that this was read from does.
    pub(crate) fn range_in(&self, whole: &str) -> Range<usize> {
        let end = whole.len() - self.after.len();
        end - self.text.len()..end
    }

    pub(crate) fn is_secret(&self, label: Label, tie: Tie) -> bool {
        let text = self.text;
        let is_only_prefix = text.ends_with(['-', '_']) && self.after.starts_with("...");
        let fits_label = match (label, tie) {
            (Label::Password, Tie::Tight | Tie::Loose) | (Label::Abbreviation, Tie::Tight) => {
                looks_generated(text) || self.is_chosen(tie)
            }
            (Label::Password, Tie::Sentence) => looks_generated(text) || looks_like_password(text),
            _ => looks_generated(text) && !is_long_camel_case(text) || tie != Tie::Sentence && is_long_word(text),
        };
        fits_label
            && text.len() >= 4
            && !is_only_prefix
            && !text.contains(MASK)
            && !is_placeholder(text)
            && (self.is_quoted || !is_code(text))
    }

    /// Whether it is a password that someone made up, which can be any word.
    fn is_chosen(&self, tie: Tie) -> bool {
        let text = self.text;
        if text.contains(|letter: char| letter.is_ascii_digit()) {
            return !is_term(text)
                && (mixes_letters_and_digits(text) || text.bytes().all(|byte| byte.is_ascii_digit()));
        }
        let is_variable = text.contains('_') && !text.contains(char::is_lowercase);
        let lowercase = text.to_lowercase();
        let speaks_of_it = ["password", "secret", "key", "token"].iter().any(|word| lowercase.contains(word));
        if is_variable || is_among(text, NO_SECRETS) || !text.bytes().any(|byte| byte.is_ascii_alphabetic()) {
            return false;
        }
        if self.is_quoted {
            let is_message = speaks_of_it && text.contains(' ');
            return !is_message && !text.starts_with([' ', ',', ')']);
        }
        let is_identifier = speaks_of_it && !text.contains('-') || text.contains('_') && tie == Tie::Loose;
        let is_in_code = self.after.starts_with([',', ')', '<']) || self.after.starts_with(';') && tie == Tie::Loose;
        let next = self.after.trim_start_matches([' ', '\t']).split(char::is_whitespace).next().unwrap_or_default();
        let goes_on = !next.is_empty() && !next.starts_with(['#', '-', '`', '"', '.']) && !next.ends_with(':');
        let is_prose = tie == Tie::Loose && (goes_on || self.after.starts_with('\''));
        looks_like_password(text) || !is_identifier && !is_in_code && !is_prose
    }
}

/// `words` has spaces between them.
pub(crate) fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

pub(crate) fn mixes_letters_and_digits(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit()) && text.bytes().any(|byte| byte.is_ascii_alphabetic())
}

/// Such as `$TOKEN`, `${{ secrets.X }}`, `<your key>`, `sk-...`, or where the secret is kept.
pub(crate) fn is_placeholder(text: &str) -> bool {
    let is_variable = |name: &str| {
        let is_one_case = !name.contains(char::is_lowercase) || !name.contains(|letter: char| letter.is_ascii_digit());
        !name.starts_with(|letter: char| letter.is_ascii_digit()) && is_one_case || name.len() == 1
    };
    let is_path = text.starts_with('/') && is_name(text);
    text.strip_prefix('$').is_some_and(is_variable)
        || is_path
        || ["<", "{", "$(", "%(", "%s", "~/", "./", "../", "your", "YOUR"].iter().any(|start| text.starts_with(start))
        || ["${", "...", "…", "***", "://"].iter().any(|part| text.contains(part))
}

/// A call, an index, a member or a reference, such as `load(path)` or `self.key2`.
fn is_code(text: &str) -> bool {
    let named = text.trim_start_matches(['&', '*', '!']);
    let head = &named[..named.find(['(', '[', '{', '.', ':']).unwrap_or(named.len())];
    let has_tail =
        head.len() < named.len() && !named[head.len() + 1..].starts_with(|letter: char| letter.is_ascii_digit());
    has_tail && is_name(head.trim_end_matches('?')) || named.len() < text.len() && !mixes_letters_and_digits(named)
}

/// Words with at most a number at their end, such as `order_id_v2` or `cmd/v2`.
pub(crate) fn is_name(text: &str) -> bool {
    text.split(JOINTS).all(|part| {
        let word = part.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let is_camel_case =
            word.contains(char::is_uppercase) && word.bytes().filter(u8::is_ascii_uppercase).count() * 3 <= word.len();
        word.bytes().all(|byte| byte.is_ascii_alphabetic())
            && part.len() - word.len() <= 4
            && (word.len() < LONG_WORD_BYTES || is_camel_case)
    })
}

/// Letters and digits that make no name. A single word with a number, such as `hunter2`, counts too.
pub(crate) fn looks_generated(text: &str) -> bool {
    let is_compound_name = || text.contains(JOINTS) && is_name(text);
    let is_colour_or_commit = text.len() == 7 && text.bytes().all(|byte| byte == b'#' || byte.is_ascii_hexdigit());
    text.len() >= 7
        && mixes_letters_and_digits(text)
        && !is_compound_name()
        && !text.contains([' ', ',', '{', '[', '|', '>'])
        && !is_colour_or_commit
        && !is_term(text)
}

/// A long number, a word longer than a language has, or a sign inside a word.
fn looks_like_password(text: &str) -> bool {
    let has_sign = text.trim_matches(|letter: char| !letter.is_alphanumeric()).contains(['!', '#', '$', '%', '&', '^']);
    text.len() >= 6 && (text.bytes().all(|byte| byte.is_ascii_digit()) || has_sign && !text.contains(' '))
        || is_long_word(text)
}

fn is_long_word(text: &str) -> bool {
    let all = |class: fn(&u8) -> bool| text.as_bytes().iter().all(class);
    text.len() > LONG_WORD_BYTES && (all(u8::is_ascii_lowercase) || all(u8::is_ascii_uppercase))
}

fn is_term(text: &str) -> bool {
    text.len() <= 12
        && text.split(|letter: char| letter.is_ascii_digit()).next().is_some_and(|word| is_among(word, TERMS))
}
