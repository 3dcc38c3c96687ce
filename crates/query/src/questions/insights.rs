//! The habits that cost the most, each with its culprits, evidence and a fix.

use std::collections::BTreeMap;

use analysis::culprits::{Culprit, worst_of_each_kind};
use analysis::habits::{Cost, Habit};
use anyhow::Result;
use logs::Summary;
use serde::{Deserialize, Serialize};
use transcript::{Address, Agent};
use ts_rs::TS;

use crate::{Filter, Needs, QueryContext, Question, scope};

const EVIDENCE_SHOWN: usize = 3;
/// Of each kind.
const CULPRITS_SHOWN: usize = 3;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Insights {
    /// The costliest first: by dollars, and by tokens where there is no price.
    pub insights: Vec<Insight>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Insight {
    pub id: Habit,
    pub title: String,
    /// Sent because of the habit. The same tokens can count for two habits.
    pub tokens: u64,
    pub cost_usd: f64,
    pub sessions: usize,
    pub occurrences: u32,
    pub culprits: Vec<Culprit>,
    pub evidence: Vec<HabitEvidence>,
    pub fix: String,
}

/// A session in which the habit cost much, and its largest occurrence there.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct HabitEvidence {
    #[ts(type = "string")]
    pub agent: Agent,
    pub session: String,
    pub project: Option<String>,
    pub turn: u32,
    pub address: Address,
    pub detail: String,
    pub tokens: u64,
}

fn title_and_fix(habit: Habit) -> (&'static str, &'static str) {
    match habit {
        Habit::RepeatedReads => (
            "Files read again without a change",
            "Say in your instruction file that a file in the context need not be read again, and keep large files in parts.",
        ),
        Habit::HugeOutput => (
            "Commands with huge output",
            "Give these commands a quiet flag or a filter, or have the agent start them with `agentgem run --`.",
        ),
        Habit::StartupOverhead => (
            "A heavy start, sent again at every turn",
            "Turn off the MCP servers and skills that a project does not use, and shorten its instruction files.",
        ),
        Habit::LapsedCache => (
            "Caches that lapsed while idle",
            "Compact before a break, or come back to a fresh session with `agentgem handoff`.",
        ),
        Habit::UncutSessions => (
            "Sessions that went on after they should have been cut",
            "At the first nudge, compact or start afresh with `agentgem handoff`.",
        ),
    }
}

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct InsightsQuery(pub Filter);

impl Question for InsightsQuery {
    type Answer = Insights;
    const ROUTE: &'static str = "/v1/insights";

    fn needs(&self) -> Needs {
        Needs::Index
    }

    fn answer(&self, context: &QueryContext<'_>) -> Result<Insights> {
        let sessions = scope::digests(context, &self.0)?;
        let mut by_habit: BTreeMap<Habit, Vec<(&Summary, &Cost)>> = BTreeMap::new();
        for (summary, digest) in &sessions {
            for (&habit, cost) in digest.habits.iter().filter(|(_, cost)| cost.tokens > 0) {
                by_habit.entry(habit).or_default().push((summary, cost));
            }
        }
        let mut insights: Vec<Insight> =
            by_habit.into_iter().map(|(habit, costs)| Insight::new(habit, costs)).collect();
        insights.sort_by(|a, b| b.cost_usd.total_cmp(&a.cost_usd).then(b.tokens.cmp(&a.tokens)));
        Ok(Insights { insights: self.0.cut(insights) })
    }
}

impl Insight {
    fn new(id: Habit, mut costs: Vec<(&Summary, &Cost)>) -> Self {
        costs.sort_by_key(|(_, cost)| std::cmp::Reverse(cost.tokens));
        let evidence = costs.iter().take(EVIDENCE_SHOWN).map(|(summary, cost)| HabitEvidence {
            agent: summary.log.agent,
            session: summary.id.clone(),
            project: summary.project.clone(),
            turn: cost.example.address.turn,
            address: cost.example.address,
            detail: cost.example.what.clone(),
            tokens: cost.tokens,
        });
        let (title, fix) = title_and_fix(id);
        Self {
            id,
            title: title.to_owned(),
            tokens: costs.iter().map(|(_, cost)| cost.tokens).sum(),
            cost_usd: (costs.iter().map(|(_, cost)| cost.usd).sum::<f64>() * 1e4).round() / 1e4,
            sessions: costs.len(),
            occurrences: costs.iter().map(|(_, cost)| cost.occurrences).sum(),
            culprits: added_up(costs.iter().flat_map(|(_, cost)| &cost.culprits)),
            evidence: evidence.collect(),
            fix: fix.to_owned(),
        }
    }
}

fn added_up<'a>(culprits: impl Iterator<Item = &'a Culprit>) -> Vec<Culprit> {
    let mut sums = BTreeMap::new();
    for Culprit { kind, name, tokens } in culprits {
        *sums.entry((*kind, name)).or_default() += tokens;
    }
    let all = sums.into_iter().map(|((kind, name), tokens)| Culprit { kind, name: name.clone(), tokens });
    worst_of_each_kind(all.collect(), CULPRITS_SHOWN)
}
