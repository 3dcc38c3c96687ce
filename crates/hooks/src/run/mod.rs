//! Runs a command as it is, but with its oversized output saved whole and printed short.
//!
//! That takes three processes beside the command: its `stand_in`, which the caller started, a `witness` of signals, and
//! the `relay`, which handles the output.

mod capture;
mod destination;
mod job;
mod pace;
mod relay;
mod signals;
mod stand_in;
mod watcher;
mod witness;

use std::ffi::OsString;
use std::io::{self, PipeWriter};
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus};

use rustix::process::{Pid, setpgid};
use settings::Settings;

use self::capture::Capture;
use self::destination::Destination;
use self::job::Job;
use self::relay::{Relay, Stream};
use self::signals::Signals;
pub use self::stand_in::end_like;
use self::watcher::Watcher;
pub use self::watcher::{Live, Show};

pub enum Outcome {
    NotStarted(io::Error),
    Ended {
        status: ExitStatus,
        is_output_lost: bool,
    },
    /// A preview was asked for, of a command whose output always stays whole.
    NothingToPreview,
}

/// `words` are the program and its arguments. A preview prints what the remote selector would be sent instead.
///
/// The process must have only one thread.
pub fn guarded(words: &[OsString], settings: &Settings, is_preview: bool, show: Option<Show>) -> Outcome {
    let texts: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
    let script = shlex::try_join(texts.iter().map(AsRef::as_ref)).unwrap_or_default();
    if guard::asked::to_see(&script).is_some() {
        return if is_preview { Outcome::NothingToPreview } else { unguarded(words) };
    }
    let (job, mut command) = (Job::new(words, settings, is_preview), command(words));
    let blocked_before = Signals::all_but_stops().block();
    blocked_before.block_in(&mut command);
    signals::hear_of_children();
    match start_relay(&job, &mut command, show) {
        Ok((relay, to_relay)) => match stand_in::see_through(command, to_relay) {
            Ok(status) => Outcome::Ended { status, is_output_lost: !stand_in::await_output(relay) },
            Err(error) => Outcome::NotStarted(error),
        },
        Err(error) if is_preview => Outcome::NotStarted(error),
        Err(_) => {
            blocked_before.block_no_others();
            unguarded(words)
        }
    }
}

/// Becomes the command, and so returns only if that fails.
pub fn unguarded(words: &[OsString]) -> Outcome {
    Outcome::NotStarted(command(words).exec())
}

fn command(words: &[OsString]) -> Command {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    command
}

/// Points the output of `command` at a new relay. Returns its process, and the way to tell it of the command.
fn start_relay(job: &Job<'_>, command: &mut Command, show: Option<Show>) -> io::Result<(Pid, PipeWriter)> {
    let (mut streams, mut writers) = (Vec::new(), Vec::new());
    for destination in Destination::ours()? {
        // The command's first write has to fail.
        if destination.is_closed() {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        let (reader, writer) = io::pipe()?;
        streams.push(Stream { pipe: Some(reader), capture: Capture::new(job, destination) });
        writers.push(writer);
    }
    let (stdout, stderr) = (writers[0].try_clone()?, writers.swap_remove(writers.len() - 1));
    let (from_stand_in, to_relay) = io::pipe()?;
    let Some(relay) = signals::fork()? else {
        drop((writers, stdout, stderr, to_relay));
        Signals::all().block();
        // A stream that goes elsewhere is not the watcher's to see.
        let watcher = Watcher(show.filter(|_| streams.len() == 1));
        signals::live_and_exit(|| Relay::new(streams, watcher).serve(from_stand_in, job))
    };
    let _ = setpgid(Some(relay), None);
    command.stdout(stdout).stderr(stderr);
    Ok((relay, to_relay))
}
