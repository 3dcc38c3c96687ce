//! Drives the real binary, each test in a scratch home of its own.

mod agents;
mod living;
mod core;
mod nudges;
mod support;
