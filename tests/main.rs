//! Drives the real binary, each test in a scratch home of its own.

mod faults;
mod nudges;
mod support;
