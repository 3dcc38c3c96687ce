//! Small helps for writing markup, such as what XML needs beyond the escaping that `maud` does for HTML.

use maud::{Markup, PreEscaped, html};

pub(crate) const SVG_NAMESPACE: &str = "http://www.w3.org/2000/svg";

/// The finished document. XML has no way to write most control characters, so they become the replacement character.
pub(crate) fn finish(document: Markup) -> String {
    let is_unwritable = |character| match character {
        '\n' | '\r' | '\t' => false,
        _ => matches!(character, '\0'..' ' | '\u{fffe}' | '\u{ffff}'),
    };
    document.into_string().replace(is_unwritable, "\u{fffd}")
}

/// One element with no content. `maud` writes it as HTML's `<rect>`, where XML needs `<rect/>`.
pub(crate) fn self_closing(PreEscaped(mut tag): Markup) -> Markup {
    tag.insert(tag.len() - 1, '/');
    PreEscaped(tag)
}

/// Nothing, if there are no rows.
pub(crate) fn section(title: &str, rows: impl IntoIterator<Item = Markup>) -> Markup {
    let mut rows = rows.into_iter().peekable();
    html! {
        @if rows.peek().is_some() {
            section { h2 { (title) } @for row in rows { (row) } } "\n"
        }
    }
}
