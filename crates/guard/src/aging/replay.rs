//! Plays a log through the guard, and adds up what that would have saved, lost and cost.

use std::collections::HashMap;
use std::ops::AddAssign;

use hygiene::{Rules, Scorer};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use transcript::prices::PriceList;
use transcript::{Event, Kind, Reader, Reply, Spend, ToolResult};

use super::bill::RequestChange;
use super::loss::Loss;
use super::{Edit, NextRequest, Planner};
use crate::{Kept, arrival};

/// No context holds this much, so its log must have left out a reset. Each pass goes through all of an epoch.
const MAX_EPOCH_BYTES: u64 = 12 << 20;
/// What even an empty event counts towards that.
const EVENT_BYTES: u64 = 256;

/// Where the guard acts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// On successful shell and MCP results, as they arrive.
    Hook,
    /// On the output of every shell command, as it arrives.
    Run,
    /// On old output, when that is expected to pay.
    Extension,
    /// On old output, whatever it costs.
    NoGate,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ReplayEdit {
    /// The edit is made after this turn.
    pub turn: u32,
    pub call_id: String,
    pub kept_lines: Kept,
    pub saved_tokens: u64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ReplayPoint {
    pub turn: u32,
    pub tokens: u64,
    pub guarded_tokens: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub sent_tokens: u64,
    pub saved_tokens: u64,
    pub needed_words: u64,
    pub lost_words: u64,
    /// As logged, and with the guard, of the requests whose model has known prices. `None` if there are none.
    pub cost_usd: Option<[f64; 2]>,
    pub is_undercounted: bool,
}

impl AddAssign for Totals {
    fn add_assign(&mut self, more: Self) {
        self.sent_tokens += more.sent_tokens;
        self.saved_tokens += more.saved_tokens;
        self.needed_words += more.needed_words;
        self.lost_words += more.lost_words;
        self.is_undercounted |= more.is_undercounted;
        self.cost_usd = self.cost_usd.into_iter().chain(more.cost_usd).reduce(|a, b| [a[0] + b[0], a[1] + b[1]]);
    }
}

pub struct ReplayOutcome {
    pub edits: Vec<ReplayEdit>,
    pub curve: Vec<ReplayPoint>,
    pub totals: Totals,
}

struct Request {
    turn: u32,
    reply: Reply,
    change: RequestChange,
    /// As logged, and with the guard.
    cost_usd: Option<[f64; 2]>,
    is_undercounted: bool,
}

pub struct Replay {
    mode: Mode,
    planner: Planner,
    loss: Loss,
    edits: Vec<ReplayEdit>,
    requests: Vec<Request>,
    /// The tokens that our edits keep out in this epoch, by entry.
    removed: HashMap<u64, u64>,
    /// Whether an edit since the latest request has changed what was cached.
    is_cache_broken: bool,
    epoch_bytes: u64,
    /// The time of the latest event.
    now: Option<Timestamp>,
}

impl Replay {
    pub fn new(mode: Mode, prices: PriceList) -> Self {
        let (planner, (loss, edits, requests, removed)) = (Planner::new(prices), Default::default());
        Self { mode, planner, loss, edits, requests, removed, is_cache_broken: false, epoch_bytes: 0, now: None }
    }

    /// `scorer` has not been fed `event` yet.
    pub fn observe(&mut self, event: &Event<'_>, reader: &Reader, scorer: &Scorer, rules: &Rules) {
        let next = NextRequest::after(event, reader, scorer);
        if event.aside {
            return self.planner.observe(event, next);
        }
        // The extension has a pass before each request, and one when a run ends.
        if event.turn > self.planner.turn() || matches!(event.kind, Kind::Prompt { .. }) {
            self.pass();
        }
        // A log does not always announce a reset.
        let begins_epoch = matches!(&event.kind, Kind::Reply(reply) if scorer.would_begin_epoch(reply, rules));
        self.epoch_bytes += EVENT_BYTES + event.kind.bytes();
        let is_reset =
            self.epoch_bytes > MAX_EPOCH_BYTES || matches!(event.kind, Kind::Compaction { .. } | Kind::Rewind);
        if begins_epoch || is_reset {
            self.epoch_bytes = 0;
            self.planner.begin_epoch();
            self.loss.begin_epoch();
            self.removed.clear();
        }
        self.now = event.at.or(self.now);
        let is_copy = self.requests.last().is_some_and(|last| last.reply.inherited && last.turn == event.turn);
        self.loss.observe(&event.kind, is_copy);
        match &event.kind {
            Kind::Reply(reply) => {
                // Live, the planner would see the smaller request.
                let spared = self.add_request(event.turn, *reply);
                let tokens = reply.tokens - spared;
                return self.planner.observe(&Event { kind: Kind::Reply(Reply { tokens, ..*reply }), ..*event }, next);
            }
            Kind::Spend(spend) => {
                if let Some(request) = self.requests.last_mut() {
                    let cost = |spend| rules.prices.cost(spend, self.now.unwrap_or_default());
                    let guarded = Spend { usage: request.change.apply(spend.usage), ..spend.clone() };
                    request.cost_usd = cost(spend).zip(cost(&guarded)).map(Into::into);
                    request.is_undercounted = spend.terms.is_undercounted;
                }
            }
            Kind::Replaced { target, .. } => {
                self.removed.remove(target);
            }
            _ => {}
        }
        self.planner.observe(event, next);
        if let Kind::ToolResult(result) = &event.kind
            && let Some((edit, short)) = self.on_arrival(result)
        {
            self.make(&edit, &short);
        }
    }

    fn pass(&mut self) {
        let edits = match self.mode {
            Mode::Extension => self.planner.plan(self.now),
            Mode::NoGate => self.planner.due(0),
            Mode::Hook | Mode::Run => return,
        };
        self.is_cache_broken |= !edits.is_empty();
        for edit in &edits {
            let kept: String = edit.kept.lines(&self.planner.output(edit).text).map(|(_, line)| line).collect();
            self.make(edit, &kept);
        }
    }

    /// Also gives the short form, which may show parts of lines.
    fn on_arrival(&self, result: &ToolResult<'_>) -> Option<(Edit, String)> {
        let (number, output) = self.planner.newest()?;
        let is_reached = match (self.mode, output.purpose.source.as_str()) {
            (Mode::Hook, "shell" | "mcp") => !result.failed,
            (Mode::Run, "shell") => true,
            _ => false,
        };
        let may_edit = is_reached && !output.purpose.is_left_alone && output.images == 0;
        if !may_edit {
            return None;
        }
        let excerpt = arrival::keep(&output.purpose.call, &output.text)?;
        let short = excerpt.render(&output.text, "000000000000");
        Some((output.edit_to(number, excerpt.kept(), short.len()), short))
    }

    fn make(&mut self, edit: &Edit, shown: &str) {
        let output = self.planner.output(edit);
        self.loss.shorten(&output.call_id, shown);
        *self.removed.entry(output.handle).or_default() += edit.saved_tokens;
        self.edits.push(ReplayEdit {
            turn: self.planner.turn(),
            call_id: output.call_id.clone(),
            kept_lines: edit.kept.clone(),
            saved_tokens: edit.saved_tokens,
        });
        self.planner.apply(edit);
    }

    /// Returns the tokens that the request is spared.
    fn add_request(&mut self, turn: u32, reply: Reply) -> u64 {
        let preamble = self.planner.gate.preamble();
        let removed = self.removed.values().sum::<u64>().min(reply.tokens.saturating_sub(preamble));
        let still_cached = match self.requests.last() {
            Some(_) if self.is_cache_broken => {
                self.is_cache_broken = false;
                0.0
            }
            Some(last) => 1.0 - last.change.removed as f64 / last.reply.tokens.saturating_sub(preamble).max(1) as f64,
            None => 0.0,
        };
        self.requests.push(Request {
            turn,
            reply,
            change: RequestChange { removed, preamble, still_cached },
            cost_usd: None,
            is_undercounted: false,
        });
        removed
    }

    pub fn finish(self) -> ReplayOutcome {
        let mut totals = Totals { needed_words: self.loss.needed, lost_words: self.loss.lost, ..Totals::default() };
        // A fork's copied history was sent and paid for in another session.
        for &Request { reply, change, cost_usd, is_undercounted, .. } in
            self.requests.iter().filter(|request| !request.reply.inherited)
        {
            totals += Totals {
                sent_tokens: reply.tokens,
                saved_tokens: change.removed,
                cost_usd,
                is_undercounted,
                ..Totals::default()
            };
        }
        let point = |Request { turn, reply, change, .. }| ReplayPoint {
            turn,
            tokens: reply.tokens,
            guarded_tokens: reply.tokens - change.removed,
        };
        ReplayOutcome { edits: self.edits, curve: self.requests.into_iter().map(point).collect(), totals }
    }
}
