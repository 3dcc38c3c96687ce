//! Raises a terminal's window, where the desktop lets a program do that. GNOME and Plasma on Wayland do not.

use std::collections::BTreeMap;

use settings::processes;

use super::tool;

/// Returns whether the window of the process `pid`, which has the variables `terminal`, is in front now.
pub(super) fn raise(terminal: &BTreeMap<String, String>, pid: Option<u32>) -> bool {
    let run = |program, arguments: &[&str]| tool::run(program, arguments, terminal);
    let mut lineage = pid.into_iter().flat_map(processes::lineage).map(|pid| pid.to_string());
    if let Some(app) = terminal.get("__CFBundleIdentifier") {
        return run("open", &["-b", app]).is_some();
    }
    if terminal.contains_key("SWAYSOCK") {
        return lineage.any(|pid| run("swaymsg", &[&format!("[pid={pid}] focus")]).is_some());
    }
    if !terminal.contains_key("DISPLAY") {
        return false;
    }
    // One process can have many windows, and then nothing says which is meant.
    let by_process = || {
        let windows = lineage.find_map(|pid| run("xdotool", &["search", "--onlyvisible", "--pid", &pid]))?;
        (windows.lines().count() == 1).then_some(windows)
    };
    let named = terminal.get("WINDOWID").filter(|id| id.parse::<u64>().is_ok_and(|id| id > 0)).cloned();
    let activate = |id: String| run("xdotool", &["windowactivate", &id]).or_else(|| run("wmctrl", &["-ia", &id]));
    named.or_else(by_process).and_then(activate).is_some()
}
