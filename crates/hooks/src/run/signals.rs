//! The system calls about signals and processes for which there is no safe wrapper.
#![allow(unsafe_code)]

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::{io, mem, panic};

use libc::{SIG_BLOCK, SIG_SETMASK, SIG_UNBLOCK, SIGCHLD, SIGTSTP, SIGTTIN, SIGTTOU, c_int, sigset_t};
use rustix::process::Pid;

/// A set of signals.
#[derive(Clone, Copy)]
pub(super) struct Signals(sigset_t);

impl Signals {
    pub(super) fn all() -> Self {
        Self::made_by(libc::sigfillset)
    }

    /// Those of job control are left to stop us together with the command.
    pub(super) fn all_but_stops() -> Self {
        let mut set = Self::all();
        for stop in [SIGTSTP, SIGTTIN, SIGTTOU] {
            // SAFETY: the set is initialised.
            unsafe { libc::sigdelset(&mut set.0, stop) };
        }
        set
    }

    fn only(signal: c_int) -> Self {
        let mut set = Self::made_by(libc::sigemptyset);
        // SAFETY: the set is initialised.
        unsafe { libc::sigaddset(&mut set.0, signal) };
        set
    }

    fn made_by(fill: unsafe extern "C" fn(*mut sigset_t) -> c_int) -> Self {
        // SAFETY: zeroes are a valid set, and `fill` only writes to it.
        unsafe {
            let mut set = mem::zeroed();
            fill(&mut set);
            Self(set)
        }
    }

    /// Keeps these pending from now on. Returns those that were blocked before.
    pub(super) fn block(self) -> Self {
        self.mask(SIG_BLOCK)
    }

    pub(super) fn block_no_others(self) {
        self.mask(SIG_SETMASK);
    }

    fn mask(self, how: c_int) -> Self {
        let mut before = self;
        // SAFETY: both sets are initialised.
        unsafe { libc::sigprocmask(how, &self.0, &mut before.0) };
        before
    }

    /// Has `command` start with these blocked, and no others.
    pub(super) fn block_in(self, command: &mut Command) {
        // SAFETY: `sigprocmask` may be called between fork and exec.
        unsafe {
            command.pre_exec(move || {
                self.block_no_others();
                Ok(())
            });
        }
    }

    /// Waits for one of these, which must be blocked.
    pub(super) fn next(self) -> c_int {
        let mut signal = 0;
        // SAFETY: the set is initialised, and the call only fills in the number.
        while unsafe { libc::sigwait(&self.0, &mut signal) } != 0 {}
        signal
    }
}

/// Takes `signal` if it is pending, and says whether it was.
pub(super) fn take_pending(signal: c_int) -> bool {
    // SAFETY: the set is initialised.
    let is_pending = unsafe { libc::sigismember(&Signals::made_by(libc::sigpending).0, signal) } == 1;
    is_pending && Signals::only(signal).next() == signal
}

/// With SIGCHLD ignored, as we may inherit it, a child's end and its status would be lost.
pub(super) fn hear_of_children() {
    extern "C" fn nothing(_: c_int) {}
    // SAFETY: the handler does nothing.
    unsafe { libc::signal(SIGCHLD, nothing as extern "C" fn(c_int) as libc::sighandler_t) };
}

pub(super) fn send(process: Pid, signal: c_int) {
    // SAFETY: it touches no memory.
    unsafe { libc::kill(process.as_raw_pid(), signal) };
}

pub(super) fn send_to_group(leader: Pid, signal: c_int) {
    // SAFETY: it touches no memory.
    unsafe { libc::killpg(leader.as_raw_pid(), signal) };
}

/// Lets `signal` do to us what it would if it were not blocked.
pub(super) fn suffer(signal: c_int) {
    let before = Signals::only(signal).mask(SIG_UNBLOCK);
    send(rustix::process::getpid(), signal);
    before.block_no_others();
}

/// As [`suffer`], even if the signal is ignored or caught.
pub(super) fn die_of(signal: c_int) {
    // SAFETY: it installs no handler.
    unsafe { libc::signal(signal, libc::SIG_DFL) };
    suffer(signal);
}

/// Copies this process, which must have only one thread. The copy gets `None`, and must end in [`live_and_exit`].
pub(super) fn fork() -> io::Result<Option<Pid>> {
    // SAFETY: `run` starts no thread before this, so no lock is held in the copy.
    match unsafe { libc::fork() } {
        -1 => Err(io::Error::last_os_error()),
        child => Ok(Pid::from_raw(child)),
    }
}

/// Exits with 0 if `life` succeeds. Not even a panic returns to the code that the parent goes on with.
pub(super) fn live_and_exit(life: impl FnOnce() -> bool) -> ! {
    let has_succeeded = panic::catch_unwind(panic::AssertUnwindSafe(life)).unwrap_or(false);
    // SAFETY: it touches no memory.
    unsafe { libc::_exit(c_int::from(!has_succeeded)) }
}
