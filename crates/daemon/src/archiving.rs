//! Keeps the archive up to date while the daemon runs, at low priority and behind the verdicts.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use archive::{Archiver, Care};
use catalog::{Tracker, crash};
use logs::{Log, Stamp};

const LOOK_EVERY: Duration = Duration::from_secs(3);
/// Each addition to a copy costs a few blocks of the disk, however little it holds.
const COPY_EVERY: Duration = Duration::from_secs(30);
/// A round looks at every log anew: for a changed name or setting, for a log that has come to rest, and for the caps.
const ROUND_LASTS: Duration = Duration::from_secs(3600);
const FIX: &str =
    "The copies that it has are safe, and it tries again. Free some space there, or make the folder writable.";

pub(crate) fn follow(tracker: Arc<Tracker>) {
    catalog::spawn_vital("archive", move || {
        catalog::lower_thread_priority();
        let mut round: Option<Round> = None;
        loop {
            std::thread::sleep(LOOK_EVERY);
            if !tracker.has_scanned() || tracker.wait(Duration::ZERO).is_some() {
                continue;
            }
            let settings = tracker.settings();
            round.take_if(|round| round.began.elapsed() >= ROUND_LASTS || !round.archiver.has_settings(&settings));
            round = round.or_else(|| Archiver::new(&settings, Care::Quick).map(Round::new));
            match round.as_mut().map(|round| crash::contain(|| round.step(&tracker))) {
                Some(Ok(())) => {}
                Some(Err(_)) => tracker.problems.raise_crash("copying a log to the archive"),
                None => tracker.problems.clear("archive"),
            }
        }
    });
}

struct Round {
    archiver: Archiver,
    began: Instant,
    is_tidy: bool,
    /// For each log's path, the digest of its stamp when it was copied.
    copied: HashMap<u64, u64>,
    /// The logs that were tried a moment ago.
    resting: HashMap<u64, Instant>,
    /// Why the last try failed.
    failures: HashMap<u64, String>,
    /// The tracker's, if nothing was left to do at it.
    done_at: Option<u64>,
}

impl Round {
    fn new(archiver: Archiver) -> Self {
        let (copied, resting, failures) = Default::default();
        Self { archiver, began: Instant::now(), is_tidy: false, copied, resting, failures, done_at: None }
    }

    fn step(&mut self, tracker: &Tracker) {
        let generation = tracker.generation();
        if self.done_at == Some(generation) {
            return;
        }
        self.resting.retain(|_, since| since.elapsed() < COPY_EVERY);
        self.resting.shrink_to_fit();
        self.failures.retain(|log, _| self.resting.contains_key(log));
        let is_changed = |log: &Log, stamp: Stamp| self.copied.get(&log.path_hash()) != Some(&Stamp::digest(&stamp));
        let due =
            tracker.stamped_logs(|log, stamp| is_changed(log, stamp) && !self.resting.contains_key(&log.path_hash()));
        let stamps: Vec<_> = due.iter().map(|(found, stamp)| (found.log.path_hash(), Stamp::digest(stamp))).collect();
        self.resting.extend(stamps.iter().map(|&(log, _)| (log, Instant::now())));

        let report = self.archiver.copy(due.into_iter().map(|(found, _)| found).collect(), &mut |_, _| {});
        self.failures.extend(report.failures.iter().map(|(log, error)| (log.path_hash(), error.to_string())));
        let is_copied = |(log, _): &(u64, u64)| !report.is_cut_short && !self.failures.contains_key(log);
        self.copied.extend(stamps.into_iter().filter(is_copied));
        let untidy = (!std::mem::replace(&mut self.is_tidy, true)).then(|| self.archiver.tidy().err()).flatten();

        // The causes name no log, since `doctor` shows this.
        match self.failures.values().next().cloned().or(untidy.map(|error| error.to_string())) {
            Some(cause) => {
                tracker.problems.raise("archive", format!("a log cannot be copied to the archive: {cause}"), FIX)
            }
            None => tracker.problems.clear("archive"),
        }
        self.done_at = Some(generation).filter(|_| self.resting.is_empty());
    }
}
