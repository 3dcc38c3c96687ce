//! Keeps copies of logs, gives them back, and forgets sessions. Reading a copy is the job of `logs`.

mod about;
mod archiver;
mod caps;
mod copy_file;
mod copy_log;
mod family;
mod forget;
mod moves;
mod restore;
mod retention;
mod survey;

pub use archiver::{Archiver, PassReport};
pub use copy_file::Care;
pub use family::{Family, families};
pub use forget::{erase, stop_reading};
pub use restore::{Restored, restore};
pub use retention::{Retention, retention};
pub use survey::{Survey, copies_of_nobody, survey};
