//! A reader with everything that observes its events, in memory.

use std::hint::black_box;
use std::path::Path;
use std::sync::LazyLock;

use analysis::entries::Transcriber;
use analysis::habits::HabitCounter;
use analysis::phases::Mapper;
use analysis::process::Auditor;
use analysis::savings::SaveFinder;
use analysis::warnings::WarningCounts;
use guard::aging::{Mode, Replay};
use hygiene::{Rules, Scorer, Standing};
use serde::{Deserialize, Serialize};
use transcript::{Agent, Depth, Event, Kind, NoHost, Reader};

static RULES: LazyLock<Rules> = LazyLock::new(Rules::default);

pub(crate) fn replay(choice: usize) -> Replay {
    Replay::new([Mode::Hook, Mode::Run, Mode::Extension, Mode::NoGate][choice % 4], RULES.prices.clone())
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Folds {
    reader: Reader,
    scorer: Scorer,
    observers: Observers,
    #[serde(skip)]
    transcriber: Transcriber,
}

#[derive(Default, Serialize, Deserialize)]
struct Observers {
    timeline: hygiene::Recorder,
    process: Auditor,
    phases: Mapper,
    habits: HabitCounter,
    saves: SaveFinder,
    warnings: WarningCounts,
    brief: brief::Recorder,
}

impl Observers {
    fn observe(&mut self, event: &Event<'_>, reader: &Reader, scorer: &Scorer) {
        let facts = reader.facts();
        self.timeline.observe(event, scorer, &RULES);
        self.process.observe(event, facts);
        self.phases.observe(event, facts);
        self.habits.observe(event, facts, scorer, &RULES);
        self.saves.observe(event, reader.agent().profile().edits_save);
        self.warnings.observe(event);
        self.brief.observe(event, facts);
    }
}

impl Folds {
    pub(crate) fn new(agent: Agent) -> Self {
        Self {
            reader: crate::reader(agent),
            scorer: Scorer::default(),
            observers: Observers::default(),
            transcriber: Transcriber::default(),
        }
    }

    /// With a `replay`, each event is also printed, as by the commands that read a log from its start.
    pub(crate) fn read(&mut self, line: &[u8], depth: Depth, mut replay: Option<&mut Replay>) {
        let Self { reader, scorer, observers, transcriber } = self;
        reader.read_line(line, &NoHost, Path::new("log.jsonl"), depth, &mut |event, reader| {
            if depth == Depth::Everything {
                observers.observe(event, reader, scorer);
            }
            if let Some(replay) = &mut replay {
                replay.observe(event, reader, scorer, &RULES);
                black_box(transcriber.entry(event, reader.facts().start_folder.as_deref()));
                let printed = serde_json::to_string(event).expect("every event can be printed");
                serde_json::from_str::<serde_json::Value>(&printed).expect("what is printed is JSON");
            }
            scorer.feed(event, reader, &RULES);
            if let Kind::Reply(reply) = &event.kind {
                assert_eq!(scorer.window().tokens(), reply.tokens);
            }
        });
    }

    pub(crate) fn stored_and_loaded(&self) -> Self {
        let mut loaded: Self = postcard::from_bytes(&postcard::to_stdvec(self).unwrap()).unwrap();
        loaded.reader.seen = self.reader.seen.as_slice().to_vec().into();
        loaded.scorer.restore_series(self.scorer.series().to_vec());
        loaded
    }

    pub(crate) fn standing(&self) -> Standing {
        let standing = self.scorer.standing(&self.reader, &RULES);
        assert!(standing.context.limit > 0 && standing.drift_score <= 100);
        standing
    }

    /// What `report`, `show --map` and `handoff` would give.
    pub(crate) fn answers(self) -> String {
        let (standing, Self { reader, scorer, observers, .. }) = (self.standing(), self);
        let (timeline, phases) = (observers.timeline.finish(&scorer, &RULES), observers.phases.finish());
        assert!(timeline.curve.iter().map(|point| point.turn).eq(1..=reader.facts().turns));
        assert!(phases.windows(2).all(|pair| pair[0].from <= pair[0].to && pair[0].to < pair[1].from));
        let brief = crate::checked_brief(&observers.brief, &reader, brief::MIN_BYTES * (1 + phases.len() % 9));
        format!("{standing:?} {timeline:?} {phases:?} {:?} {brief}", observers.process.process())
    }
}
