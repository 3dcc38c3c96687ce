//! Shortens tool output verbatim, and decides whether an edit pays. It does no I/O.

pub mod aging;
