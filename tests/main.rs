//! Drives the real binary, each test in a scratch home of its own.

mod agent_integration;
mod agents;
mod api;
mod archive;
mod attention;
mod brief;
mod caches;
mod console;
mod delivery;
mod faults;
mod guard_new_output;
mod guard_old_output;
mod handoff;
mod installation;
mod nudges;
mod promises;
mod scoring;
mod session_contents;
mod support;
