//! Every question that a frontend can ask, written once. The daemon answers over its socket, and a command with no
//! daemon runs the same code in its own process. Answers are data; nothing here draws them.

pub mod choice;
mod client;
mod context;
mod daemon_status;
mod filter;
mod needs;
mod period;
pub mod protocol;
mod question;
mod questions;
mod reread;
mod route;
mod saved;
mod scope;
mod snippet;
mod socket;
pub mod stream;
mod subject;
mod terms;

pub use catalog::Progress;
pub use client::{Client, OnProgress};
pub use context::QueryContext;
pub use daemon_status::DaemonStatus;
pub use filter::Filter;
pub use needs::Needs;
pub use period::{Period, Since, Until};
pub use protocol::{Document, Refusal};
pub use question::Question;
pub use questions::*;
pub use route::{Request, Route};
pub use saved::Saved;
pub use socket::events as daemon_events;
pub use subject::Subject;
pub use terms::Terms;
