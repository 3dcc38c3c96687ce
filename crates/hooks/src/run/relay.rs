//! The process that reads the command's output and prints it.
//!
//! It has a process group of its own and takes no signals. So it still prints what it holds when the command and its
//! stand-in are killed, and goes on serving the processes that they leave behind.

use std::fs::File;
use std::io::{self, PipeReader, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use libc::SIGKILL;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Pid;
use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};

use super::capture::Capture;
use super::job::Job;
use super::signals;
use super::watcher::Watcher;

/// How long we go on reading after the command's end, while something that it started holds a pipe.
const LINGER: Duration = Duration::from_millis(200);
const TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };
/// No pipe holds more, so one read empties it.
const BLOCK_SIZE: usize = 1 << 20;

pub(super) struct Stream<'a> {
    /// `None` once it has ended, or its output has nowhere to go.
    pub(super) pipe: Option<PipeReader>,
    pub(super) capture: Capture<'a>,
}

pub(super) struct Relay<'a> {
    streams: Vec<Stream<'a>>,
    watcher: Watcher,
    block: Vec<u8>,
    is_output_lost: bool,
}

impl<'a> Relay<'a> {
    pub(super) fn new(streams: Vec<Stream<'a>>, watcher: Watcher) -> Self {
        Self { streams, watcher, block: vec![0; BLOCK_SIZE], is_output_lost: false }
    }

    /// Returns whether all output could be written.
    pub(super) fn serve(mut self, mut from_stand_in: PipeReader, job: &Job<'_>) -> bool {
        // Whoever writes to the command must notice when that stops reading.
        let _ = File::open("/dev/null").map(dup2_stdin);
        let (mut command, mut success) = ([0; 4], [0]);
        if from_stand_in.read_exact(&mut command).is_err() {
            return true;
        }
        while !self.step(Some(from_stand_in.as_fd())) {}
        if from_stand_in.read_exact(&mut success).is_err()
            && let Some(command) = Pid::from_raw(i32::from_ne_bytes(command))
        {
            // The stand-in was killed, and that was meant for the command.
            signals::send(command, SIGKILL);
        }
        let ended_at = Instant::now();
        while self.has_open_pipe() {
            let is_last = ended_at.elapsed() > LINGER;
            self.step(None);
            if is_last {
                break;
            }
        }

        self.watcher.close();
        let share = job.share_passed_on(self.streams.iter().map(|stream| stream.capture.size()).sum(), success == [1]);
        for index in 0..self.streams.len() {
            let finished = self.streams[index].capture.finish(share);
            self.check(index, finished);
        }
        let has_succeeded = !self.is_output_lost;
        // The stand-in waits for this process, so a copy serves what is left.
        if self.has_open_pipe() && matches!(signals::fork(), Ok(None)) {
            self.serve_those_left_behind();
        }
        has_succeeded
    }

    /// A server that was started in the background neither holds the caller up nor loses its output.
    fn serve_those_left_behind(mut self) {
        // A reader waits for the end of a stream for as long as we have it open.
        if let Ok(null) = File::options().write(true).open("/dev/null") {
            let _ = dup2_stdout(&null).and(dup2_stderr(&null));
        }
        while self.has_open_pipe() {
            self.streams.retain(|stream| stream.pipe.is_some());
            self.wait(None, None);
            self.step(None);
        }
    }

    fn has_open_pipe(&self) -> bool {
        self.streams.iter().any(|stream| stream.pipe.is_some())
    }

    /// Deals with what has come, or is due. Returns whether `other` can be read.
    fn step(&mut self, other: Option<BorrowedFd<'_>>) -> bool {
        let mut readable = self.wait(other, Some(&TICK)).into_iter();
        for index in 0..self.streams.len() {
            let is_readable = self.streams[index].pipe.is_some() && readable.next() == Some(true);
            let served = self.serve_stream(index, is_readable);
            self.check(index, served);
        }
        self.watcher.tick();
        readable.next() == Some(true)
    }

    /// Says for each open pipe, and then for `other`, whether it can be read.
    fn wait(&self, other: Option<BorrowedFd<'_>>, timeout: Option<&Timespec>) -> Vec<bool> {
        let pipes = self.streams.iter().filter_map(|stream| Some(stream.pipe.as_ref()?.as_fd()));
        let mut watched: Vec<_> = pipes.chain(other).map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)).collect();
        let _ = poll(&mut watched, timeout);
        watched.iter().map(|source| !source.revents().is_empty()).collect()
    }

    fn serve_stream(&mut self, index: usize, is_readable: bool) -> io::Result<()> {
        let Stream { pipe, capture } = &mut self.streams[index];
        if let Some(reader) = pipe.as_mut().filter(|_| is_readable) {
            match reader.read(&mut self.block)? {
                0 => *pipe = None,
                size => capture.add(&self.block[..size], &mut self.watcher)?,
            }
        }
        capture.print_if_due(&self.watcher)
    }

    /// If a stream has nowhere to go, closing its pipe tells the command so.
    fn check(&mut self, index: usize, result: io::Result<()>) {
        let Err(error) = result else { return };
        self.streams[index].pipe = None;
        self.streams[index].capture.stop_holding();
        if error.kind() != io::ErrorKind::BrokenPipe {
            self.is_output_lost = true;
            let _ = writeln!(io::stderr(), "agentgem: cannot write the output: {error}");
        }
    }
}
