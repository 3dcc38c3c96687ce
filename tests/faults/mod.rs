//! Causes each fault for real. Afterwards the daemon must agree with one pass, and have sent each nudge once.
//!
//! They need Linux, for its namespaces and /proc.
#![cfg(target_os = "linux")]

mod cache;
mod clients;
mod crashes;
mod delivery;
mod files;
mod limits;
mod process;
mod rig;
mod soak;
