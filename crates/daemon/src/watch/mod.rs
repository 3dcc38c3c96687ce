//! Keeps the tracker current while the daemon runs.
//!
//! File events are only hints. One thread follows them and does small chores every second. A second scans all roots
//! at the start, when events were lost, and on a slow timer, so that a long scan never delays a live session.

mod chores;
mod folder_id;
mod hints;
mod second_looks;
mod watches;

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use catalog::{Progress, Tracker, spawn_vital};
use logs::{Affected, Found, Listing, finder_of};
use parking_lot::{Condvar, Mutex};
use settings::{Machine, Root};

use self::chores::Chores;
use self::hints::Hints;
use self::second_looks::SecondLooks;
use self::watches::Watches;

const TICK: Duration = Duration::from_secs(1);
/// macOS reports no appends to a file that stays open, so there only a scan finds a resumed session.
const SLOW_SCAN: Duration = Duration::from_secs(if cfg!(target_os = "linux") { 300 } else { 45 });
/// Without watches, scans take turns with this many times as much rest.
const POLLING_REST: u32 = 50;

pub(crate) struct Watch {
    tracker: Arc<Tracker>,
    hints: Arc<Hints>,
    watches: Mutex<Watches>,
    scans: Mutex<Scans>,
    scans_changed: Condvar,
}

#[derive(Default)]
struct Scans {
    is_wanted: bool,
    is_running: bool,
    /// Whether the watches are in place and the first catch-up is done.
    is_ready: bool,
}

impl Watch {
    pub(crate) fn start(tracker: Arc<Tracker>) -> Arc<Self> {
        let hints = Arc::new(Hints::default());
        let chores = Chores::new(&tracker.settings());
        let watch = Arc::new(Self {
            watches: Mutex::new(Watches::new(Arc::clone(&hints))),
            tracker,
            hints,
            scans: Mutex::new(Scans { is_wanted: true, ..Scans::default() }),
            scans_changed: Condvar::new(),
        });
        let (follower, scanner) = (Arc::clone(&watch), Arc::clone(&watch));
        spawn_vital("follow", move || follower.follow(chores));
        spawn_vital("scan", move || scanner.scan_forever());
        watch
    }

    pub(crate) fn is_ready(&self) -> bool {
        self.scans.lock().is_ready
    }

    pub(crate) fn is_polling(&self) -> bool {
        self.watches.lock().failure().is_some()
    }

    /// Waits until what was written before this call has been read, or for `timeout`.
    /// Returns how far the reading is, if it is not done.
    pub(crate) fn catch_up(&self, timeout: Duration) -> Option<Progress> {
        let start = Instant::now();
        let left = || timeout.saturating_sub(start.elapsed());
        let has_followed = self.hints.flush(left());
        let is_scanning = |scans: &mut Scans| scans.is_wanted || scans.is_running;
        let has_scanned = !self.scans_changed.wait_while_for(&mut self.scans.lock(), is_scanning, left()).timed_out();
        self.tracker.wait(left()).or_else(|| (!has_followed || !has_scanned).then(Progress::default))
    }

    fn request_scan(&self) {
        self.scans.lock().is_wanted = true;
        self.scans_changed.notify_all();
    }

    fn follow(&self, mut chores: Chores) {
        let (mut last_tick, mut second_looks) = (Instant::now(), SecondLooks::default());
        loop {
            let mut batch = self.hints.take(TICK.saturating_sub(last_tick.elapsed()).min(second_looks.time_to_next()));
            if batch.lost_events {
                self.watches.lock().forget_all();
            }
            let machine = self.tracker.settings().machine();
            let is_asked = !batch.waiting.is_empty();
            batch.paths.retain(|path| !second_looks.put_off(path));
            batch.paths.extend(second_looks.take(is_asked));
            batch.paths.iter().for_each(|path| self.follow_hint(path, &machine, &mut second_looks));
            let is_tick = last_tick.elapsed() >= TICK;
            let must_scan = (is_tick || is_asked) && chores.look_around(&self.tracker, is_asked);
            if must_scan || batch.lost_events || is_asked && self.is_polling() {
                self.request_scan();
            }
            batch.finish();
            if is_tick {
                chores.tidy(&self.tracker);
                last_tick = Instant::now();
            }
        }
    }

    fn follow_hint(&self, path: &Path, machine: &Machine, second_looks: &mut SecondLooks) {
        let settings = self.tracker.settings();
        for root in settings.roots.iter().filter(|root| path.starts_with(&root.path)) {
            let Affected { logs, look_again_in, must_list } = finder_of(root).affected_by(root, path);
            look_again_in.into_iter().for_each(|time| second_looks.note(path, time));
            if must_list {
                self.request_scan();
            }
            if !logs.is_empty() {
                self.refresh(logs, machine);
                continue;
            }
            // A folder has gone, or has come, perhaps with files in it that raised no event of their own.
            let mut logs =
                if self.watches.lock().forget_under(path) { self.tracker.logs_under(path) } else { Vec::new() };
            if path == root.path {
                self.request_scan();
            } else if path.is_dir() {
                logs.extend(self.explore(root, path));
            }
            self.refresh(logs, machine);
        }
    }

    fn refresh(&self, logs: Vec<Found>, machine: &Machine) {
        match &logs[..] {
            [] => {}
            [only] => self.tracker.refresh_soon(only, machine),
            _ => self.tracker.queue_changed(logs),
        }
    }

    /// Watches a new folder and lists its logs.
    fn explore(&self, root: &Root, folder: &Path) -> Vec<Found> {
        // A link may lead to a folder that is watched under another name. Only a scan of the whole root can tell.
        let mut has_link = false;
        let Listing { logs, failures, .. } = finder_of(root).list(root, folder, &mut |folder| {
            has_link |= folder.is_symlink();
            if !has_link {
                self.watches.lock().add(root, folder);
            }
        });
        if has_link || !failures.is_empty() || self.is_polling() {
            self.request_scan();
        }
        if has_link { Vec::new() } else { logs }
    }

    fn scan_forever(&self) {
        let mut pause = SLOW_SCAN;
        loop {
            let mut scans = self.scans.lock();
            self.scans_changed.wait_while_for(&mut scans, |scans| !scans.is_wanted, pause);
            (scans.is_wanted, scans.is_running) = (false, true);
            drop(scans);

            let start = Instant::now();
            self.watches.lock().begin_scan();
            self.tracker.scan_all(&mut |root, folder| self.watches.lock().add(root, folder));
            self.watches.lock().end_scan();
            pause =
                if self.report_watches() { (start.elapsed() * POLLING_REST).clamp(TICK, SLOW_SCAN) } else { SLOW_SCAN };
            if !self.is_ready() {
                self.await_first_catch_up();
            }
            let mut scans = self.scans.lock();
            scans.is_running = false;
            self.scans_changed.notify_all();
        }
    }

    /// Gives up if another scan is wanted, as for a new root, whose live sessions must not wait for history.
    fn await_first_catch_up(&self) {
        while self.tracker.wait(TICK).is_some() {
            if self.scans.lock().is_wanted {
                return;
            }
        }
        self.scans.lock().is_ready = true;
        tracing::info!("watching {}", hygiene::counted(self.tracker.log_count(), "log"));
    }

    /// Returns whether the daemon has to poll.
    fn report_watches(&self) -> bool {
        let failure = self.watches.lock().failure().map(str::to_owned);
        match &failure {
            Some(failure) => self.tracker.problems.raise(
                "watches",
                format!("polling for changes, as folders cannot be watched: {failure}"),
                "Nudges may come a few seconds late. On Linux, raise fs.inotify.max_user_watches and max_user_instances with sysctl.",
            ),
            None => self.tracker.problems.clear("watches"),
        }
        failure.is_some()
    }
}
