//! Turns the lines of one log into events, whatever agent wrote them.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::address::Numbering;
use crate::agents::{DialectState, SettingsSource};
use crate::decode::{lossy, trim};
use crate::dialect::{Out, Unreadable};
use crate::limits::{MAX_EVENTS, MAX_TURNS};
use crate::{Agent, Ceiling, Depth, Event, Facts, Host, Omissions, Seen};

/// The state between two lines of a log. It can be stored and resumed, together with its `seen`.
#[derive(Serialize, Deserialize)]
pub struct Reader {
    agent: Agent,
    facts: Facts,
    state: DialectState,
    omissions: Omissions,
    events: usize,
    numbering: Numbering,
    has_kept_settings: bool,
    #[serde(skip)]
    pub seen: Seen,
}

impl Reader {
    pub fn new(agent: Agent, host: &dyn Host, log: &Path) -> Self {
        Self::begin(agent, SettingsSource::Host(host), log)
    }

    /// Reads under what [`Agent::settings`] once gave, whatever the agent's files say by now.
    pub fn with_settings(agent: Agent, settings: &serde_json::Value, log: &Path) -> Self {
        Self::begin(agent, SettingsSource::Kept(settings), log)
    }

    fn begin(agent: Agent, source: SettingsSource<'_>, log: &Path) -> Self {
        let (mut facts, has_kept_settings) = (Facts::default(), matches!(source, SettingsSource::Kept(_)));
        let state = DialectState::begin(agent, source, log, &mut facts);
        let (omissions, numbering, seen) = Default::default();
        Self { agent, facts, state, omissions, events: 0, numbering, has_kept_settings, seen }
    }

    pub fn has_kept_settings(&self) -> bool {
        self.has_kept_settings
    }

    pub fn agent(&self) -> Agent {
        self.agent
    }

    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    pub fn ceiling(&self) -> Ceiling {
        self.state.ceiling(&self.facts)
    }

    /// What [`Agent::settings_digest`] was when this log was read.
    pub fn settings_digest(&self) -> u64 {
        self.state.settings_digest()
    }

    /// Takes the name that the agent now keeps for this session outside its log.
    pub fn set_stored_name(&mut self, name: Option<&str>) {
        self.facts.title.set_stored_name(name);
    }

    pub fn skipped_lines(&self) -> u64 {
        self.omissions.skipped_lines
    }

    pub fn omissions(&self) -> Omissions {
        self.omissions
    }

    /// Counts a line that the caller hands over abridged.
    pub fn note_cut_line(&mut self) {
        self.omissions.cut_lines = self.omissions.cut_lines.saturating_add(1);
    }

    /// Counts a line that the caller could not hand over.
    pub fn skip_line(&mut self) {
        self.omissions.skipped_lines += 1;
    }

    /// Hands each event of `line` to `sink`, with the reader as that event's record left it.
    pub fn read_line(
        &mut self,
        line: &[u8],
        host: &dyn Host,
        log: &Path,
        depth: Depth,
        sink: &mut dyn FnMut(&Event<'_>, &Self),
    ) {
        let line = lossy(line);
        let mut rest = trim(&line);
        if rest.is_empty() || self.read_record(rest, host, log, depth, sink).is_ok() {
            return;
        }
        // Two writers can leave two records on one line.
        while let Some(length) = record_length(rest.as_bytes()) {
            if self.read_record(&rest[..length], host, log, depth, sink).is_err() {
                self.skip_line();
            }
            rest = trim(&rest[length..]);
        }
        if !rest.is_empty() {
            self.skip_line();
        }
    }

    fn read_record(
        &mut self,
        record: &str,
        host: &dyn Host,
        log: &Path,
        depth: Depth,
        sink: &mut dyn FnMut(&Event<'_>, &Self),
    ) -> Result<(), Unreadable> {
        // Ids take room too, even those of records that give no event.
        self.omissions.is_too_long |=
            self.facts.turns >= MAX_TURNS || self.events.max(self.seen.as_slice().len() / 2) >= MAX_EVENTS;
        if self.omissions.is_too_long || !record.starts_with('{') {
            return Err(Unreadable);
        }
        let knew_folder = self.facts.start_folder.is_some();
        let (facts, seen) = (&mut self.facts, &mut self.seen);
        let mut out = Out { facts, seen, depth, at: None, aside: false, handle: 0, ahead: false, events: Vec::new() };
        self.state.read(record, &mut out)?;
        let mut events = out.events;
        for event in events.iter_mut().filter(|event| !event.aside && event.kind.is_entry()) {
            event.address = self.numbering.next(event.address.turn);
        }
        self.events += events.len();
        if !knew_folder && self.facts.start_folder.is_some() && !self.has_kept_settings {
            self.state.load_settings(host, log, self.facts.start_folder.as_deref());
        }
        events.iter().for_each(|event| sink(event, self));
        Ok(())
    }
}

fn record_length(bytes: &[u8]) -> Option<usize> {
    bytes.starts_with(b"{").then(|| crate::scan::value_length(bytes)).flatten()
}

/// How many bytes of a line that has no newline yet are whole records, and so need not wait for one.
pub fn complete_prefix(line: &[u8]) -> usize {
    let mut end = 0;
    while let Some(gap) = memchr::memchr(b'{', &line[end..])
        && trim(&lossy(&line[end..end + gap])).is_empty()
        && let Some(length) = record_length(&line[end + gap..])
    {
        end += gap + length;
    }
    end
}
