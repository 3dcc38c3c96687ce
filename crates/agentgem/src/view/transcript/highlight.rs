//! Colours code with the terminal's own palette, which suits a light background as well as a dark one.

use std::sync::LazyLock;

use anstyle::{AnsiColor, Style};
use syntect::easy::ScopeRegionIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

use super::line::Line;
use crate::view::style::{self, DIM, PLAIN};

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(SyntaxSet::load_defaults_nonewlines);
static PALETTE: LazyLock<Vec<(Scope, Style)>> = LazyLock::new(|| {
    let palette = [
        ("comment", DIM),
        ("string", AnsiColor::Green.on_default()),
        ("constant", AnsiColor::Cyan.on_default()),
        ("keyword", AnsiColor::Magenta.on_default()),
        ("storage", AnsiColor::Magenta.on_default()),
        ("entity.name", AnsiColor::Blue.on_default()),
        ("variable.function", AnsiColor::Blue.on_default()),
        ("support.function", AnsiColor::Blue.on_default()),
    ];
    palette.into_iter().filter_map(|(scope, style)| Some((Scope::new(scope).ok()?, style))).collect()
});

/// Grammars can take very long over minified code.
const LONGEST_HIGHLIGHTED: usize = 500;

/// `language` is a name or a file extension. With none, or one that we lack, the code stays plain.
pub(super) fn highlight(code: &[&str], language: Option<&str>) -> Vec<Line> {
    let language = language.map(|name| if matches!(name, "ts" | "tsx" | "jsx" | "mjs") { "js" } else { name });
    let mut state = language.and_then(|name| SYNTAXES.find_syntax_by_token(name)).map(ParseState::new);
    let mut scopes = ScopeStack::new();
    let line = |raw: &&str| {
        let text = style::safe(raw);
        let parser = state.as_mut().filter(|_| text.len() <= LONGEST_HIGHLIGHTED);
        let Some(steps) = parser.and_then(|parser| parser.parse_line(&text, &SYNTAXES).ok()) else {
            return Line::of(PLAIN, &text);
        };
        ScopeRegionIterator::new(&steps, &text).fold(Line::default(), |line, (region, step)| {
            let _ = scopes.apply(step);
            let colour =
                |scope: &Scope| PALETTE.iter().find(|(family, _)| family.is_prefix_of(*scope)).map(|&(_, style)| style);
            line.then(scopes.as_slice().iter().rev().find_map(colour).unwrap_or(PLAIN), region)
        })
    };
    code.iter().map(line).collect()
}
