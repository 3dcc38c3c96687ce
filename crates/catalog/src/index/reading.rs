//! Reads one log for the index, from its checkpoint or its start, and hands over what it finds in pieces.

use std::{io, mem};

use logs::{Fold, Log, Position, read_agent_ledger};
use settings::{Machine, Settings};
use store::index::{BESIDE_THE_LOG, Checkpoint, Fact, FactEdits, IndexedLog, Text};
use store::state::ColumnTail;
use transcript::Depth;

use super::extract::Extractor;
use crate::crash;

/// How much of one log a transaction reads. It bounds the journal, and how long a question waits.
pub(super) const BYTES_PER_TRANSACTION: u64 = 32 << 20;
/// Less than this is read again in a few milliseconds, which is cheaper than writing the state.
const BYTES_PER_CHECKPOINT: u64 = 1 << 20;
const TEXT_BYTES_PER_PIECE: usize = 128 << 10;
const FACTS_PER_PIECE: usize = 16_384;

pub(super) struct Job {
    pub(super) key: u64,
    pub(super) log: Log,
    pub(super) signature: u64,
    pub(super) size: u64,
}

pub(super) enum Piece {
    Texts(Vec<Text>),
    Facts(FactEdits),
    End(io::Result<Box<End>>),
}

pub(super) struct End {
    pub(super) log: IndexedLog,
    /// The bookmark from which on the log is still unread.
    pub(super) paused_before: Option<u64>,
    /// `None` for a log that has no checkpoint.
    pub(super) position: Option<Vec<u8>>,
    pub(super) new_state: Option<State>,
}

pub(super) struct State {
    pub(super) fold: Vec<u8>,
    pub(super) columns: Vec<ColumnTail>,
    pub(super) extra: Vec<u8>,
}

pub(super) struct Reading {
    fold: Box<Fold>,
    extractor: Extractor,
}

impl Reading {
    pub(super) fn from_start(log: &Log, machine: &Machine) -> Self {
        Self { fold: Box::new(Fold::new(log.clone(), machine)), extractor: Extractor::default() }
    }

    /// `None` if the settings have changed, or the log no longer holds all that was indexed of it.
    pub(super) fn resume(checkpoint: Checkpoint, log: &Log, settings: &Settings, machine: &Machine) -> Option<Self> {
        let fold = Fold::restore(checkpoint.fold)?.moved_to(log);
        let (rules_hash, extractor): (u64, _) = postcard::from_bytes(&checkpoint.extra).ok()?;
        let indexed_to: Position = postcard::from_bytes(&checkpoint.position).ok()?;
        let can_resume = rules_hash == settings.rules_hash()
            && fold.has_settings_of(machine)
            && log.source().continues(log, &indexed_to).unwrap_or(false);
        can_resume.then(|| Self { fold: Box::new(fold), extractor })
    }

    pub(super) fn bytes_read(&self) -> u64 {
        self.fold.bytes_read()
    }

    pub(super) fn next_bookmark(&self) -> u64 {
        self.extractor.next_bookmark()
    }

    /// Stops early once `send` returns `false`.
    pub(super) fn read_on(
        mut self,
        key: u64,
        settings: &Settings,
        machine: &Machine,
        send: &dyn Fn(Piece) -> bool,
    ) -> io::Result<Box<End>> {
        let (log, start) = (self.fold.log().clone(), self.bytes_read());
        let can_seek = log.source().can_seek(&log);
        let (mut unsent, mut is_paused) = (Unsent::default(), false);
        self.fold.advance(machine, &settings.rules, Depth::Everything, &mut |step| {
            if let Some(text) = self.extractor.observe(step, &mut unsent.facts, settings) {
                unsent.text_bytes += size_of::<Text>() + text.text.len();
                unsent.texts.push(text);
            }
            is_paused |= can_seek && step.bytes_passed >= BYTES_PER_TRANSACTION || !unsent.send_if_many(send);
            !is_paused
        })?;
        crash::if_asked("index", &log.path);

        let ledger = read_agent_ledger(&log);
        for save in &ledger.saves {
            unsent.facts.put(Fact { bookmark: BESIDE_THE_LOG, ..self.extractor.save_fact(save) });
        }
        send(Piece::Texts(unsent.texts));
        send(Piece::Facts(unsent.facts));

        let summary = self.fold.summary(&settings.rules);
        let digest = serde_json::to_string(&self.extractor.digest(&summary, &ledger))?;
        let is_state_due = can_seek && self.bytes_read() - start >= BYTES_PER_CHECKPOINT;
        let new_state = is_state_due.then(|| self.state(settings)).transpose()?;
        let position = (is_state_due || start > 0).then(|| postcard::to_stdvec(self.fold.position()));
        Ok(Box::new(End {
            log: IndexedLog {
                id: key,
                path: log.path,
                agent: log.agent,
                own_id: summary.id.clone(),
                session: summary.parent.filter(|parent| !parent.is_empty()).unwrap_or(summary.id),
                project: summary.project,
                digest,
            },
            paused_before: is_paused.then(|| self.next_bookmark()),
            position: position.transpose().map_err(io::Error::other)?,
            new_state,
        }))
    }

    fn state(&mut self, settings: &Settings) -> io::Result<State> {
        let extra = postcard::to_stdvec(&(settings.rules_hash(), &self.extractor)).map_err(io::Error::other)?;
        let mut state = None;
        self.fold.save(|fold, columns| {
            state = Some(State { fold, columns, extra });
            true
        });
        state.ok_or_else(|| io::Error::other("its state cannot be stored"))
    }
}

/// What is not handed over yet.
#[derive(Default)]
struct Unsent {
    texts: Vec<Text>,
    text_bytes: usize,
    facts: FactEdits,
}

impl Unsent {
    /// Returns whether more is wanted.
    fn send_if_many(&mut self, send: &dyn Fn(Piece) -> bool) -> bool {
        if self.text_bytes >= TEXT_BYTES_PER_PIECE {
            self.text_bytes = 0;
            send(Piece::Texts(mem::take(&mut self.texts)))
        } else if self.facts.count() >= FACTS_PER_PIECE {
            send(Piece::Facts(mem::take(&mut self.facts)))
        } else {
            true
        }
    }
}
