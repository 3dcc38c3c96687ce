//! Drives the real binary, each test in a scratch home of its own.

mod living;
mod nudges;
mod support;
