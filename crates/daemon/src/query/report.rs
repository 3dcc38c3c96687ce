//! One session in full, read again from its log.

use anyhow::Result;
use hygiene::{Recorder, Timeline};
use serde::{Deserialize, Serialize};
use transcript::Depth;

use crate::config::Settings;
use crate::logs::{Fold, Log, Session};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    #[serde(flatten)]
    pub session: Session,
    #[serde(flatten)]
    pub timeline: Timeline,
    pub skipped_lines: u64,
}

impl Report {
    pub fn read(log: Log, settings: &Settings) -> Result<Self> {
        let (rules, mut recorder) = (&settings.rules, Recorder::default());
        let fold = Fold::new(log, &settings.machine()).run(settings, Depth::Verdicts, &mut |step| {
            recorder.observe(step.event, step.scorer, rules);
            true
        })?;
        Ok(Self {
            session: fold.session(rules),
            timeline: recorder.finish(fold.scorer(), rules),
            skipped_lines: fold.reader().skipped_lines(),
        })
    }
}
