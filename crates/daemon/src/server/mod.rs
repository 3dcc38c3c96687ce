//! The daemon's socket and the console's port.

mod connections;
mod events;
mod instance;
mod lookout;
mod port;
mod routes;
mod timeline;

pub(crate) use self::instance::Instance;
pub(crate) use self::port::open_console;
