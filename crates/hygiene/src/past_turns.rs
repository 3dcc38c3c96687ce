//! What is remembered of a session's finished turns: its worst moment and its nudges.

use serde::{Deserialize, Serialize};

use crate::{HeavyStretch, Judgement, NudgeTurn, Verdict, Worst};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PastTurns {
    pub(crate) worst: Worst,
    pub(crate) drift_score: u32,
    pub(crate) nudge: Option<Box<HeavyStretch>>,
}

impl Default for PastTurns {
    fn default() -> Self {
        Self { worst: Worst::new(0, Judgement::default()), drift_score: 100, nudge: None }
    }
}

impl PastTurns {
    pub(crate) fn is_nudge(&self, verdict: Verdict) -> bool {
        verdict > self.nudge.as_ref().map_or(Verdict::Bounded, |stretch| stretch.last_nudge.verdict)
    }

    pub(crate) fn note_verdict(&mut self, turn: NudgeTurn, key: u64) {
        match &mut self.nudge {
            Some(stretch) => stretch.extend(turn, key),
            None if turn.verdict > Verdict::Bounded => self.nudge = Some(Box::new(HeavyStretch::begin(turn, key))),
            None => {}
        }
    }

    pub(crate) fn is_worst(&self, score: u32) -> bool {
        self.worst.turn == 0 || score < self.worst.score
    }
}
