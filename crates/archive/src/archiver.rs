//! Goes through logs and copies those that the config lets in.

use std::collections::HashMap;
use std::io;

use logs::{Forgotten, Found, Log, Stamp};
use settings::{ArchiveSettings, Machine, Settings};
use store::archive::{About, Archive, Switch};
use store::forgotten::ForgottenList;
use transcript::Agent;

use crate::caps::{self, Admission};
use crate::copy_file::Care;
use crate::moves::{self, Copies};
use crate::{about, copy_log};

/// It remembers which sessions it has let in, since their subagents go with them.
pub struct Archiver {
    settings: Settings,
    config: ArchiveSettings,
    archive: Archive,
    care: Care,
    admitted: HashMap<u64, bool>,
}

#[derive(Default)]
pub struct PassReport {
    /// The logs that could not be copied, each with the cause. After a fault of the whole archive the rest were not tried.
    pub failures: Vec<(Log, io::Error)>,
    pub is_cut_short: bool,
    /// The sessions that a cap has pushed out.
    pub dropped: usize,
}

/// What one pass looks up once.
struct Pass {
    machine: Machine,
    admission: Admission,
    /// They are listed only once a log has no copy.
    copies: HashMap<Agent, Copies>,
    bytes_written: u64,
}

impl Archiver {
    /// `None` while the archive is off.
    pub fn new(settings: &Settings, care: Care) -> Option<Self> {
        let config = settings.archive.clone().filter(|_| Switch::read(&settings.folders.data).is_on())?;
        Some(Self {
            settings: settings.clone(),
            config,
            archive: settings.folders.archive(),
            care,
            admitted: HashMap::new(),
        })
    }

    /// Whether this one still serves.
    pub fn has_settings(&self, settings: &Settings) -> bool {
        self.settings == *settings && Switch::read(&settings.folders.data).is_on()
    }

    /// Copies all logs under the roots, and keeps the archive within its caps. `on_progress` gets bytes done and in all.
    pub fn copy_all(&mut self, on_progress: &mut dyn FnMut(u64, u64)) -> io::Result<PassReport> {
        let forgotten = Forgotten::read(&self.settings.folders);
        let logs = logs::list_all(&self.settings, &mut |_, _| {}).logs.into_iter();
        let logs = logs.filter(|found| !found.log.is_archived() && !forgotten.contains(&found.log));
        let report = self.copy(logs.collect(), on_progress);
        Ok(PassReport { dropped: self.tidy()?, ..report })
    }

    /// Mends what a kill has left, and drops what is past a cap. Returns how many sessions those were.
    pub fn tidy(&self) -> io::Result<usize> {
        let mut lock = self.archive.lock()?;
        Agent::ALL.iter().flat_map(|&agent| self.archive.copies(agent)).for_each(|copy| copy.tidy());
        caps::enforce(&self.settings, &self.config, &mut lock)
    }

    pub fn copy(&mut self, logs: Vec<Found>, on_progress: &mut dyn FnMut(u64, u64)) -> PassReport {
        let stamped = logs.into_iter().filter_map(|found| Some((found.log.stamp()?, found)));
        let mut queue: Vec<_> = stamped.filter(|(stamp, _)| stamp.size > 0).collect();
        // The newest come first, so that a cap on the size is met by leaving out the rest.
        queue.sort_by_key(|(stamp, _)| std::cmp::Reverse(stamp.modified()));
        let (total, mut done) = (queue.iter().map(|(stamp, _)| stamp.size).sum(), 0);
        let admission = Admission::new(&self.settings, &self.config);
        let mut pass = Pass { machine: self.settings.machine(), admission, copies: HashMap::new(), bytes_written: 0 };
        let (mut report, mut subagents) = (PassReport::default(), Vec::new());

        for (stamp, found) in &queue {
            on_progress(done, total);
            done += stamp.size;
            // A log that cannot be read is named among the problems of reading.
            let Ok(about) = self.describe(&found.log, *stamp, &pass.machine) else { continue };
            if about.parent.is_some() && pass.admission.is_selective() {
                subagents.push((found, *stamp, about));
            } else if !self.copy_if_admitted(found, *stamp, about, &mut pass, &mut report) {
                return report;
            }
        }
        // A subagent begins after its parent, and the paths of those that nest are in order of time.
        subagents.sort_by_key(|(found, ..)| &found.log.path);
        for (found, stamp, about) in subagents {
            if !self.copy_if_admitted(found, stamp, about, &mut pass, &mut report) {
                break;
            }
        }
        report
    }

    fn describe(&self, log: &Log, stamp: Stamp, machine: &Machine) -> io::Result<About> {
        match self.archive.copy_of(log.agent, &log.path).manifest().ok() {
            Some(known) if known.log.original.stamp == Stamp::digest(&stamp) => {
                Ok(about::renew(known.about, log, machine))
            }
            known => about::read(log, known.as_ref().map(|known| &known.about), &self.settings, machine),
        }
    }

    /// Returns whether to go on with the next log.
    fn copy_if_admitted(
        &mut self,
        found: &Found,
        stamp: Stamp,
        about: About,
        pass: &mut Pass,
        report: &mut PassReport,
    ) -> bool {
        if pass.admission.is_selective() {
            let key = |id: &str| caps::session_key(found.log.agent, id);
            let parent = about.parent.as_deref().and_then(|parent| self.admitted.get(&key(parent)).copied());
            let is_admitted =
                pass.admission.admits(key(&about.id), &about, stamp.modified(), parent, pass.bytes_written);
            self.admitted.insert(key(&about.id), is_admitted);
            if !is_admitted {
                return true;
            }
        }
        match self.copy_one(found, stamp, about, pass) {
            Ok(bytes) if pass.admission.has_room_for(bytes) => pass.bytes_written += bytes,
            Ok(_too_large_to_stay) => {}
            Err(error) if error.kind() == io::ErrorKind::NotFound && !found.log.source().exists(&found.log) => {}
            Err(error) if error.kind() == io::ErrorKind::Interrupted => report.is_cut_short = true,
            Err(error) => {
                report.is_cut_short = is_fault_of_all(&error);
                report.failures.push((found.log.clone(), error));
            }
        }
        !report.is_cut_short
    }

    fn copy_one(&self, found: &Found, stamp: Stamp, about: About, pass: &mut Pass) -> io::Result<u64> {
        let (log, data) = (&found.log, &self.settings.folders.data);
        let mut lock = self.archive.lock()?;
        if ForgottenList::in_folder(data).version() != self.settings.forgotten_version || !Switch::read(data).is_on() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        if log.located(&self.settings.folders).is_some_and(|log| log.is_archived()) {
            return Ok(0);
        }
        let has_moved = match self.archive.copy_of(log.agent, &log.path).folder().exists() {
            true => moves::make_way(&self.archive, log)?,
            false => pass
                .copies
                .entry(log.agent)
                .or_insert_with(|| Copies::of(&self.archive, log))
                .hand_to(&self.archive, log),
        };
        if has_moved {
            lock.announce_removal();
        }
        copy_log::update(&self.archive, found, stamp, about, self.care)
    }
}

fn is_fault_of_all(error: &io::Error) -> bool {
    use io::ErrorKind::{QuotaExceeded, ReadOnlyFilesystem, StorageFull, TimedOut};
    matches!(error.kind(), QuotaExceeded | ReadOnlyFilesystem | StorageFull | TimedOut)
}
