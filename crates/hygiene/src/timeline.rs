//! A session turn by turn.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use transcript::{Action, Address, Event, Kind, Source, one_line};
use ts_rs::TS;

use crate::episodes::{self, Cut, Episode};
use crate::turn::{Growth, TurnSummary};
use crate::{Cause, Point, Rules, Scorer, Verdict};

const LISTED_JUMPS: usize = 10;
/// Far more than a picture has room for.
const MAX_MARKERS: usize = 10_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Timeline {
    pub curve: Vec<Point>,
    /// The first turn of each epoch.
    pub epochs: Vec<u32>,
    pub nudges: Vec<NudgeMark>,
    pub episodes: Vec<Episode>,
    pub cut: Option<Cut>,
    /// Largest first.
    pub jumps: Vec<Jump>,
    pub markers: Vec<Marker>,
    /// The briefs of ours that were carried into the session.
    pub briefs: Vec<Address>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct NudgeMark {
    pub turn: u32,
    pub verdict: Verdict,
}

/// The growth from the turn before `turn` to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Jump {
    pub turn: u32,
    pub tokens: u64,
    pub cause: Cause,
    pub label: String,
    /// Of its largest cause, which was mostly logged under the turn before.
    pub address: Address,
}

/// A turn that called a skill or a subagent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Marker {
    pub turn: u32,
    pub kind: Cause,
    pub label: String,
    pub address: Address,
}

/// Keeps every turn that a scorer passes through.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Recorder {
    turns: Vec<TurnSummary>,
    markers: Vec<Marker>,
    briefs: Vec<Address>,
}

impl Recorder {
    /// Call this just before `scorer` is fed `event`.
    pub fn observe(&mut self, event: &Event<'_>, scorer: &Scorer, rules: &Rules) {
        match &event.kind {
            Kind::Reply(_) => self.turns.extend(scorer.open_turn(rules)),
            Kind::ToolCall(call) if !event.aside && self.markers.len() < MAX_MARKERS => {
                let kind = match call.action {
                    Action::Skill(_) => Cause::Skill,
                    Action::Delegate { .. } => Cause::Subagent,
                    _ => return,
                };
                let label = one_line(&call.subject(None), 60);
                self.markers.push(Marker { turn: event.turn, kind, label, address: event.address });
            }
            Kind::Injection(added)
                if added.source == Source::Brief && !event.aside && self.briefs.len() < MAX_MARKERS =>
            {
                self.briefs.push(event.address);
            }
            _ => {}
        }
    }

    pub fn finish(mut self, scorer: &Scorer, rules: &Rules) -> Timeline {
        self.turns.extend(scorer.open_turn(rules));
        let turns = &self.turns;
        let episodes = episodes::tile(turns);
        let jump = |turn: &TurnSummary| {
            let Growth { tokens, cause, label, address } = turn.growth.clone()?;
            Some(Jump { turn: turn.point.turn, tokens, cause, label, address })
        };
        let mut jumps: Vec<Jump> = turns.iter().filter_map(jump).collect();
        jumps.sort_by_key(|jump| Reverse(jump.tokens));
        jumps.truncate(LISTED_JUMPS);
        let nudges = turns.iter().filter(|turn| turn.is_nudge);
        Timeline {
            epochs: turns.iter().filter(|turn| turn.begins_epoch).map(|turn| turn.point.turn).collect(),
            nudges: nudges.map(|turn| NudgeMark { turn: turn.point.turn, verdict: turn.point.verdict }).collect(),
            cut: episodes::cut(turns, &episodes, &rules.thresholds),
            episodes,
            jumps,
            markers: self.markers,
            briefs: self.briefs,
            curve: self.turns.into_iter().map(|turn| turn.point).collect(),
        }
    }
}
