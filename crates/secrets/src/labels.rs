//! The names that announce a secret, such as `DB_PASSWORD` or "API key".

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::pattern::compile;
use crate::syntax;
use crate::value::{Label, Value, is_among};

const STEMS: &str = "(?i)secret|pass|pwd|token|credential|key|auth|cookie|bearer|salt|identified";
const MAX_NAME_BYTES: usize = 80;
/// How far to look after a label. Without a limit, a long line of labels would be read once for each.
const REACH_BYTES: usize = 400;
/// Before "key".
const SECRET_KEYS: &str = "access account admin api app auth client deploy encryption license master private secret \
    service signing subscription";
const OPEN_KEYS: &str =
    "cache foreign host idempotency object partition primary pub public routing row sort ssh unique";
/// Before "pass".
const OTHER_PASSES: &str = "all first last multi must one render second should single tests two";
/// After a label, these only say which secret it is.
const VARIANTS: &str = "base dev new old prod production staging test value";
/// After a label, these make it the name of something about the secret.
const PROPERTIES: &str = "arn at code count dir endpoint env error expiry field file fingerprint format header id ids \
    kind label len length limit max method min mode name names path policy prefix provider ref size source ttl type \
    uri url var version";

pub(crate) fn find(text: &str) -> impl Iterator<Item = Range<usize>> {
    static STEM: LazyLock<Regex> = LazyLock::new(|| compile(STEMS));
    let is_inside = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-');
    let mut end = 0;
    STEM.find_iter(text.as_bytes()).filter_map(move |stem| {
        if stem.start() < end {
            return None;
        }
        let before = text[..stem.start()].trim_end_matches(is_inside);
        end = text.len() - text[stem.end()..].trim_start_matches(is_inside).len();
        let name = Some(&text[before.len()..end]).filter(|name| name.len() <= MAX_NAME_BYTES)?;
        let spaced = before.strip_suffix(' ').unwrap_or_default();
        let word_before = &spaced[spaced.trim_end_matches(is_inside).len()..];
        let label = label(word_before, name)?;
        let near = &text[..(end + REACH_BYTES..text.len()).find(|&at| text.is_char_boundary(at)).unwrap_or(text.len())];
        let mut secret = syntax::secret_after(name, label, &near[end..])?.range_in(near);
        if secret.end == near.len() {
            secret.end += Value::read(&text[secret.end..])
                .filter(|rest| !rest.is_quoted)
                .map_or(0, |rest| rest.range_in(&text[secret.end..]).end);
        }
        end = secret.end;
        Some(secret)
    })
}

/// The last telling word of a name decides.
fn label(word_before: &str, name: &str) -> Option<Label> {
    let words = words(name);
    for (index, word) in words.iter().enumerate().rev() {
        let previous = words[..index].last().map_or(word_before, String::as_str);
        let ends_with = |ends: &[&str]| ends.iter().any(|end| word.ends_with(end));
        let label = match word.as_str() {
            "key" if is_among(previous, OPEN_KEYS) => return None,
            "key" if is_among(previous, SECRET_KEYS) => Label::Password,
            "pass" if is_among(previous, OTHER_PASSES) => return None,
            "pass" | "pwd" if words.len() > 1 => Label::Password,
            "pass" | "pwd" => Label::Abbreviation,
            "authorization" | "auth" | "bearer" | "credential" | "credentials" | "identified" | "salt" => Label::Token,
            "key" | "keys" | "passwords" | "secrets" | "tokens" => Label::Token,
            "cookie" => Label::Cookie,
            _ if ends_with(&["password", "passwd", "passwort", "passphrase", "secret", "apikey"]) => Label::Password,
            _ if ends_with(&["token", "accesskey", "secretkey", "privatekey"]) => Label::Token,
            _ if is_among(word, PROPERTIES) => return None,
            _ => continue,
        };
        let is_last = words[index + 1..].iter().all(|word| is_among(word, VARIANTS));
        return Some(if is_last { label } else { Label::Token });
    }
    None
}

/// Of `snake_case` or `camelCase`, in small letters and without digits.
fn words(name: &str) -> Vec<String> {
    let parts = name.as_bytes().chunk_by(|first, second| {
        first.is_ascii_alphabetic()
            && second.is_ascii_alphabetic()
            && !(first.is_ascii_lowercase() && second.is_ascii_uppercase())
    });
    parts
        .filter(|part| part[0].is_ascii_alphabetic())
        .map(|part| String::from_utf8_lossy(part).to_lowercase())
        .collect()
}
