//! The addresses of the page's parts.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-');

/// What follows the console's address.
pub fn session_page(agent: &str, id: &str) -> String {
    format!("#/sessions/{agent}/{}", utf8_percent_encode(id, RESERVED))
}
