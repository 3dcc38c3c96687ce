//! Drives the real binary, each test in a scratch home of its own.

mod agents;
mod aging;
mod arrival;
mod caches;
mod console;
mod core;
mod embedded;
mod faults;
mod inside;
mod living;
mod nudges;
mod promises;
mod support;
