//! Drives the real binary, each test in a scratch home of its own.

mod core;
mod nudges;
mod support;
