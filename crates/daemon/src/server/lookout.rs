//! Notices the changes that no log announces, for as long as someone listens to the events.

use std::collections::HashMap;
use std::sync::Arc;

use jiff::Timestamp;
use logs::{Adviser, Log, Presence, Summary};
use store::silence::Silence;
use transcript::Activity;

use crate::state::Daemon;

pub(super) enum News {
    Session(Arc<Summary>),
    /// Anything else that the status shows.
    Status,
}

pub(super) struct Lookout {
    /// The sessions that had not ended at the last look.
    open: HashMap<Log, (Arc<Summary>, Presence)>,
    surroundings: Surroundings,
}

#[derive(PartialEq)]
struct Surroundings {
    silence: Silence,
    is_snoozed: bool,
    muted_projects: Vec<String>,
    is_ready: bool,
    problems: Vec<String>,
    logs: usize,
}

impl Surroundings {
    fn of(daemon: &Daemon) -> Self {
        let (tracker, settings) = (&daemon.catalog.tracker, daemon.catalog.tracker.settings());
        let silence = Silence::read(&settings.folders.data);
        Self {
            is_snoozed: silence.snoozed_until > Some(Timestamp::now()),
            silence,
            muted_projects: settings.nudge.mute_projects.clone(),
            is_ready: daemon.watch.is_ready(),
            problems: tracker.problems.list().into_iter().map(|problem| problem.detail).collect(),
            logs: tracker.log_count(),
        }
    }
}

impl Lookout {
    pub(super) fn new(daemon: &Daemon) -> Self {
        let (tracker, now) = (&daemon.catalog.tracker, Timestamp::now());
        let mut lookout = Self { open: HashMap::new(), surroundings: Surroundings::of(daemon) };
        let adviser = Adviser::new(&tracker.settings());
        for summary in tracker.sessions(|summary| summary.may_be_open(now)) {
            lookout.note(summary, &adviser);
        }
        lookout
    }

    /// Returns whether the session's presence has changed.
    pub(super) fn note(&mut self, summary: Arc<Summary>, adviser: &Adviser) -> bool {
        let presence = adviser.presence(&summary);
        let before = match presence.activity {
            Activity::Ended => self.open.remove(&summary.log),
            _ => self.open.insert(summary.log.clone(), (summary, presence)),
        };
        before.is_some_and(|(_, before)| before != presence)
    }

    pub(super) fn look(&mut self, daemon: &Daemon) -> Vec<News> {
        let adviser = Adviser::new(&daemon.catalog.tracker.settings());
        let mut changed: Vec<_> = self.open.values().map(|(summary, _)| Arc::clone(summary)).collect();
        changed.retain(|summary| self.note(Arc::clone(summary), &adviser));
        let before = std::mem::replace(&mut self.surroundings, Surroundings::of(daemon));
        changed.into_iter().map(News::Session).chain((before != self.surroundings).then_some(News::Status)).collect()
    }
}
