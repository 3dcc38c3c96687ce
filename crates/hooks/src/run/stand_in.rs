//! The process that the caller started. It stands in for the command: it passes signals on, and ends as the command does.

use std::io::{self, PipeWriter, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use libc::{SIGCHLD, c_int};
use rustix::process::{Pid, Resource, Rlimit, WaitOptions, getpgid, getpid, setrlimit, waitpid};

use super::signals::{self, Signals};
use super::witness::Witness;

/// How long a signal waits for the output, once the command has ended. Perhaps nobody reads it.
const PRINT_TIMEOUT: Duration = Duration::from_secs(2);

/// Runs `command` to its end, and tells the relay of its process and then of its success.
pub(super) fn see_through(mut command: Command, mut to_relay: PipeWriter) -> io::Result<ExitStatus> {
    // With no witness, a signal is passed on once too often rather than never.
    let mut witness = Witness::start().ok();
    let mut child = command.spawn()?;
    drop(command);
    let _ = to_relay.write_all(&child.id().to_ne_bytes());
    let status = loop {
        let signal = Signals::all_but_stops().next();
        if let Some(status) = child.try_wait()? {
            break status;
        }
        if signal != SIGCHLD {
            let was_for_group = witness.as_mut().is_some_and(|witness| witness.has_seen(signal));
            pass_on(signal, was_for_group, &child);
        }
    };
    // It holds copies of the pipes.
    drop(witness);
    let _ = to_relay.write_all(&[status.success().into()]);
    Ok(status)
}

fn pass_on(signal: c_int, was_for_group: bool, child: &Child) {
    let child = Pid::from_child(child);
    // A command that makes itself a group's leader, as `timeout` does, would in our place have stayed in this group.
    let has_left_group = getpgid(None) == Ok(getpid()) && getpgid(Some(child)) == Ok(child);
    match (was_for_group, has_left_group) {
        (false, _) => signals::send(child, signal),
        (true, true) => signals::send_to_group(child, signal),
        (true, false) => {}
    }
}

/// Waits until the relay has printed all, and says whether it could.
pub(super) fn await_output(relay: Pid) -> bool {
    let has_succeeded = || match waitpid(Some(relay), WaitOptions::NOHANG) {
        Ok(ended) => ended.map(|(_, status)| status.exit_status() == Some(0)),
        Err(_) => Some(false),
    };
    let mut signal = None::<(c_int, Instant)>;
    loop {
        if let Some(has_succeeded) = has_succeeded() {
            return has_succeeded;
        }
        match signal {
            None => signal = Some((Signals::all_but_stops().next(), Instant::now())).filter(|&(it, _)| it != SIGCHLD),
            Some((_, since)) if since.elapsed() < PRINT_TIMEOUT => thread::sleep(Duration::from_millis(5)),
            Some((waiting, _)) => {
                signals::suffer(waiting);
                signal = None;
            }
        }
    }
}

/// Dies of the signal that the command died of, or else returns its exit code.
pub fn end_like(status: ExitStatus) -> u8 {
    if let Some(signal) = status.signal() {
        // Our core file would take the place of the command's.
        let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
        // A shell stops its script only if the interrupted command itself died of the signal.
        signals::die_of(signal);
    }
    status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8
}
