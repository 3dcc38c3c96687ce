//! A module for each command, or family of commands: its own arguments, and what it asks and shows.

pub(crate) mod archive;
pub(crate) mod console;
pub(crate) mod context;
pub(crate) mod demo;
pub(crate) mod doctor;
pub(crate) mod embedded;
pub(crate) mod focus;
pub(crate) mod forget;
pub(crate) mod guard;
pub(crate) mod handoff;
pub(crate) mod manual;
pub(crate) mod mcp;
pub(crate) mod nudges;
pub(crate) mod recall;
pub(crate) mod report;
pub(crate) mod run;
pub(crate) mod service;
pub(crate) mod sessions;
pub(crate) mod setup;
pub(crate) mod show;
pub(crate) mod silence;
pub(crate) mod status;
pub(crate) mod totals;
pub(crate) mod uninstall;
pub(crate) mod warm;
