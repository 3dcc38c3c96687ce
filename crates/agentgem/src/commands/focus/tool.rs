//! Runs a program that knows of panes or windows.

use std::collections::BTreeMap;
use std::process::{Command, Stdio};

/// Its output, if it is installed and succeeds. With the `terminal`'s variables it reaches that terminal's display.
pub(super) fn run(program: &str, arguments: &[&str], terminal: &BTreeMap<String, String>) -> Option<String> {
    let output = Command::new(program).args(arguments).envs(terminal).stdin(Stdio::null()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim_end().to_owned())
}
