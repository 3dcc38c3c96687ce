//! Finds, follows and folds one session. It knows of no other session, and of no cache that spans them.

mod adviser;
mod agent_ledger;
mod archived;
mod briefs;
mod database;
mod detail;
mod details;
mod fold;
mod forgotten;
mod jsonl;
mod local_time;
mod log;
mod overview;
mod presence;
mod source;
mod sources;
mod stamp;
mod state;
mod summary;
mod tier;

pub use adviser::Adviser;
pub use agent_ledger::read_agent_ledger;
pub use detail::Detail;
pub use details::{Details, prune_details};
pub use fold::{Fold, Observer, Step};
pub use forgotten::Forgotten;
pub use log::Log;
pub use overview::Overview;
pub use presence::{Presence, Whereabouts};
pub use source::{Affected, Bookmark, Found, Listing, LogFinder, LogSource, Position, Record};
pub use sources::{finder_of, list_all};
pub use stamp::Stamp;
pub use state::{SessionState, WaitingFor};
pub use summary::{Session, Summary, project_name, short_id};

#[cfg(test)]
mod fold_tests;
#[cfg(test)]
#[allow(dead_code)]
#[path = "../../../tests/support/opencode.rs"]
mod opencode;
#[cfg(test)]
mod row_tests;
