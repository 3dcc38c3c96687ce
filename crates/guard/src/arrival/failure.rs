//! Tells the lines that report a failure. Each test also works on many lines at once.

use std::sync::LazyLock;

use regex::bytes::Regex;

/// A colour code may stand right before a word, so none of these asks for a word's start.
const CERTAIN: &str = r"(?m-u)(FAIL|FAILED|FAILURE|ERROR|FATAL|CRITICAL)\b|([Ee]rror|[Ff]atal|panic)(\[\w+\]| TS\d+)?(\x1b\[[0-9;]*m)*:( |\x1b|$)|Exception: |panicked at|Traceback \(|Segmentation fault|not ok \d|npm ERR|✗|✕|✖|●";
const LIKELY: &str = r"(?-u)[Ff]ailed\b|[Ff]ailure\b|[Ee]rror\b|Exception\b|[Ww]arning:|WARN|denied|refused|timed out|No such file|Out of memory";
/// pytest puts `>` before the line that failed, and `E` before what it raised.
const ASSERTION: &str = r"(?m-u)^(\x1b\[[0-9;]*m)*[>E]   ";
const PASSED: &str = r"(?-u)::.* (\x1b\[[0-9;]*m)*PASSED\b|PASSED(\x1b\[[0-9;]*m)* \S+::";

fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

pub(super) fn is_certain(text: &[u8]) -> bool {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| compile(CERTAIN));
    PATTERN.is_match(text)
}

pub(super) fn is_likely(text: &[u8]) -> bool {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| compile(LIKELY));
    PATTERN.is_match(text)
}

pub(super) fn is_assertion(text: &[u8]) -> bool {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| compile(ASSERTION));
    PATTERN.is_match(text)
}

/// Whether pytest names a test that passed.
pub(super) fn is_pass(line: &[u8]) -> bool {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| compile(PASSED));
    PATTERN.is_match(line)
}
