//! A session's events or bytes from its start, handed over as they are read and as the log grows.
//!
//! These are no questions, since they have no end to answer at and must cost no memory for a log of any size.

use std::collections::HashSet;
use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;
use logs::{Fold, Log, Position, Session};
use settings::Settings;
use transcript::{Address, Event};

const LOOK_EVERY: Duration = Duration::from_millis(100);

pub trait EventSink {
    fn take(&mut self, event: &Event<'_>) -> io::Result<()>;

    /// The log has no more for now.
    fn pause(&mut self) -> io::Result<()>;
}

pub struct Selection {
    pub turns: Option<RangeInclusive<u64>>,
    /// An entry that has to be among them.
    pub entry: Option<Address>,
    /// Whether to wait for more at the end, for ever.
    pub follows: bool,
}

/// What is known once the whole log is read.
pub struct TranscriptEnd {
    pub session: Session,
    pub skipped_lines: u64,
}

/// Tells the events that a log has gained from those that its agent has only written again.
#[derive(Default)]
struct Novelty {
    is_rewritten: bool,
    read: u64,
    shown: u64,
    newest: Option<Timestamp>,
}

impl Novelty {
    /// After a rewrite, what is new comes later in the log or later in time than all that was shown.
    fn is_new(&mut self, event: &Event<'_>) -> bool {
        self.read += 1;
        let is_new = !self.is_rewritten || self.read > self.shown || event.at > self.newest;
        if is_new {
            (self.shown, self.newest) = (self.read, self.newest.max(event.at));
        }
        is_new
    }
}

pub fn events(log: Log, settings: &Settings, selection: &Selection, sink: &mut dyn EventSink) -> Result<TranscriptEnd> {
    let is_selected =
        |event: &Event<'_>| selection.turns.as_ref().is_none_or(|turns| turns.contains(&event.address.turn.into()));
    let (mut fold, mut novelty) = (Fold::new(log.clone(), &settings.machine()), Novelty::default());
    let mut last_entry = 0;
    loop {
        let mut outcome = Ok(());
        fold.read_on(settings, &mut |step| {
            if novelty.is_new(step.event) && is_selected(step.event) && outcome.is_ok() {
                last_entry = last_entry.max(step.event.address.entry);
                outcome = sink.take(step.event);
            }
            outcome.is_ok()
        })?;
        outcome.and_then(|()| sink.pause())?;
        if !selection.follows {
            break;
        }
        if !look_again(|| fold.can_resume(&settings.machine()))? {
            fold = Fold::new(log.clone(), &settings.machine());
            novelty = Novelty { is_rewritten: true, read: 0, ..novelty };
        }
    }

    let (wanted, last) = (selection.turns.as_ref().map_or(0, |turns| *turns.start()), fold.reader().facts().turns);
    // A prompt that has no answer yet belongs to the turn after the last.
    ensure!(wanted <= u64::from(last) + 1, "there is no turn {wanted}; the session's last is {last}");
    if let Some(address) = selection.entry {
        ensure!(address.entry <= last_entry, "there is no entry {address}; turn {wanted} has {last_entry}");
    }
    Ok(TranscriptEnd { session: fold.session(settings), skipped_lines: fold.reader().skipped_lines() })
}

/// The log as its agent wrote it.
pub fn raw(log: &Log, follows: bool, out: &mut dyn Write) -> Result<()> {
    let unreadable = || format!("cannot read {}", log.path.display());
    let source = log.source();
    if !follows {
        return Ok(io::copy(&mut log.open(0).with_context(unreadable)?, out).map(drop)?);
    }
    // Of a log that is written again, only the lines that are new are printed.
    let (mut position, mut printed, mut is_rewritten) = (Position::default(), HashSet::new(), false);
    loop {
        let mut outcome = Ok(());
        let read = source.read(log, &mut position, &mut |record| {
            let bytes = record.bytes.unwrap_or_default();
            if !bytes.is_empty() && (printed.insert(transcript::hash(bytes)) || !is_rewritten) {
                outcome = out.write_all(&[bytes, b"\n"].concat());
            }
            outcome.is_ok()
        });
        read.with_context(unreadable)?;
        outcome?;
        if !look_again(|| source.continues(log, &position))? {
            (position, is_rewritten) = (Position::default(), true);
        }
    }
}

/// Waits a moment, and then for as long as the log is missing because it is being replaced.
fn look_again(can_resume: impl Fn() -> io::Result<bool>) -> io::Result<bool> {
    loop {
        std::thread::sleep(LOOK_EVERY);
        match can_resume() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            outcome => return outcome,
        }
    }
}
