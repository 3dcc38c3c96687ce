//! What the daemon checks every second, because no file event would tell it.

use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use catalog::{Tracker, crash};
use logs::Stamp;
use settings::{Root, Settings};

use super::folder_id::FolderId;
use crate::memory::Releaser;

/// A longer gap between two looks means that the machine slept, the process was stopped or the clock was set.
const LONGEST_GAP: Duration = Duration::from_secs(10);
/// The agents' settings are also looked at for each new turn and each question, so nothing but events waits for this.
const LOOK_AT_AGENTS_EVERY: Duration = Duration::from_secs(15);

pub(super) struct Chores {
    config_stamp: Option<Stamp>,
    root_folders: Vec<Option<FolderId>>,
    agents: Vec<AgentState>,
    /// Changes when a copy leaves the archive.
    archive_stamp: Option<Stamp>,
    last_look: SystemTime,
    last_look_at_agents: Instant,
    memory: Releaser,
}

/// What an agent's own files say of all logs under one root.
#[derive(PartialEq)]
struct AgentState {
    settings_digest: u64,
    name_index: Option<Stamp>,
}

fn root_folders(settings: &Settings) -> Vec<Option<FolderId>> {
    settings.roots.iter().map(|root| FolderId::at(&root.path)).collect()
}

fn archive_stamp(settings: &Settings) -> Option<Stamp> {
    Stamp::at(&settings.folders.archive().lock_file())
}

fn agents(settings: &Settings) -> Vec<AgentState> {
    let machine = settings.machine();
    let look = |root: &Root| AgentState {
        // Settings that crash their reader are told of with the logs that they spoil.
        settings_digest: crash::contain(|| root.settings_digest(&machine)).unwrap_or_default(),
        name_index: root.agent.layout().name_index(&machine, &root.path).and_then(|file| Stamp::at(&file)),
    };
    settings.roots.iter().map(look).collect()
}

/// Returns whether `now` is news.
fn update<T: PartialEq>(known: &mut T, now: T) -> bool {
    let is_news = *known != now;
    *known = now;
    is_news
}

impl Chores {
    pub(super) fn new(settings: &Settings) -> Self {
        Self {
            config_stamp: None,
            root_folders: root_folders(settings),
            agents: agents(settings),
            archive_stamp: archive_stamp(settings),
            last_look: SystemTime::now(),
            last_look_at_agents: Instant::now(),
            memory: Releaser::new(),
        }
    }

    /// Reads the recent logs that have grown unannounced. Returns whether all roots have to be scanned.
    pub(super) fn look_around(&mut self, tracker: &Arc<Tracker>, is_asked: bool) -> bool {
        let has_slept = !self.last_look.elapsed().is_ok_and(|gap| gap < LONGEST_GAP);
        self.last_look = SystemTime::now();
        let is_due = is_asked || has_slept || self.last_look_at_agents.elapsed() >= LOOK_AT_AGENTS_EVERY;
        let mut must_scan = self.reload_config(tracker, is_due) || has_slept;
        let settings = tracker.settings();
        must_scan |= update(&mut self.root_folders, root_folders(&settings));
        must_scan |= update(&mut self.archive_stamp, archive_stamp(&settings));

        let looks_at_agents = must_scan || is_due;
        if looks_at_agents {
            must_scan |= update(&mut self.agents, agents(&settings));
            self.last_look_at_agents = Instant::now();
        }
        tracker.refresh_recent(looks_at_agents);
        must_scan
    }

    /// The agents' own settings can move their roots, so when that `is_due` it is done even if our file is unchanged.
    fn reload_config(&mut self, tracker: &Tracker, is_due: bool) -> bool {
        let current = tracker.settings();
        let stamp = Stamp::at(&current.folders.config_file());
        let is_edited = stamp != self.config_stamp;
        self.config_stamp = stamp;
        if !is_edited && !is_due {
            return false;
        }
        let settings = match Settings::load_or_defaults(current.folders.clone()) {
            (settings, None) => {
                tracker.problems.clear("config");
                settings
            }
            (Settings { carry, nudge, forgotten_version, .. }, Some(error)) => {
                if is_edited {
                    tracker.problems.clear("config");
                }
                tracker.problems.raise(
                    "config",
                    error.to_string(),
                    "The settings in use stay until you correct the file.",
                );
                // The carry hook knows no earlier settings, and a nudge must promise only what it will do.
                let nudge = current.nudge.clone().with_silence_of(nudge);
                Settings { carry, nudge, forgotten_version, archive: None, ..Settings::clone(&current) }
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
        self.memory.release_if_due();
    }
}
