//! The config, our folders, and what readers see of the machine. It knows of no session.

pub mod agent_files;
mod config;
mod folders;
mod hashes;
mod large_files;
mod machine;
pub mod privacy;
pub mod processes;
mod project;
mod settings;
mod time_zone;
mod toml_size;

pub use config::{
    ArchiveSettings, CarrySettings, ConfigError, GuardSettings, NudgeSettings, QuietHours, SearchSettings, SelectorName,
};
pub use folders::Folders;
pub use machine::{Machine, is_this_program, variables};
pub use project::{Checkout, ProjectPattern};
pub use settings::{Root, Settings};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
pub use toml_size::toml_fits_a_tree;
