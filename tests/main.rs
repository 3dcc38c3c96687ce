//! Drives the real binary, each test in a scratch home of its own.

mod agents;
mod aging;
mod arrival;
mod core;
mod living;
mod nudges;
mod support;
