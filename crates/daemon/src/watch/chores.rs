//! What the daemon checks every second, because no file event would tell it.

use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use catalog::{Tracker, crash};
use logs::Stamp;
use settings::{Root, Settings};

use super::folder_id::FolderId;
use crate::memory;

/// A longer gap between two looks means that the machine slept, the process was stopped or the clock was set.
const LONGEST_GAP: Duration = Duration::from_secs(10);
const RELEASE_MEMORY_EVERY: Duration = Duration::from_secs(3);

pub(super) struct Chores {
    config_stamp: Option<Stamp>,
    roots: Vec<RootState>,
    last_look: SystemTime,
    last_release: Instant,
}

#[derive(PartialEq)]
struct RootState {
    folder: Option<FolderId>,
    /// Of its agent's general settings.
    settings_digest: u64,
    name_index: Option<Stamp>,
}

fn survey(settings: &Settings) -> Vec<RootState> {
    let machine = settings.machine();
    let look = |root: &Root| {
        let any_log = root.path.join("any/any.jsonl");
        // Settings that crash their reader are told of with the logs that they spoil.
        let digest = crash::contain(|| root.agent.settings_digest(&machine, &any_log, None));
        let names = root.agent.layout().name_index(&machine, &root.path).and_then(|file| file.metadata().ok());
        RootState {
            folder: FolderId::at(&root.path),
            settings_digest: digest.unwrap_or_default(),
            name_index: names.as_ref().map(Stamp::of),
        }
    };
    settings.roots.iter().map(look).collect()
}

impl Chores {
    pub(super) fn new(settings: &Settings) -> Self {
        Self { config_stamp: None, roots: survey(settings), last_look: SystemTime::now(), last_release: Instant::now() }
    }

    /// Reads the recent logs that have grown unannounced. Returns whether all roots have to be scanned.
    pub(super) fn look_around(&mut self, tracker: &Arc<Tracker>) -> bool {
        let is_reconfigured = self.reload_config(tracker);
        let settings = tracker.settings();
        let roots = survey(&settings);
        let have_roots_changed = roots != self.roots;
        let gap = self.last_look.elapsed();
        (self.roots, self.last_look) = (roots, SystemTime::now());

        let machine = settings.machine();
        for found in tracker.recent_logs() {
            tracker.refresh_if_changed(&found, &machine);
        }
        is_reconfigured || have_roots_changed || !gap.is_ok_and(|gap| gap < LONGEST_GAP)
    }

    /// The agents' own settings can move their roots, so those are worked out again even if our file is unchanged.
    fn reload_config(&mut self, tracker: &Tracker) -> bool {
        let current = tracker.settings();
        let stamp = Stamp::at(&current.folders.config_file());
        let is_edited = stamp != self.config_stamp;
        self.config_stamp = stamp;
        let settings = match Settings::load_or_defaults(current.folders.clone()) {
            (settings, None) => {
                tracker.problems.clear("config");
                settings
            }
            (Settings { carry, .. }, Some(error)) => {
                if is_edited {
                    tracker.problems.clear("config");
                }
                tracker.problems.raise(
                    "config",
                    error.to_string(),
                    "The settings in use stay until you correct the file.",
                );
                // The carry hook knows no earlier settings, and a nudge must promise only what it will do.
                Settings { carry, ..Settings::clone(&current) }
            }
        };
        let is_new = settings != *current;
        if is_new {
            tracing::info!("the settings have changed");
            tracker.reconfigure(settings);
        }
        is_new
    }

    pub(super) fn tidy(&mut self, tracker: &Tracker) {
        tracker.save_changes();
        if self.last_release.elapsed() >= RELEASE_MEMORY_EVERY {
            memory::release();
            self.last_release = Instant::now();
        }
    }
}
