//! One log's position, reader and scorer together: the fold that everything known of a session comes from.

use std::io;

use anyhow::{Context, Result};
use hygiene::{Rules, Scorer};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use settings::{Checkout, Settings};
use store::archive::About;
use store::state::{ColumnTail, FoldState};
use transcript::{Depth, Event, Host, LoggedActivity, Reader, hash};

use crate::{Adviser, Bookmark, Log, Position, Session, Stamp, Summary, local_time};

/// One event on its way into the scorer.
pub struct Step<'a> {
    pub event: &'a Event<'a>,
    pub reader: &'a Reader,
    /// As it was before this event.
    pub scorer: &'a Scorer,
    /// Where the event's record is.
    pub bookmark: Bookmark,
    /// The size of the records before it in this read.
    pub bytes_passed: u64,
}

/// Watches a fold. Returning `false` pauses it after the current record.
pub type Observer<'o> = &'o mut dyn FnMut(&Step<'_>) -> bool;

#[derive(Serialize, Deserialize)]
pub struct Fold {
    log: Log,
    position: Position,
    reader: Reader,
    scorer: Scorer,
    checkout: Option<Checkout>,
    name_digest: u64,
    first_event_at: Option<Timestamp>,
    last_event_at: Option<Timestamp>,
    /// How long the two lists that only grow were when they were last saved.
    saved: [usize; 2],
}

impl Fold {
    pub fn new(log: Log, host: &dyn Host) -> Self {
        Self {
            reader: log.reader(host),
            log,
            position: Position::default(),
            scorer: Scorer::default(),
            checkout: None,
            name_digest: 0,
            first_event_at: None,
            last_event_at: None,
            saved: [0; 2],
        }
    }

    /// Names far more of what fills the window.
    pub(crate) fn detailed(self) -> Self {
        Self { scorer: Scorer::detailed(), ..self }
    }

    pub fn log(&self) -> &Log {
        &self.log
    }

    pub fn reader(&self) -> &Reader {
        &self.reader
    }

    pub fn scorer(&self) -> &Scorer {
        &self.scorer
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn bytes_read(&self) -> u64 {
        self.position.bytes_read
    }

    /// The log as the last read found it.
    pub(crate) fn stamp(&self) -> Stamp {
        self.position.stamp
    }

    /// Goes on with `log`, which is where this fold's session is kept now. [`Self::can_resume`] tells whether it may.
    pub fn moved_to(self, log: &Log) -> Self {
        Self { log: log.clone(), ..self }
    }

    /// Whether this fold can go on: the log has only grown, and its agent's settings are the same.
    pub fn can_resume(&self, host: &dyn Host) -> io::Result<bool> {
        Ok(self.has_settings_of(host) && self.log.source().continues(&self.log, &self.position)?)
    }

    /// Whether its agent's settings on `host` are those that the log was read under.
    pub fn has_settings_of(&self, host: &dyn Host) -> bool {
        // An archived log's settings cannot change unless its stamp does.
        if self.log.is_archived() || self.reader.has_kept_settings() {
            return self.log.is_archived() && self.reader.has_kept_settings();
        }
        let start_folder = self.reader.facts().start_folder.as_deref();
        self.log.agent.settings_digest(host, &self.log.path, start_folder) == self.reader.settings_digest()
    }

    /// Folds in what the log has gained.
    pub fn advance(&mut self, host: &dyn Host, rules: &Rules, depth: Depth, observer: Observer<'_>) -> io::Result<()> {
        let Self { log, position, reader, scorer, first_event_at, last_event_at, .. } = self;
        let mut bytes_passed = 0;
        log.source().read(log, position, &mut |record| {
            let mut goes_on = true;
            if record.is_cut {
                reader.note_cut_line();
            }
            match record.bytes {
                None => reader.skip_line(),
                Some(bytes) => reader.read_line(bytes, host, &log.path, depth, &mut |event, reader| {
                    goes_on &= observer(&Step { event, reader, scorer, bookmark: record.bookmark, bytes_passed });
                    scorer.feed(event, reader, rules);
                    if !event.aside {
                        (*first_event_at, *last_event_at) = (first_event_at.or(event.at), event.at.or(*last_event_at));
                    }
                }),
            }
            bytes_passed += record.bytes.map_or(0, |bytes| bytes.len() as u64);
            goes_on
        })?;
        if self.checkout.as_ref().is_none_or(|checkout| checkout.is_provisional) {
            self.look_at_checkout();
        }
        self.look_up_name(host);
        Ok(())
    }

    /// A new name needs no new fold, so it is no part of the agent's settings.
    pub(crate) fn look_up_name(&mut self, host: &dyn Host) {
        let name = self.log.stored_name(host, &self.reader.facts().id);
        self.name_digest = hash(name.as_deref().unwrap_or_default());
        self.reader.set_stored_name(name.as_deref());
    }

    /// Takes the project and the branch from the repository as it is now, or was when the log was archived.
    pub(crate) fn look_at_checkout(&mut self) {
        self.checkout = match self.log.about() {
            Some(About { project, branch, .. }) => {
                project.map(|project| Checkout { project, branch, is_provisional: false })
            }
            None => self.reader.facts().project_folder().map(Checkout::of),
        };
    }

    pub fn checkout(&self) -> Option<&Checkout> {
        self.checkout.as_ref()
    }

    /// As [`Self::advance`] in full depth, for someone who asked about this log and is told if it cannot be read.
    pub fn read_on(&mut self, settings: &Settings, observer: Observer<'_>) -> Result<()> {
        let read = self.advance(&settings.machine(), &settings.rules, Depth::Everything, observer);
        read.with_context(|| format!("cannot read {}", self.log.path.display()))
    }

    pub fn session(&self, settings: &Settings) -> Session {
        Adviser::new(settings).session(&self.summary(&settings.rules))
    }

    pub fn summary(&self, rules: &Rules) -> Summary {
        let (facts, stamp) = (self.reader.facts(), self.stamp());
        let standing = self.scorer.standing(&self.reader, rules);
        let place = |at| self.place_in_time(at);
        let last_active = standing.last_turn_at.or(self.last_event_at).map_or(stamp.modified(), place);
        Summary {
            log: self.log.clone(),
            stamp,
            settings_digest: self.reader.settings_digest(),
            name_digest: self.name_digest,
            id: facts.id.clone(),
            parent: facts.parent.clone(),
            title: facts.title().map(str::to_owned),
            project: self.checkout.as_ref().map(|checkout| checkout.project.clone()),
            start_folder: facts.start_folder.clone(),
            branch: facts.branch.clone().or_else(|| self.checkout.as_ref()?.branch.clone()),
            model: facts.model.clone(),
            client_version: facts.client_version,
            turns: facts.turns,
            omissions: self.reader.omissions(),
            started: self.first_event_at.map_or(last_active, place),
            last_active,
            activity: LoggedActivity { at: facts.activity.at.map(place), ..facts.activity },
            briefed_at: facts.briefed_at.map(place),
            standing,
        }
    }

    fn place_in_time(&self, at: Timestamp) -> Timestamp {
        match self.last_event_at.filter(|_| self.reader.facts().has_local_times) {
            Some(last_record) => local_time::correct(at, last_record, self.stamp().modified()),
            None => at,
        }
    }

    /// The two lists that only grow, which serde leaves out.
    pub(crate) fn columns(&self) -> [&[u64]; 2] {
        [self.reader.seen.as_slice(), self.scorer.series()]
    }

    /// Hands `write` the state and the new ends of its lists. It returns whether it took them.
    pub fn save(&mut self, write: impl FnOnce(Vec<u8>, Vec<ColumnTail>) -> bool) -> bool {
        // The last turn may have been measured since it was saved.
        let tail = |(column, saved): (&&[u64], usize)| ColumnTail::of(column, saved.saturating_sub(1));
        let tails = self.columns().iter().zip(self.saved).map(tail).collect();
        let (before, now) = (self.saved, self.columns().map(<[u64]>::len));
        self.saved = now;
        let is_saved = postcard::to_stdvec(self).is_ok_and(|bytes| write(bytes, tails));
        self.saved = if is_saved { now } else { before };
        is_saved
    }

    /// The cache has lost what was saved.
    pub fn forget_saves(&mut self) {
        self.saved = [0; 2];
    }

    pub(crate) fn set_columns(&mut self, [seen, series]: [Vec<u64>; 2]) {
        self.reader.seen = seen.into();
        self.scorer.restore_series(series);
    }

    /// `None` unless `state` is all that [`Self::save`] handed over.
    pub fn restore(state: FoldState) -> Option<Self> {
        let mut fold: Self = postcard::from_bytes(&state.bytes).ok()?;
        let mut columns = state.columns.into_iter();
        fold.set_columns(std::array::from_fn(|_| columns.next().unwrap_or_default()));
        (fold.columns().map(<[u64]>::len) == fold.saved).then_some(fold)
    }
}
