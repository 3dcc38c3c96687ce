//! `cargo bench --bench speed -- [LOGS]` runs the real binary and prints each figure beside its target.

mod append;
mod archive;
mod busy;
mod corpus;
mod daemon;
mod database;
mod first_pass;
mod hooks;
mod notification;
mod rest;
mod rewrite;
mod row;
mod run;
mod scaling;
mod setting;
#[allow(dead_code, unused_imports)]
#[path = "../../tests/support/mod.rs"]
mod support;
mod usage;

use std::panic::catch_unwind;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::Parser;

use self::row::Row;

type Measurement = fn(&Options) -> Result<Vec<Row>>;

const MEASUREMENTS: [(&str, Measurement); 14] = [
    ("first-pass", first_pass::measure),
    ("usage", usage::measure),
    ("notification", notification::measure),
    ("append", append::measure),
    ("hooks", hooks::measure),
    ("busy", busy::measure),
    ("busy-archive", busy::measure_with_archive),
    ("archive", archive::measure),
    ("database", database::measure),
    ("rewrite", rewrite::measure),
    ("setting", setting::measure),
    ("rest", rest::measure),
    ("rest-large", rest::measure_large),
    ("scaling", scaling::measure),
];

/// Measures agentgem against its targets. It needs Linux and dbus-daemon.
#[derive(Parser)]
struct Options {
    /// A folder of logs laid out as a home, which is only copied [default: generated logs]
    #[arg(value_parser = existing_path)]
    logs: Option<PathBuf>,
    /// ccusage's native binary
    #[arg(long, value_name = "PATH", value_parser = existing_path)]
    ccusage: Option<PathBuf>,
    /// agentsview, which is run with no network
    #[arg(long, value_name = "PATH", value_parser = existing_path)]
    agentsview: Option<PathBuf>,
    /// Take only these measurements
    #[arg(long, value_delimiter = ',', value_parser = MEASUREMENTS.map(|(name, _)| name))]
    only: Vec<String>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

/// Cargo runs a benchmark in its crate's folder, so a relative path starts from the shell's.
fn existing_path(path: &str) -> std::io::Result<PathBuf> {
    Path::new(&std::env::var_os("PWD").unwrap_or_default()).join(path).canonicalize()
}

fn main() {
    let options = Options::parse();
    println!("{}", row::HEADING);
    for (name, measure) in MEASUREMENTS {
        if options.only.is_empty() || options.only.iter().any(|wanted| wanted == name) {
            let rows = catch_unwind(|| measure(&options)).unwrap_or_else(|_| Err(anyhow!("see the panic above")));
            rows.unwrap_or_else(|error| vec![Row::failed(name, &error)]).iter().for_each(|row| println!("{row}"));
        }
    }
}
