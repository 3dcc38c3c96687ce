//! What runs at login: it watches the logs, serves the questions and sends the nudges. It writes nothing for a terminal.

mod archiving;
mod briefs;
mod browser;
mod memory;
mod run;
mod sender;
mod server;
mod state;
mod watch;

pub use browser::{OPENER, open_in_browser};
pub use run::{Ending, run, serve_console};
