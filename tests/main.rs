//! Drives the real binary, each test in a scratch home of its own.

mod agents;
mod nudges;
mod support;
