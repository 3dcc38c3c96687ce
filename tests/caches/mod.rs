//! The query index, with usage, scorecard, insights and search, and the stored detail of sessions.

mod answers;
mod convergence;
mod costs;
mod damage;
mod environments;
mod forks;
mod habits;
mod periods;
mod prices;
mod resuming;
mod search;
mod usage;

const SHOP: &str = "/home/dev/shop";

/// Makes a log large at little cost to the test.
fn blank_lines(bytes: usize) -> String {
    const LINE: usize = 64 << 10;
    format!("{}\n", " ".repeat(LINE - 1)).repeat(bytes / LINE)
}
