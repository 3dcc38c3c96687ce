//! What can be told of another process. Without `/proc`, as on macOS, that is only whether it runs.

use std::fs;
use std::path::Path;

use rustix::process::{Pid, test_kill_process};
use store::clients::TerminalVariables;
use transcript::Process;

const TERMINAL_VARIABLES: [&str; 7] =
    ["TMUX", "TMUX_PANE", "DISPLAY", "XAUTHORITY", "WINDOWID", "SWAYSOCK", "__CFBundleIdentifier"];

struct Stat {
    name: String,
    is_zombie: bool,
    parent: u32,
    has_terminal: bool,
    started: String,
}

fn stat(pid: u32) -> Option<Stat> {
    let line = fs::read(format!("/proc/{pid}/stat")).ok()?;
    let line = String::from_utf8_lossy(&line);
    let (name, rest) = line.split_once('(')?.1.rsplit_once(") ")?;
    let fields: Vec<_> = rest.split(' ').collect();
    Some(Stat {
        name: name.to_owned(),
        is_zombie: fields[0] == "Z",
        parent: fields.get(1)?.parse().ok()?,
        has_terminal: *fields.get(4)? != "0",
        started: (*fields.get(19)?).to_owned(),
    })
}

fn own_namespace() -> Option<String> {
    fs::read_link("/proc/self/ns/pid").ok()?.into_os_string().into_string().ok()
}

pub fn describe(pid: u32) -> Process {
    Process { pid, started: stat(pid).map(|stat| stat.started), namespace: own_namespace() }
}

/// `None` for a process that we cannot see from here, as in a container.
pub fn is_running(process: &Process) -> Option<bool> {
    if process.namespace.is_some() && process.namespace != own_namespace() {
        return None;
    }
    let pid = Pid::from_raw(process.pid.try_into().ok()?)?;
    let is_the_same = |now: Stat| !now.is_zombie && process.started.as_ref().is_none_or(|then| *then == now.started);
    Some(stat(process.pid).map_or_else(|| test_kill_process(pid).is_ok(), is_the_same))
}

/// `pid`, its parent, and so on.
pub fn lineage(pid: u32) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(pid), |&pid| stat(pid).map(|stat| stat.parent).filter(|&parent| parent > 1))
}

/// The processes called `name` that have a terminal, and run in `folder`.
pub fn in_terminals(name: &str, folder: &Path) -> Vec<u32> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    let is_named = |pid: u32| stat(pid).is_some_and(|stat| stat.name == name && stat.has_terminal);
    pids.filter(|&pid| is_named(pid) && fs::read_link(format!("/proc/{pid}/cwd")).is_ok_and(|its| its == folder))
        .collect()
}

/// Empty if its environment cannot be read.
pub fn terminal_of(pid: u32) -> TerminalVariables {
    let environment = fs::read(format!("/proc/{pid}/environ")).unwrap_or_default();
    let environment = String::from_utf8_lossy(&environment);
    let assignments = environment.split('\0').filter_map(|assignment| assignment.split_once('='));
    let wanted = assignments.filter(|(name, _)| TERMINAL_VARIABLES.contains(name));
    wanted.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}

pub fn own_terminal() -> TerminalVariables {
    TERMINAL_VARIABLES.iter().filter_map(|&name| Some((name.to_owned(), std::env::var(name).ok()?))).collect()
}
