//! Whatever stands where a secret could, however it looks.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::pattern::compile;
use crate::value::MASK;

/// The first group is the secret.
const PATTERNS: [&str; 7] = [
    r"(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(.*?)(?:-----END [A-Z ]*-----|\z)",
    r#"(?i)(?:(?:authorization|cookie)\\?["']?[ \t]*[:=][ \t]*|\bbearer[ \t]+)([^\n]+)"#,
    r#"(?i)(?:secret|token|passw(?:or)?d|passphrase|credential|[_-]pwd|[_-]pass\b|[_-]key|apikey)[\w-]*\\?["']?[ \t]*(?:=>|:=|[:=])[ \t]*("[^"\n]*"|'[^'\n]*'|\S+)"#,
    r#"(?i) key["']?[ \t]*[:=][ \t]*("[^"\n]*"|'[^'\n]*'|\S+)"#,
    r"(?:--(?:password|token|secret|api-key)[ \t]+|(?:-u|--user)[ \t]+[^\s:]+:)(\S+)",
    r"://[^\s/:@]*:([^\s/]+)@",
    r"\b((?:sk-|[sr]k_live_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|npm_|hf_|AKIA|ASIA|AIza|eyJ)[\w.-]{16,})",
];

pub(crate) fn find(text: &str) -> impl Iterator<Item = Range<usize>> {
    static COMPILED: LazyLock<[Regex; PATTERNS.len()]> = LazyLock::new(|| PATTERNS.map(compile));
    let found = COMPILED.iter().flat_map(|pattern| pattern.captures_iter(text.as_bytes()));
    found.filter_map(|found| Some(found.get(1)?.range())).filter(|range| !text[range.clone()].starts_with(MASK))
}
