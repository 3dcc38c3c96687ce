//! What a file of ours inside an agent says to the state hook.

use std::path::PathBuf;

use serde::Deserialize;

use super::StateReport;
use crate::Activity;

#[derive(Deserialize)]
struct Input {
    log: PathBuf,
    activity: Option<Activity>,
    pid: u32,
}

pub(crate) fn read(input: &str) -> Option<StateReport> {
    let Input { log, activity, pid } = serde_json::from_str(input).ok()?;
    Some(StateReport { log, activity, client_pid: Some(pid), shares_terminal: true })
}
