//! What agentgem keeps on disk. `docs/storage.md` describes each file.

pub mod files;
pub mod nudges;
pub mod silence;
pub mod verdicts;
