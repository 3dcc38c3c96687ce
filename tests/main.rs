//! Drives the real binary, each test in a scratch home of its own.

mod agents;
mod console;
mod living;
mod core;
mod nudges;
mod support;
