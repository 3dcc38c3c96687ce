//! The guard as output arrives: `run`, Claude Code's hook, `recall` and the ledger.

mod as_if_bare;
mod hook;
mod jev;
mod ledger;
mod recall;
mod run;
mod shrinking;

use std::process::Output;

use crate::support::Home;

const DATA: &str = ".local/share/agentgem";

fn run_script(home: &Home, script: &str) -> Output {
    home.run(&["run", "--", "sh", "-c", script])
}

fn numbers(last: u32) -> String {
    (1..=last).map(|number| format!("{number}\n")).collect()
}

#[track_caller]
fn id_in(short: impl AsRef<[u8]>) -> String {
    let short = str::from_utf8(short.as_ref()).unwrap();
    guard::noted_ids(short.lines().last().unwrap()).next().expect("it ends with a note").to_owned()
}
