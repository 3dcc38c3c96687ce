//! Drives the real binary, each test in a scratch home of its own.

mod nudges;
mod support;
