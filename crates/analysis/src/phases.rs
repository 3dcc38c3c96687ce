//! A map of a session: its runs of exploring, editing, verifying and delegating.

use std::collections::{HashMap, HashSet};
use std::fmt;

use serde::{Deserialize, Serialize};
use transcript::{Action, Address, Call, Event, Facts, Kind, Reply, one_line};
use ts_rs::TS;

use crate::checks;

/// A turn that does several things counts as the last of them in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Activity {
    Exploring,
    Verifying,
    Editing,
    Delegating,
}

impl fmt::Display for Activity {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Phase {
    pub activity: Activity,
    pub from: u32,
    pub to: u32,
    /// The context's size at its last turn.
    pub tokens: u64,
    /// The last of the prompts that it begins with, if there are any.
    pub prompt: Option<String>,
    /// Most used first.
    pub tools: Vec<ToolUse>,
    pub skills: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ToolUse {
    pub name: String,
    pub calls: u32,
}

/// A prompt or a compaction. No phase reaches across one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Landmark {
    /// The first turn after it, which may be still to come.
    pub next_turn: u32,
    pub address: Address,
    /// `None` for a compaction.
    pub prompt: Option<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Turn {
    tokens: Option<u64>,
    activity: Option<Activity>,
    tools: Vec<String>,
    skills: Vec<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Mapper {
    turns: Vec<Turn>,
    landmarks: Vec<Landmark>,
}

fn activity(call: &Call<'_>, facts: &Facts) -> Option<Activity> {
    match call.action {
        Action::Delegate { .. } => Some(Activity::Delegating),
        Action::Plan(_) | Action::PlanItem { .. } | Action::Poll | Action::Skill(_) => None,
        _ if call.touches(facts.current_folder.as_deref()).iter().any(|touch| touch.read.is_none()) => {
            Some(Activity::Editing)
        }
        _ if checks::step(call).is_some() => Some(Activity::Verifying),
        _ => Some(Activity::Exploring),
    }
}

impl Mapper {
    fn turn(&mut self, number: u32) -> &mut Turn {
        let index = number.max(1) as usize - 1;
        self.turns.resize_with(self.turns.len().max(index + 1), Turn::default);
        &mut self.turns[index]
    }

    pub fn observe(&mut self, event: &Event<'_>, facts: &Facts) {
        match &event.kind {
            _ if event.aside => {}
            Kind::Prompt { text, .. } => self.mark(event, Some(one_line(&text.head(600), 200))),
            Kind::Compaction { .. } => self.mark(event, None),
            Kind::Reply(Reply { tokens, .. }) | Kind::Measured { tokens } => {
                self.turn(event.turn).tokens = Some(*tokens)
            }
            Kind::ToolCall(call) | Kind::NestedCall(call) => {
                let turn = self.turn(event.turn);
                turn.activity = turn.activity.max(activity(call, facts));
                match &call.action {
                    Action::Skill(skill) => turn.skills.push(one_line(skill, 60)),
                    _ => turn.tools.push(one_line(&call.tool, 60)),
                }
            }
            _ => {}
        }
    }

    fn mark(&mut self, event: &Event<'_>, prompt: Option<String>) {
        self.landmarks.push(Landmark { next_turn: event.turn + 1, address: event.address, prompt });
    }

    /// In the log's order.
    pub fn landmarks(&self) -> &[Landmark] {
        &self.landmarks
    }

    pub fn finish(self) -> Vec<Phase> {
        let after_landmarks: HashSet<u32> = self.landmarks.iter().map(|landmark| landmark.next_turn).collect();
        let mut last_prompts: HashMap<u32, String> =
            self.landmarks.into_iter().filter_map(|landmark| Some((landmark.next_turn, landmark.prompt?))).collect();
        let mut phases: Vec<Phase> = Vec::new();
        // Where each tool is in the last phase's list.
        let mut places = HashMap::new();
        for (turn, number) in self.turns.into_iter().zip(1..) {
            let Some(tokens) = turn.tokens else { continue };
            let goes_on = !after_landmarks.contains(&number)
                && phases.last().is_some_and(|last| turn.activity.is_none_or(|own| own == last.activity));
            if !goes_on {
                places = HashMap::new();
                let activity = turn.activity.unwrap_or(Activity::Exploring);
                phases.push(Phase {
                    activity,
                    from: number,
                    to: number,
                    tokens,
                    prompt: last_prompts.remove(&number),
                    tools: Vec::new(),
                    skills: Vec::new(),
                });
            }
            let Some(phase) = phases.last_mut() else { continue };
            phase.to = number;
            phase.tokens = tokens;
            phase.skills.extend(turn.skills);
            for name in turn.tools {
                let place = *places.entry(name).or_insert_with_key(|name| {
                    phase.tools.push(ToolUse { name: name.clone(), calls: 0 });
                    phase.tools.len() - 1
                });
                phase.tools[place].calls += 1;
            }
        }
        for phase in &mut phases {
            phase.tools.sort_by_key(|tool| std::cmp::Reverse(tool.calls));
        }
        phases
    }
}
