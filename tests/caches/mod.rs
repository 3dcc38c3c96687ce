//! The query index: usage, scorecard, insights and search, over the command line and the socket.

mod convergence;
mod habits;
mod routes;
mod search;
mod usage;

const SHOP: &str = "/home/dev/shop";
