//! What the guard would have saved, lost and cost in a past session.

use anyhow::Result;
use guard::aging::{Mode, Replay, ReplayEdit, ReplayOutcome, ReplayPoint, Totals};
use logs::{Fold, Session};
use serde::{Deserialize, Serialize};
use transcript::{Agent, GuardPlace};

use crate::{Needs, QueryContext, Question, Subject};

#[derive(Serialize, Deserialize)]
pub struct ReplayQuery {
    #[serde(flatten)]
    pub subject: Subject,
    /// The agent whose kind of guard is replayed, if not the session's own.
    pub as_agent: Option<Agent>,
    /// Shortens old output as soon as it is due, whatever that costs.
    #[serde(default)]
    pub no_gate: bool,
}

#[derive(Serialize, Deserialize)]
pub struct SessionReplay {
    #[serde(flatten)]
    pub row: ReplayRow,
    pub edits: Vec<ReplayEdit>,
    pub curve: Vec<ReplayPoint>,
    /// What the figures come from, for adding up sessions in the process that replayed them.
    #[serde(skip)]
    totals: Totals,
}

#[derive(Serialize, Deserialize)]
pub struct ReplayRow {
    pub session: Session,
    pub mode: Mode,
    #[serde(flatten)]
    pub figures: ReplayFigures,
}

#[derive(Serialize, Deserialize)]
pub struct ReplayFigures {
    pub sent_tokens: u64,
    pub saved_tokens: u64,
    pub saved_share: f64,
    pub needed_words: u64,
    pub lost_words: u64,
    pub lost_share: f64,
    /// Without the guard. `None` if no price is known.
    pub cost_usd: Option<f64>,
    /// As in `usage`. The guard changes no output, so the net cost holds all the same.
    pub cost_is_lower_bound: bool,
    /// What the guard adds to that, so a saving is negative.
    pub net_cost_usd: Option<f64>,
}

impl From<Totals> for ReplayFigures {
    fn from(Totals { sent_tokens, saved_tokens, needed_words, lost_words, cost_usd, is_undercounted }: Totals) -> Self {
        Self {
            sent_tokens,
            saved_tokens,
            saved_share: saved_tokens as f64 / sent_tokens.max(1) as f64,
            needed_words,
            lost_words,
            lost_share: lost_words as f64 / needed_words.max(1) as f64,
            cost_usd: cost_usd.map(|[plain, _]| plain),
            cost_is_lower_bound: is_undercounted,
            net_cost_usd: cost_usd.map(|[plain, guarded]| guarded - plain),
        }
    }
}

impl Question for ReplayQuery {
    type Answer = SessionReplay;
    const ROUTE: &'static str = "/private/sessions/{agent}/{id}/replay";

    fn needs(&self) -> Needs {
        self.subject.needs_in_process()
    }

    fn answer(&self, context: &QueryContext<'_>) -> Result<SessionReplay> {
        let (log, settings) = (context.log(&self.subject)?, context.settings);
        let mode = match self.as_agent.unwrap_or(log.agent).adapter().guard() {
            _ if self.no_gate => Mode::NoGate,
            GuardPlace::Context => Mode::Extension,
            GuardPlace::Hook => Mode::Hook,
            GuardPlace::Run => Mode::Run,
        };
        let (mut fold, mut replay) =
            (Fold::new(log, &settings.machine()), Replay::new(mode, settings.rules.prices.clone()));
        fold.read_on(settings, &mut |step| {
            replay.observe(step.event, step.reader, step.scorer, &settings.rules);
            true
        })?;
        let ReplayOutcome { edits, curve, totals } = replay.finish();
        let row = ReplayRow { session: fold.session(settings), mode, figures: totals.into() };
        Ok(SessionReplay { row, edits, curve, totals })
    }
}

#[derive(Serialize)]
pub struct AllReplays {
    #[serde(flatten)]
    pub figures: ReplayFigures,
    /// The guard works in another way in each, so a sum over all says little.
    pub agents: Vec<AgentReplays>,
    /// Those that save the most tokens first.
    pub sessions: Vec<ReplayRow>,
}

#[derive(Serialize)]
pub struct AgentReplays {
    pub agent: Agent,
    pub mode: Mode,
    pub session_count: usize,
    #[serde(flatten)]
    pub figures: ReplayFigures,
}

impl FromIterator<SessionReplay> for AllReplays {
    fn from_iter<I: IntoIterator<Item = SessionReplay>>(replays: I) -> Self {
        let mut rows: Vec<_> = replays.into_iter().map(|replay| (replay.row, replay.totals)).collect();
        rows.sort_by_key(|(row, _)| std::cmp::Reverse(row.figures.saved_tokens));
        let of_agent = |&agent: &Agent| {
            let own: Vec<_> = rows.iter().filter(|(row, _)| row.session.agent == agent).collect();
            let (mode, session_count) = (own.first()?.0.mode, own.len());
            Some(AgentReplays { agent, mode, session_count, figures: sum(own) })
        };
        let (figures, agents) = (sum(&rows), Agent::ALL.iter().filter_map(of_agent).collect());
        Self { figures, agents, sessions: rows.into_iter().map(|(row, _)| row).collect() }
    }
}

fn sum<'a>(rows: impl IntoIterator<Item = &'a (ReplayRow, Totals)>) -> ReplayFigures {
    let mut sum = Totals::default();
    for (_, totals) in rows {
        sum += *totals;
    }
    sum.into()
}
