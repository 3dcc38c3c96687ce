//! What agentgem keeps on disk. `docs/storage.md` describes each file.

pub mod archive;
pub mod carry;
pub mod catalogs;
pub mod clients;
pub mod details;
pub mod files;
pub mod forgotten;
pub mod guard_ledger;
pub mod health;
pub mod index;
pub mod inventory;
pub mod judged;
pub mod notes;
pub mod nudges;
pub mod outputs;
pub mod record;
pub mod setups;
pub mod silence;
pub mod state;
pub mod verdicts;
pub mod windows;
