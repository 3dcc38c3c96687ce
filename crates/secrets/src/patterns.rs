//! The secrets that a prefix or a label gives away.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

pub const MASK: &str = "[masked]";

/// What to do with a value that stands where a secret would, but looks like code or prose.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InDoubt {
    /// For text that leaves the machine.
    Mask,
    /// For text that has to stay word for word, such as `token: String`.
    Keep,
}

/// How sure a pattern is that its value is a secret.
#[derive(Clone, Copy)]
enum Sign {
    Certain,
    /// After a word such as "password", which code uses for little else.
    Strong,
    /// After a word such as "token" or "key", or in a sentence.
    Weak,
}

/// The first group is the secret. Each begins with a word to search for, which keeps the search fast.
const PATTERNS: [(Sign, &str); 10] = [
    (Sign::Certain, r"(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(.*?)(?:-----END [A-Z ]*-----|\z)"),
    (
        Sign::Certain,
        r"\b((?:sk-|[sr]k_(?:live|test)_|whsec_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|pypi-|AIza|ya29\.|eyJ)[\w.-]{15,}[\w-]|(?:npm|hf|gsk)_[A-Za-z0-9]{20,}|A[KS]IA[A-Z0-9]{16})",
    ),
    (Sign::Certain, r#"://[^\s/:@"']*:([^\s/"']+)@"#),
    (Sign::Strong, r#"(?i)authorization\\?["']?[ \t]*[:=][ \t]*\\?["']?(?:(?:basic|bearer|token) +)?([^\s"'\\]+)"#),
    (Sign::Weak, r#"(?i)cookie\\?["']?[ \t]*[:=][ \t]*["']?([^\n"']+)"#),
    (Sign::Strong, r"(?i)(?:secret|passw(?:or)?d|passphrase|[_-]pwd|[_-]pass\b|api[ _-]?key)[\w-]*ASSIGNED"),
    (Sign::Weak, r"(?i)(?:token|credential|[ _-]key)[\w-]*ASSIGNED"),
    (
        Sign::Strong,
        r"(?:--(?:password|token|secret|api-key) +|(?:curl [^\n]*?-u|--user) +[^\s:]+:|mysql\w* [^\n]*? -p)VALUE",
    ),
    (Sign::Weak, r"(?i)\bbearer +VALUE"),
    (
        Sign::Weak,
        r"(?i)(?:password|passphrase|secret|token|\bkey)(?:(?: +for +\S+(?: \S+)?)? +(?:is|was|to):?)? +VALUE",
    ),
];
const ASSIGNED: &str = r#"\\?["']?[ \t]*(?:=>|:=|[:=])[ \t]*VALUE"#;
const VALUE: &str = r#"("[^"\n]*"|'[^'\n]*'|`[^`\n]*`|\S+)"#;
const NO_SECRETS: [&str; 14] = [
    "any",
    "bool",
    "boolean",
    "false",
    "nil",
    "none",
    "null",
    "optional",
    "required",
    "str",
    "string",
    "the",
    "true",
    "undefined",
];

pub(crate) fn find(text: &str, in_doubt: InDoubt) -> impl Iterator<Item = Range<usize>> {
    static COMPILED: LazyLock<[(Sign, Regex); PATTERNS.len()]> = LazyLock::new(|| {
        PATTERNS.map(|(sign, pattern)| {
            let pattern = pattern.replace("ASSIGNED", ASSIGNED).replace("VALUE", VALUE);
            // Without Unicode's tables, these compile in a tenth of the time. A hook pays that at every start.
            (sign, RegexBuilder::new(&pattern).unicode(false).build().expect("the pattern is valid"))
        })
    });
    COMPILED.iter().flat_map(move |(sign, pattern)| {
        pattern.captures_iter(text.as_bytes()).filter_map(move |found| {
            let (whole, group) = (found.get(0)?, found.get(1)?);
            let value = bare(text, group.range())?;
            let is_labelled = text.get(whole.start()..group.start())?.contains([':', '=', '-']);
            let is_masked_anyway = in_doubt == InDoubt::Mask && is_labelled;
            (is_masked_anyway || is_secret(&text[value.clone()], *sign)).then_some(value)
        })
    })
}

/// Without the quotes around the value, or the punctuation after it. `None` if it is empty or masked already.
fn bare(text: &str, value: Range<usize>) -> Option<Range<usize>> {
    const QUOTES: [char; 4] = ['"', '\'', '`', '\\'];
    let opened = text.get(value.clone())?.trim_start_matches(QUOTES);
    let bare = opened.trim_end_matches([',', ';', '.', ')', '}']).trim_end_matches(QUOTES);
    let start = value.end - opened.len();
    (!bare.trim().is_empty() && !bare.starts_with(MASK)).then_some(start..start + bare.len())
}

fn is_secret(value: &str, sign: Sign) -> bool {
    let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
    let is_reference = value.starts_with(['$', '<', '{', '%', '&', '*', '=', '/', '~']) && !value.starts_with("$2")
        || value.ends_with(['(', '[', '{', ']', '>', ':'])
        || value.contains('(')
        || value.contains('.') && value.bytes().all(|byte| byte.is_ascii_alphabetic() || b"._".contains(&byte));
    match sign {
        Sign::Certain => !value.starts_with(['$', '<', '{']),
        Sign::Strong => value.len() >= 4 && !is_reference && !NO_SECRETS.contains(&&*value.to_lowercase()),
        Sign::Weak => value.len() >= 7 && !is_reference && has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic),
    }
}
