//! Tokens, cost and invocations. Every view groups the same sums, so all have the same total.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use catalog::Tracker;
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};
use store::index::{self, FactKind, IndexedLog, Sum};
use transcript::Agent;
use ts_rs::TS;

use crate::filter::NONE;
use crate::period::monday_of;
use crate::scope::Scope;
use crate::{Filter, Needs, QueryContext, Question};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum By {
    #[default]
    Day,
    Week,
    Month,
    Agent,
    Project,
    Model,
    Session,
    Tool,
    Skill,
    Mcp,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Usage {
    pub by: By,
    /// Agents delete old logs, so this is where the figures begin.
    #[ts(type = "string | null")]
    pub from: Option<Date>,
    pub totals: Tally,
    pub unpriced_models: Vec<String>,
    /// How many rows there are, whatever the limit.
    pub total: usize,
    pub rows: Vec<UsageRow>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct UsageRow {
    /// The day, week's Monday, month, agent, project, model, session, tool, skill or server.
    pub key: String,
    /// This and the next four are set in the view by session.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(type = "string | null")]
    pub agent: Option<Agent>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(type = "string | null")]
    pub started: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(type = "string | null")]
    pub last_active: Option<Timestamp>,
    #[serde(flatten)]
    pub tally: Tally,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct Tally {
    pub input: u64,
    pub output: u64,
    pub cache_write: u64,
    pub cache_read: u64,
    /// Of the tokens that have a price; `None` if none has.
    pub cost_usd: Option<f64>,
    /// Whether a log counts less output than its model wrote.
    pub cost_is_lower_bound: bool,
    pub unpriced_tokens: u64,
    pub requests: u64,
    pub invocations: u64,
    /// Whole billionths of a dollar add up to the same in any order.
    #[serde(skip)]
    nanodollars: u64,
}

impl Tally {
    pub fn tokens(&self) -> u64 {
        self.input + self.output + self.cache_write + self.cache_read
    }

    fn add(&mut self, sum: &Sum<'_>) {
        if sum.kind == FactKind::Call {
            self.invocations += sum.count;
            return;
        }
        self.requests += sum.count;
        self.input += sum.usage.input;
        self.output += sum.usage.output;
        self.cache_write += sum.usage.cache_write;
        self.cache_read += sum.usage.cache_read;
        self.cost_is_lower_bound |= sum.is_undercounted;
        match sum.cost {
            Some(cost) => {
                self.nanodollars = self.nanodollars.saturating_add((cost * 1e9).round() as u64);
                self.cost_usd = Some(self.nanodollars as f64 / 1e9);
            }
            None => self.unpriced_tokens += sum.usage.prompt() + sum.usage.output,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct UsageQuery {
    #[serde(default)]
    pub by: By,
    #[serde(flatten)]
    pub filter: Filter,
}

impl Question for UsageQuery {
    type Answer = Usage;
    const ROUTE: &'static str = "/v1/usage";
    const USES_LIMITS: bool = false;

    fn needs(&self) -> Needs {
        Needs::Index
    }

    fn answer(&self, context: &QueryContext<'_>) -> Result<Usage> {
        let mut usage = context.indexer()?.read(|index| {
            Usage::gather(&Scope::new(index, &self.filter, context.settings, false)?, self.by, &self.filter)
        })?;
        if self.by == By::Session {
            usage.describe_sessions(context.tracker()?);
        }
        Ok(usage)
    }
}

impl Usage {
    fn gather(scope: &Scope<'_>, by: By, filter: &Filter) -> index::Result<Self> {
        let zone = TimeZone::system();
        let (mut rows, mut totals, mut unpriced, mut earliest) =
            (BTreeMap::new(), Tally::default(), BTreeSet::new(), None);
        scope.each_sum(|log, sum| {
            let Some(key) = key(by, log, &sum, &zone) else { return };
            let session = (by == By::Session).then_some(log);
            let project = session.and_then(|log| log.project.as_ref());
            let (known_project, tally) =
                rows.entry((key, session.map(|log| log.agent))).or_insert((None, Tally::default()));
            // Two logs of one session can name two projects. Which is shown must not depend on the order of indexing.
            if project > known_project.as_ref() {
                *known_project = project.cloned();
            }
            tally.add(&sum);
            totals.add(&sum);
            if sum.kind == FactKind::Request {
                earliest = Some(earliest.map_or(sum.at, |earliest| sum.at.min(earliest)));
                unpriced.extend(sum.name.filter(|_| sum.cost.is_none()).map(str::to_owned));
            }
        })?;
        let mut rows: Vec<UsageRow> = rows
            .into_iter()
            .map(|((key, agent), (project, tally))| UsageRow { key, agent, project, tally, ..UsageRow::default() })
            .collect();
        match by {
            By::Day | By::Week | By::Month => rows.reverse(),
            By::Tool | By::Skill | By::Mcp => rows.sort_by_key(|row| std::cmp::Reverse(row.tally.invocations)),
            _ => rows.sort_by_key(|row| std::cmp::Reverse((row.tally.nanodollars, row.tally.tokens()))),
        }
        if rows.is_empty() {
            totals.cost_usd = Some(0.0);
        }
        // A program that adds up the rows expects the totals.
        let (total, filter) = (rows.len(), Filter { limit: filter.limit.or(Some(0)), ..filter.clone() });
        let from = earliest.map(|earliest| zone.to_datetime(earliest).date());
        Ok(Self { by, from, totals, unpriced_models: unpriced.into_iter().collect(), total, rows: filter.cut(rows) })
    }

    /// A row stays as it is if only its subagents' logs are left.
    fn describe_sessions(&mut self, tracker: &Tracker) {
        let sessions = tracker.sessions(|_| true);
        // Of two logs of one session, the newer is put in last.
        let by_id: HashMap<_, _> =
            sessions.iter().rev().map(|session| ((Some(session.log.agent), session.id.clone()), session)).collect();
        for row in &mut self.rows {
            if let Some(session) = by_id.get(&(row.agent, row.key.clone())) {
                row.title.clone_from(&session.title);
                row.started = Some(session.started);
                row.last_active = Some(session.last_active);
            }
        }
    }
}

/// `None` for a sum that this view has no place for.
fn key(by: By, log: &IndexedLog, sum: &Sum<'_>, zone: &TimeZone) -> Option<String> {
    let is_request = sum.kind == FactKind::Request;
    let day = || zone.to_datetime(sum.at).date();
    let name = match by {
        _ if !is_request && sum.kind != FactKind::Call => return None,
        By::Day => return Some(day().to_string()),
        By::Week => return Some(monday_of(day()).to_string()),
        By::Month => return Some(day().strftime("%Y-%m").to_string()),
        By::Agent => Some(log.agent.name()),
        By::Project => Some(log.project.as_deref().unwrap_or(NONE)),
        By::Session => Some(log.session.as_str()),
        By::Model => sum.name,
        By::Tool => sum.tool,
        By::Skill => sum.skill,
        By::Mcp => sum.server,
    };
    name.or(is_request.then_some(NONE)).map(str::to_owned)
}
