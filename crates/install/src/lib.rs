//! Changes the machine, checks it, and undoes the changes. It knows nothing of the command line that calls it.

pub mod doctor;
pub mod everything;
mod new_folders;
mod program;
pub mod service;
pub mod setup;
pub mod uninstall;
