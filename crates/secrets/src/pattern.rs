//! Compiles the patterns.

use regex::bytes::{Regex, RegexBuilder};

/// Without Unicode's tables, a pattern compiles in a tenth of the time. A hook pays that at every start.
pub(crate) fn compile(pattern: &str) -> Regex {
    RegexBuilder::new(pattern).unicode(false).build().expect("the pattern is valid")
}
