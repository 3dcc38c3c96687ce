//! Whatever happens around a session, each channel gives each nudge that is owed, once, and no other.
//!
//! The logs, the fold, the config, the deciding code and its files are real. The clocks and the channels are not.

mod listener;
mod session;

use std::fs;
use std::time::{Duration, Instant};

use hygiene::Verdict;
use jiff::{SignedDuration, Timestamp};
use logs::Summary;
use nudge::{Channel, LastTurn, Now, Outbox, Receipt};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use settings::{Folders, Settings};
use tempfile::TempDir;
use transcript::Agent;

use self::listener::Listener;
use self::session::{Session, Turn};

const CHANNELS: [Channel; 3] = [Channel::Desktop, Channel::Command, Channel::Hook];
const SIZES: [u64; 8] = [20_000, 75_000, 82_000, 85_000, 90_000, 95_000, 105_000, 120_000];
const BUDGETS: [u64; 4] = [100_000, 90_000, 110_000, 130_000];
const CLOCK_STEPS: [i64; 6] = [-86_400, -3_600, -20, 20, 3_600, 86_400];

type Heard = (Channel, String, Verdict);

#[derive(Clone, Debug)]
enum Step {
    /// They are read at one go.
    Turns(Vec<u64>),
    Restart,
    Snooze(bool),
    Configure {
        budget: u64,
        has_desktop: bool,
    },
    /// The command fails at a turn, and works again after a step of the clock or else a restart.
    Outage {
        tokens: u64,
        clock_step: Option<i64>,
    },
    Rename,
    Fork(usize),
    Undo(usize),
    Remove,
    /// The log is written again, and read at every line.
    Rewrite,
    SetClock(i64),
}

fn step() -> impl Strategy<Value = Step> {
    let (size, clock_step) = (|| select(&SIZES[..]), || select(&CLOCK_STEPS[..]));
    prop_oneof![
        10 => size().prop_map(|tokens| Step::Turns(vec![tokens])),
        3 => prop::collection::vec(size(), 2..5).prop_map(Step::Turns),
        3 => Just(Step::Restart),
        2 => prop::bool::weighted(0.35).prop_map(Step::Snooze),
        4 => (select(&BUDGETS[..]), prop::bool::weighted(0.8))
            .prop_map(|(budget, has_desktop)| Step::Configure { budget, has_desktop }),
        2 => (size(), prop::option::of(clock_step())).prop_map(|(tokens, clock_step)| Step::Outage { tokens, clock_step }),
        2 => Just(Step::Rename),
        2 => (0..60_usize).prop_map(Step::Fork),
        1 => (0..60_usize).prop_map(Step::Undo),
        1 => Just(Step::Remove),
        1 => Just(Step::Rewrite),
        2 => clock_step().prop_map(Step::SetClock),
    ]
}

struct World {
    _home: TempDir,
    settings: Settings,
    outbox: Outbox,
    now: Now,
    has_clock_gone_back: bool,
    is_snoozed: bool,
    is_command_failing: bool,
    sessions: Vec<Session>,
    serial: usize,
    listeners: [Listener; 3],
}

impl World {
    fn new(agent: Agent) -> Self {
        let home = tempfile::tempdir().unwrap();
        let [config, cache, data] = ["", "cache", "data"].map(|name| home.path().join(name));
        let folders = Folders { home: home.path().to_owned(), config, cache, data, runtime: None };
        Self {
            _home: home,
            outbox: Outbox::open(&folders),
            settings: configure(folders, BUDGETS[0], true),
            now: Now { wall: Timestamp::from_second(1_750_000_000).unwrap(), steady: Instant::now() },
            has_clock_gone_back: false,
            is_snoozed: false,
            is_command_failing: false,
            sessions: vec![Session { agent, name: 0, folder: 0, turns: Vec::new() }],
            serial: 0,
            listeners: Default::default(),
        }
    }

    fn next_serial(&mut self) -> usize {
        self.serial += 1;
        self.serial
    }

    fn pass(&mut self, time: Duration) {
        self.now = Now { wall: self.now.wall + time, steady: self.now.steady + time };
    }

    fn step_clock(&mut self, seconds: i64) {
        self.now.wall += SignedDuration::from_secs(seconds);
        self.has_clock_gone_back |= seconds < 0;
    }

    fn add_turn(&mut self, session: usize, tokens: u64) {
        self.pass(Duration::from_millis(7));
        let turn = Turn { serial: self.next_serial(), tokens, at: self.now.wall };
        self.sessions[session].turns.push(turn);
    }

    /// `session` as it was at each of its turns that is no longer new.
    fn earlier_states(&self, session: &Session) -> Vec<Session> {
        let is_met =
            |&length: &usize| self.listeners.iter().all(|listener| listener.has_met(&session.turns[length - 1]));
        (1..=session.turns.len()).filter(is_met).map(|length| cut(session, length)).collect()
    }

    fn take(&mut self, step: Step, index: usize) {
        let session = self.sessions[index].clone();
        let earlier = self.earlier_states(&session);
        match step {
            Step::Turns(sizes) => sizes.into_iter().for_each(|tokens| self.add_turn(index, tokens)),
            Step::Restart => self.outbox = Outbox::open(&self.settings.folders),
            Step::Snooze(is_on) => {
                let folders = &self.settings.folders;
                if is_on { nudge::snooze(folders, Timestamp::MAX) } else { nudge::end_snooze(folders).map(drop) }
                    .unwrap();
                self.is_snoozed = is_on;
            }
            Step::Configure { budget, has_desktop } => {
                self.settings = configure(self.settings.folders.clone(), budget, has_desktop);
            }
            Step::Outage { tokens, clock_step } => {
                self.is_command_failing = true;
                self.add_turn(index, tokens);
                self.look_at(&self.sessions[index].clone());
                self.pass(Duration::from_secs(60));
                match clock_step {
                    Some(seconds) => self.step_clock(seconds),
                    None => self.outbox = Outbox::open(&self.settings.folders),
                }
                self.is_command_failing = false;
            }
            Step::Rename if session.agent == Agent::Gptme => self.sessions[index].name = self.next_serial(),
            Step::Rename => self.sessions[index].folder = self.next_serial(),
            Step::Fork(at) if !earlier.is_empty() && self.sessions.len() < 3 => {
                let fork = Session { name: self.next_serial(), ..earlier[at % earlier.len()].clone() };
                self.sessions.push(fork);
            }
            Step::Undo(at) if !earlier.is_empty() => self.sessions[index] = earlier[at % earlier.len()].clone(),
            Step::Remove if self.sessions.len() > 1 => drop(self.sessions.remove(index)),
            Step::Rewrite => {
                let every_state = (1..session.turns.len()).map(|length| cut(&session, length)).collect();
                // Only their times place the turns that were never a log's last.
                for state in if self.has_clock_gone_back { earlier } else { every_state } {
                    assert_eq!(self.ask_daemon(&state.summary(&self.settings, self.now.wall)), []);
                }
            }
            Step::SetClock(seconds) => self.step_clock(seconds),
            Step::Fork(_) | Step::Undo(_) | Step::Remove => {}
        }
        self.pass(Duration::from_millis(1100));
        // The session that has changed is read first.
        let first = index.min(self.sessions.len() - 1);
        self.sessions.rotate_left(first);
        self.sessions.clone().iter().for_each(|session| self.look_at(session));
    }

    fn look_at(&mut self, session: &Session) {
        let summary = session.summary(&self.settings, self.now.wall);
        let mut heard = self.ask_daemon(&summary);
        heard.extend(self.ask_hook(&summary));
        assert_eq!(heard, self.owed(session), "{session:?}");
    }

    fn ask_daemon(&mut self, summary: &Summary) -> Vec<Heard> {
        let parcels = self.outbox.consider(summary, &self.settings, self.now, || true);
        assert_eq!(self.outbox.consider(summary, &self.settings, self.now, || true), [], "they are under way");
        let mut heard = Vec::new();
        for parcel in parcels {
            let mut receipt = Receipt::Failed("an outage".into());
            if parcel.channel != Channel::Command || !self.is_command_failing {
                heard.push((parcel.channel, parcel.nudge.session.clone(), parcel.nudge.verdict));
                receipt = Receipt::Arrived(None);
            }
            self.outbox.finish(parcel, receipt, self.now);
        }
        self.outbox.save().unwrap();
        heard
    }

    fn ask_hook(&self, summary: &Summary) -> Option<Heard> {
        let (turn, nudge) = (LastTurn::of(summary)?, nudge::compose(summary, &self.settings).map(|(nudge, _)| nudge));
        let is_shown = nudge::hook::claim(&turn, nudge.as_ref(), &self.settings, self.now.wall);
        nudge.filter(|_| is_shown).map(|nudge| (Channel::Hook, nudge.session, nudge.verdict))
    }

    fn owed(&mut self, session: &Session) -> Vec<Heard> {
        let budget = self.settings.rules.budget;
        let mut owed = Vec::new();
        for (channel, listener) in CHANNELS.into_iter().zip(&mut self.listeners) {
            let is_open = !self.is_snoozed && (channel != Channel::Desktop || self.settings.nudge.desktop);
            let fails = is_open && channel == Channel::Command && self.is_command_failing;
            if !(fails && listener.is_owed(&session.turns, budget)) {
                let heard = listener.hear(&session.turns, budget, is_open);
                owed.extend(heard.map(|verdict| (channel, session.id(), verdict)));
            }
        }
        owed
    }
}

fn cut(session: &Session, turns: usize) -> Session {
    Session { turns: session.turns[..turns].to_vec(), ..session.clone() }
}

fn configure(folders: Folders, budget: u64, has_desktop: bool) -> Settings {
    // With carrying over on, the advice would read the agents' own settings.
    let config =
        format!("budget = {budget}\ncarry.enabled = false\n[nudge]\ndesktop = {has_desktop}\ncommand = 'true'");
    fs::write(folders.config_file(), config).unwrap();
    Settings::load(folders).unwrap()
}

#[test]
fn a_failed_send_is_not_taken_for_history_once_the_clock_has_caught_up() {
    let mut world = World::new(Agent::Gptme);
    let turns = [Step::Turns(vec![20_000]), Step::Turns(vec![20_000; 2])];
    let outage = Step::Outage { tokens: 85_000, clock_step: None };
    for step in turns.into_iter().chain([Step::SetClock(-20), Step::Undo(0), outage]) {
        world.take(step, 0);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 400,
        ..ProptestConfig::default()
    })]

    #[test]
    fn each_nudge_that_is_owed_comes_exactly_once(
        agent in select(Agent::ALL),
        steps in prop::collection::vec((step(), 0..6_usize), 1..50),
    ) {
        let mut world = World::new(agent);
        for (step, session) in steps {
            world.take(step, session % world.sessions.len());
        }
    }
}
