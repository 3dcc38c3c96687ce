//! Tells whether TOML can be loaded, which takes a hundred times its size, a kilobyte for each table, and recursion.

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

pub(crate) const MAX_TOML_BYTES: u64 = 1 << 20;
const MAX_TABLES: usize = 50_000;
const MAX_DEPTH: usize = 100;

/// The parser limits brackets and dots, but each apart, so that together they can nest thousands of tables.
pub fn toml_fits_a_tree(text: &str) -> bool {
    if text.len() as u64 > MAX_TOML_BYTES {
        return false;
    }
    let (mut tables, mut depth, mut open_brackets) = (0, 0, Vec::new());
    Source::new(text).lex().all(|token| {
        match token.kind() {
            TokenKind::Dot => (tables, depth) = (tables + 1, depth + 1),
            TokenKind::LeftCurlyBracket | TokenKind::LeftSquareBracket => {
                (tables, depth) = (tables + 1, depth + 1);
                open_brackets.push(depth);
            }
            TokenKind::RightCurlyBracket | TokenKind::RightSquareBracket => drop(open_brackets.pop()),
            TokenKind::Comma | TokenKind::Newline => depth = open_brackets.last().copied().unwrap_or(0),
            _ => {}
        }
        tables <= MAX_TABLES && depth <= MAX_DEPTH
    })
}
