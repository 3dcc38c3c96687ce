//! Drives the real binary, each test in a scratch home of its own.

mod agents;
mod living;
mod nudges;
mod support;
