//! One stream of a command's output, on its way to one of ours.

use std::io::{self, Write};
use std::mem;

use guard::arrival::{OVERSIZED, Skimmer};
use guard::{Excerpt, LeftOut, Output};
use store::outputs::{OpenOutput, OutputId};

use super::destination::Destination;
use super::job::Job;
use super::pace::Pace;
use super::watcher::Watcher;
use crate::jev::Jev;

/// A command that never ends must not fill the disk.
const MAX_SAVED: u64 = 2 << 30;

pub(super) struct Capture<'a> {
    job: &'a Job<'a>,
    out: Destination,
    id: OutputId,
    storage: Storage,
    skimmer: Skimmer,
    pace: Pace,
    /// The bytes that have come, and how many of them have gone out, whole or shortened.
    size: u64,
    released: u64,
    /// The bytes that were printed for those.
    printed: u64,
    left_out: LeftOut,
}

/// It holds the output from its start, so that the line numbers in a mark are the command's own.
enum Storage {
    Small(Vec<u8>),
    Saved(OpenOutput),
    /// Nothing is held back any more.
    Passing,
}

impl<'a> Capture<'a> {
    pub(super) fn new(job: &'a Job<'a>, out: Destination) -> Self {
        Self {
            job,
            out,
            id: OutputId::random(),
            storage: Storage::Small(Vec::new()),
            skimmer: Skimmer::new(&job.command),
            pace: Pace::new(),
            size: 0,
            released: 0,
            printed: 0,
            left_out: LeftOut::default(),
        }
    }

    pub(super) fn size(&self) -> u64 {
        self.size
    }

    pub(super) fn add(&mut self, block: &[u8], watcher: &mut Watcher) -> io::Result<()> {
        self.size += block.len() as u64;
        if !self.hold(block) {
            watcher.close();
            self.print_held()?;
            return if self.job.is_preview { Ok(()) } else { self.out.write_all(block) };
        }
        if let Storage::Saved(_) = self.storage {
            watcher.show(block);
        }
        Ok(())
    }

    /// `false` if the output is not to be shortened, or cannot be saved.
    fn hold(&mut self, block: &[u8]) -> bool {
        if matches!(self.storage, Storage::Passing) || self.size > MAX_SAVED {
            return false;
        }
        self.skimmer.feed(block);
        self.pace.hold();
        !self.skimmer.must_stay_whole() && self.store(block).is_ok()
    }

    fn store(&mut self, block: &[u8]) -> io::Result<()> {
        match &mut self.storage {
            Storage::Small(held) if self.size <= OVERSIZED as u64 => held.extend_from_slice(block),
            Storage::Small(held) => {
                self.storage = Storage::Saved(self.job.guard.outputs.begin(self.id, &[held, block].concat())?);
            }
            Storage::Saved(output) => output.append(block)?,
            Storage::Passing => {}
        }
        Ok(())
    }

    pub(super) fn print_if_due(&mut self, watcher: &Watcher) -> io::Result<()> {
        match &self.storage {
            Storage::Passing => {}
            _ if self.out.is_closed() => return Err(io::ErrorKind::BrokenPipe.into()),
            _ if self.job.is_preview => {}
            Storage::Small(held) if self.pace.is_whole_due(self.out.is_terminal()) => {
                self.out.write_all(&held[self.released as usize..])?;
                (self.released, self.printed) = (self.size, self.size);
                self.skimmer.start_over();
                self.pace.release_whole();
            }
            Storage::Saved(output) if !watcher.is_there() && self.pace.is_short_form_due(self.size) => {
                let (excerpt, note) = (self.skimmer.so_far(), guard::early_note(&self.id.to_string()));
                let excerpt = if excerpt.is_worth_it() { excerpt } else { excerpt.whole() };
                let short = excerpt.body(|bytes| output.read(bytes), &note, &mut self.left_out)?;
                (self.released, self.printed) = (self.size, self.printed + short.len() as u64);
                self.pace.release_short_form(short.len(), self.size);
                self.out.write_all(&short)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Prints the rest, short if it can. Without us, the model would have received this `share` of the output.
    pub(super) fn finish(&mut self, share: f64) -> io::Result<()> {
        if self.job.is_preview {
            return self.preview();
        }
        match self.last_short_form(share) {
            Some(short) => {
                self.storage = Storage::Passing;
                self.out.write_all(&short)?;
                self.job.guard.tidy();
                Ok(())
            }
            None => self.print_held(),
        }
    }

    /// `None` if the rest goes out whole: by choice, or because the original or its row cannot be written.
    fn last_short_form(&mut self, share: f64) -> Option<Vec<u8>> {
        let (local, mut left_out) = (self.skimmer.finish(), self.left_out);
        let chosen = self.choose(&local).filter(Excerpt::is_worth_it);
        let excerpt = chosen.or_else(|| (!left_out.is_nothing()).then(|| local.whole()))?;
        let Storage::Saved(output) = &mut self.storage else { return None };
        let mut short = excerpt.body(|bytes| output.read(bytes), "", &mut left_out).ok()?;
        if left_out.is_nothing() {
            return None;
        }
        excerpt.add_note(&mut short, left_out, &self.id.to_string());
        output.seal().ok()?;
        let received = (self.size as f64 * share).round() as u64;
        self.job.guard.record(self.printed + short.len() as u64, received, &self.job.origin(self.id)).ok()?;
        short.push(b'\n');
        Some(short)
    }

    fn choose(&self, local: &Excerpt) -> Option<Excerpt> {
        match self.job.guard.remote().and_then(|jev| Some((jev, self.sendable_text()?))) {
            Some((jev, text)) => Some(local.with_parts_of(jev.keep(&self.output(&text))?)),
            None => Some(local.clone()),
        }
    }

    /// Prints all that is held as it is, and holds nothing back from now on.
    fn print_held(&mut self) -> io::Result<()> {
        let printed = match &self.storage {
            _ if self.job.is_preview => Ok(()),
            Storage::Small(held) => self.out.write_all(&held[self.released as usize..]),
            Storage::Saved(output) => output.copy_from(self.released, &mut self.out),
            Storage::Passing => Ok(()),
        };
        self.stop_holding();
        printed
    }

    /// Of the saved output, only what a printed mark may point to is kept.
    pub(super) fn stop_holding(&mut self) {
        if let Storage::Saved(output) = mem::replace(&mut self.storage, Storage::Passing) {
            output.abandon(if self.left_out.is_nothing() { 0 } else { self.released });
        }
    }

    fn preview(&mut self) -> io::Result<()> {
        let requests = self.sendable_text().and_then(|text| Jev::preview(&self.output(&text)));
        self.stop_holding();
        match requests {
            Some(requests) => writeln!(self.out, "{}", requests.join("\n")),
            None if self.size == 0 => Ok(()),
            None => {
                writeln!(io::stderr(), "Nothing would be sent about an output of {} bytes of this kind.", self.size)
            }
        }
    }

    fn sendable_text(&self) -> Option<String> {
        let Storage::Saved(output) = &self.storage else { return None };
        let bytes = (self.size <= Jev::LARGEST_OUTPUT).then(|| output.read(0..self.size).ok())??;
        String::from_utf8(bytes).ok().filter(|text| Jev::takes(text))
    }

    fn output<'t>(&self, text: &'t str) -> Output<'t>
    where
        'a: 't,
    {
        Output { call: &self.job.command, task: "", text }
    }
}
