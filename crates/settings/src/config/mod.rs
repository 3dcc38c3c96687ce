//! The optional config file.

mod archive;
mod bytes;
mod carry;
mod file;
mod guard;
mod nudge;
mod quiet_hours;

pub use self::archive::ArchiveSettings;
pub use self::carry::CarrySettings;
pub(crate) use self::file::ConfigFile;
pub use self::file::{ConfigError, SearchSettings};
pub use self::guard::{GuardSettings, SelectorName};
pub use self::nudge::NudgeSettings;
pub use self::quiet_hours::QuietHours;
