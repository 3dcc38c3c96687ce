//! Tells a signal to our whole process group, which the command has got too, from one to us alone.
//!
//! The signal itself does not say. So a second process of ours waits in the group, and is asked whether it has got one.

use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::thread;
use std::time::Duration;

use libc::{SIGKILL, c_int};
use rustix::process::{Pid, WaitOptions, waitpid};

use super::signals;

/// `timeout` signals its child and then the group, and others go through a tree of processes one by one.
const SETTLE: Duration = Duration::from_millis(10);
const ANSWER_TIMEOUT: Duration = Duration::from_secs(2);

pub(super) struct Witness {
    process: Pid,
    socket: UnixStream,
}

impl Witness {
    /// The signals must be blocked already, so that they stay pending in the witness.
    pub(super) fn start() -> io::Result<Self> {
        let (socket, mut theirs) = UnixStream::pair()?;
        socket.set_read_timeout(Some(ANSWER_TIMEOUT))?;
        let Some(process) = signals::fork()? else {
            drop(socket);
            signals::live_and_exit(|| {
                let mut signal = [0];
                while theirs.read_exact(&mut signal).is_ok() {
                    let _ = theirs.write_all(&[signals::take_pending(signal[0].into()).into()]);
                }
                true
            })
        };
        Ok(Self { process, socket })
    }

    /// Whether the `signal` that we have just taken went to the group.
    pub(super) fn has_seen(&mut self, signal: c_int) -> bool {
        thread::sleep(SETTLE);
        // In the witness, two that come so close together are one.
        signals::take_pending(signal);
        let mut answer = [0];
        self.socket.write_all(&[signal as u8]).and_then(|()| self.socket.read_exact(&mut answer)).is_ok()
            && answer == [1]
    }
}

impl Drop for Witness {
    fn drop(&mut self) {
        signals::send(self.process, SIGKILL);
        let _ = waitpid(Some(self.process), WaitOptions::empty());
    }
}
