//! Our standard output or standard error, as the place where one stream of the command goes.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

pub(super) struct Destination(File);

impl Destination {
    /// Standard output, then standard error. If both go to one place there is only one, so that they keep their order.
    pub(super) fn ours() -> io::Result<Vec<Self>> {
        let mut files: Vec<File> =
            vec![io::stdout().as_fd().try_clone_to_owned()?.into(), io::stderr().as_fd().try_clone_to_owned()?.into()];
        files.dedup_by_key(|file| file.metadata().map(|found| (found.dev(), found.ino())).ok());
        Ok(files.into_iter().map(Self).collect())
    }

    pub(super) fn is_terminal(&self) -> bool {
        self.0.is_terminal()
    }

    /// Whether it is a pipe or a socket whose reader has left.
    pub(super) fn is_closed(&self) -> bool {
        let mut watched = [PollFd::new(&self.0, PollFlags::OUT)];
        poll(&mut watched, Some(&Timespec::default())).is_ok()
            && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
    }
}

impl Write for Destination {
    /// Waits for room even if whoever shares the file has made it non-blocking.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        loop {
            match self.0.write(bytes) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    poll(&mut [PollFd::new(&self.0, PollFlags::OUT)], None)?;
                }
                written => return written,
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
