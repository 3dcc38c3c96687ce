//! The ways from a label to its value: in settings, in code and in a sentence.

use crate::value::{Label, MASK, QUOTES, Tie, Value, is_among, is_placeholder, looks_generated};

const BLANKS: [char; 2] = [' ', '\t'];
const MAX_TYPE_BYTES: usize = 40;
/// In "the password of the admin on staging is …", the value is the seventh.
const MAX_WORDS: usize = 9;
const LINKS: &str = "are be by is now to was";
/// Right after a label, these make the sentence one about something else.
const OTHER_SUBJECTS: &str = "branch bug column commit count field file fix id length limit name test type";
const SCHEMES: &str = "apikey basic bearer bot token";

pub(crate) fn secret_after<'a>(name: &str, label: Label, after: &'a str) -> Option<Value<'a>> {
    // What closes `os.environ["KEY"]` or `**Key**`.
    let closed = after.trim_start_matches(['"', '\'', '`', '\\', ']', '*']);
    let rest = closed.trim_start_matches(BLANKS);
    if rest.starts_with("::") || rest.starts_with("==") {
        return None;
    }
    if let Some(sign) = [":=", "=>", "=", ":"].into_iter().find(|sign| rest.starts_with(sign)) {
        let value = &rest[sign.len()..];
        let tie = if sign == "=" && !value.starts_with(BLANKS) { Tie::Tight } else { Tie::Loose };
        let is_variable = label == Label::Password && tie == Tie::Tight && !name.contains(char::is_lowercase);
        return assigned(label, tie, value).or_else(|| is_variable.then(|| in_environment(value))?);
    }
    // Kubernetes puts a variable's name and its value on two lines.
    if let Some(value) = rest.trim_start().strip_prefix("value:") {
        return assigned(label, Tie::Loose, value);
    }
    if let Some(argument) = rest.strip_prefix([',', '(']).filter(|_| rest.starts_with('(') || after.starts_with(QUOTES))
    {
        let value = Value::read(argument.trim_start_matches(BLANKS))?;
        return (value.is_quoted && value.is_secret(label, Tie::Sentence)).then_some(value);
    }
    if let Some(element) = rest.strip_prefix('>') {
        let value = Value::read(element)?;
        return (value.after.starts_with("</") && value.is_secret(label, Tie::Tight)).then_some(value);
    }
    if rest.len() == closed.len() || label == Label::Abbreviation {
        None
    } else if name.starts_with("--") && closed.len() == after.len() {
        Value::read(rest).filter(|value| value.is_secret(label, Tie::Loose))
    } else {
        in_sentence(label, rest)
    }
}

fn assigned(label: Label, tie: Tie, rest: &str) -> Option<Value<'_>> {
    let rest = rest.strip_prefix("** ").unwrap_or(rest).trim_start_matches(BLANKS);
    if tie == Tie::Loose && rest.trim_start_matches(['*', '|', '>', '-']).starts_with(['\r', '\n']) {
        return on_next_line(label, rest);
    }
    let value = Value::read(after_type(rest).filter(|_| tie == Tie::Loose).unwrap_or(rest))?;
    if label == Label::Cookie && value.text.contains('=') && !value.is_quoted {
        let (text, after) = rest.split_at(rest.find(['\r', '\n', '"', '\'', '`']).unwrap_or(rest.len()));
        return (!text.contains(MASK) && !text.contains('$')).then_some(Value { text, after, is_quoted: false });
    }
    let unquoted = rest.trim_start_matches(QUOTES);
    if let Some(scheme) = unquoted.get(..value.text.find(' ').unwrap_or(value.text.len()))
        && is_among(scheme, SCHEMES)
        && let Some(credentials) = unquoted[scheme.len()..].strip_prefix(' ')
    {
        return Value::read(credentials).filter(|value| value.is_secret(Label::Password, Tie::Sentence));
    }
    value.is_secret(label, tie).then_some(value)
}

/// After `DB_PASSWORD=`, a dot or a bracket is no sign of code.
fn in_environment(rest: &str) -> Option<Value<'_>> {
    let (text, after) = rest.split_at(rest.find([' ', '\t', '\r', '\n', '"', '\'', '`', '\\']).unwrap_or(rest.len()));
    let value = Value { text, after, is_quoted: true };
    let is_word = text.ends_with(|letter: char| letter.is_ascii_alphanumeric())
        && !text.contains("env")
        && !is_among(text, SCHEMES);
    (is_word && value.is_secret(Label::Password, Tie::Tight)).then_some(value)
}

/// The string in `: &str = "…"`.
fn after_type(rest: &str) -> Option<&str> {
    let sign = rest.bytes().take(MAX_TYPE_BYTES).position(|byte| b"=,;\n\"".contains(&byte))?;
    let value = rest[sign..].strip_prefix("= ").filter(|value| value.starts_with(QUOTES))?;
    (!rest[..sign].contains(MASK) && !looks_generated(rest.split(' ').next()?)).then_some(value)
}

fn in_sentence(label: Label, mut rest: &str) -> Option<Value<'_>> {
    let mut is_linked = true;
    for count in 0..MAX_WORDS {
        let (word, after) = rest.split_at(rest.find(char::is_whitespace).unwrap_or(rest.len()));
        if word.is_empty() {
            return (is_linked && count > 0).then(|| on_next_line(label, rest))?;
        }
        if is_linked
            && let Some(value) = Value::read(rest)
            && value.is_secret(label, if count > 0 && is_quoted_word(&value) { Tie::Loose } else { Tie::Sentence })
        {
            return Some(value);
        }
        if count == 0 && is_among(word, OTHER_SUBJECTS)
            || word.ends_with(['.', ',', ';', '!', '?'])
            || word.contains(['(', '{', '['])
            || is_placeholder(word) && word.len() > 1
        {
            return None;
        }
        is_linked =
            is_among(word, LINKS) || word.trim_end_matches('*').ends_with(':') || matches!(word, "=" | "|" | "-");
        rest = after.trim_start_matches(BLANKS);
    }
    None
}

fn is_quoted_word(value: &Value<'_>) -> bool {
    value.is_quoted && value.text.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// Only a value that has the line to itself, perhaps in a fence.
fn on_next_line(label: Label, rest: &str) -> Option<Value<'_>> {
    let mut line = rest.split_once('\n')?.1.trim_start();
    if line.starts_with("```") {
        line = line.split_once('\n')?.1.trim_start();
    }
    let value = Value::read(line)?;
    let is_alone = value.after.chars().take_while(|&letter| letter != '\n').all(|letter| !letter.is_alphanumeric());
    ((is_alone || value.text.len() >= 32) && value.is_secret(label, Tie::Sentence)).then_some(value)
}
