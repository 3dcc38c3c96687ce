//! The habits that cost tokens in one session.
//!
//! Text costs its size at every later turn of its epoch, so that is how it is counted.

use std::collections::BTreeMap;

use hygiene::{LARGEST_STARTUP, ReadCounts, Rules, Scorer};
use serde::{Deserialize, Serialize};
use transcript::prices::Rates;
use transcript::{Action, Address, BYTES_PER_TOKEN, Call, Event, Facts, Kind, OpenCalls, Reply, ToolResult, Usage};
use ts_rs::TS;

use crate::culprits::{Culprit, Culprits, Suspect};

/// The size of a session that begins with only its agent's own prompt and tools.
const LEAN_START: u64 = 20_000;
/// Of a command's output, this much counts as needed.
const USEFUL_OUTPUT: u64 = 2_000;
const MAX_OPEN_CALLS: usize = 33;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Habit {
    RepeatedReads,
    HugeOutput,
    StartupOverhead,
    LapsedCache,
    UncutSessions,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cost {
    pub tokens: u64,
    /// Of the tokens whose model has a price.
    pub usd: f64,
    pub occurrences: u32,
    /// The largest occurrence.
    pub example: Example,
    pub culprits: Vec<Culprit>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Example {
    pub address: Address,
    pub tokens: u64,
    pub what: String,
}

#[derive(Default, Serialize, Deserialize)]
pub struct HabitCounter {
    costs: BTreeMap<Habit, Cost>,
    culprits: BTreeMap<Habit, Culprits>,
    /// What each habit has put into the current epoch.
    carried: BTreeMap<Habit, u64>,
    reads: ReadCounts,
    /// The calls whose results will count for a habit.
    calls: OpenCalls<(Habit, String, Suspect), MAX_OPEN_CALLS>,
    start_tokens: u64,
    last_tokens: u64,
    is_inherited: bool,
    /// The share of each habit in the latest turn, until its request says at what prices.
    unpriced: Vec<(Habit, Usage)>,
}

impl HabitCounter {
    /// `scorer` has not been fed `event` yet.
    pub fn observe(&mut self, event: &Event<'_>, facts: &Facts, scorer: &Scorer, rules: &Rules) {
        match &event.kind {
            _ if event.aside => {}
            Kind::Reply(reply) => self.turn(reply, event, facts, scorer, rules),
            Kind::Measured { tokens } => self.last_tokens = *tokens,
            Kind::Spend(spend) if !self.unpriced.is_empty() => {
                let at = event.at.unwrap_or_default();
                self.price_turn(rules.prices.rates(&spend.model, spend.terms.into(), at, self.last_tokens));
            }
            Kind::ToolCall(call) => self.call(call, facts),
            Kind::ToolResult(result) => self.result(result, event.address),
            Kind::Injection(injection) if event.turn == 0 => {
                injection.loaded.iter().for_each(|loaded| self.culprits_of(Habit::StartupOverhead).load(loaded));
            }
            _ => {}
        }
    }

    pub fn costs(&self) -> BTreeMap<Habit, Cost> {
        let culprits = |habit| self.culprits.get(habit).map(Culprits::worst).unwrap_or_default();
        self.costs.iter().map(|(habit, cost)| (*habit, Cost { culprits: culprits(habit), ..cost.clone() })).collect()
    }

    fn culprits_of(&mut self, habit: Habit) -> &mut Culprits {
        self.culprits.entry(habit).or_default()
    }

    fn note(&mut self, habit: Habit, example: Example) {
        let cost = self.costs.entry(habit).or_default();
        cost.occurrences += 1;
        if example.tokens > cost.example.tokens {
            cost.example = example;
        }
    }

    fn carry(&mut self, habit: Habit, example: Example) {
        if example.tokens > 0 && !self.is_inherited {
            *self.carried.entry(habit).or_default() += example.tokens;
            self.note(habit, example);
        }
    }

    fn charge(&mut self, habit: Habit, usage: Usage) {
        self.costs.entry(habit).or_default().tokens += usage.prompt();
        self.unpriced.push((habit, usage));
    }

    fn price_turn(&mut self, rates: Option<Rates>) {
        let rates = rates.unwrap_or_default();
        for (habit, usage) in self.unpriced.drain(..) {
            // What was written again would have been read anyway.
            let anyway = Usage { cache_read: usage.cache_write, ..Usage::default() };
            self.costs.entry(habit).or_default().usd += rates.cost(&usage) - rates.cost(&anyway);
        }
    }

    fn turn(&mut self, reply: &Reply, event: &Event<'_>, facts: &Facts, scorer: &Scorer, rules: &Rules) {
        let (has_nudged, begins_epoch) = (scorer.has_nudged(rules), scorer.would_begin_epoch(reply, rules));
        let (address, previous) = (Address::of_turn(event.turn), self.last_tokens);
        self.last_tokens = reply.tokens;
        self.is_inherited = reply.inherited;
        if begins_epoch {
            self.carried.retain(|&habit, _| habit == Habit::StartupOverhead);
            for habit in [Habit::RepeatedReads, Habit::HugeOutput] {
                self.culprits_of(habit).begin_epoch();
            }
            self.reads = ReadCounts::default();
        }
        if event.turn == 1 {
            self.start_tokens = reply.tokens.min(LARGEST_STARTUP);
            let tokens = if reply.tokens > LARGEST_STARTUP { 0 } else { reply.tokens.saturating_sub(LEAN_START) };
            let what = format!("began at {} tokens", hygiene::short(reply.tokens));
            self.carry(Habit::StartupOverhead, Example { address, tokens, what });
        }
        if has_nudged && !begins_epoch && !self.carried.contains_key(&Habit::UncutSessions) {
            let what = format!("went on at {} tokens", hygiene::short(previous));
            self.carry(
                Habit::UncutSessions,
                Example { address, tokens: previous.saturating_sub(self.start_tokens), what },
            );
        }
        if reply.inherited {
            return;
        }
        for (habit, tokens) in self.carried.clone() {
            self.charge(habit, Usage { cache_read: tokens, ..Usage::default() });
            self.culprits_of(habit).charge();
        }
        // A real rebuild: what was read from the cache has fallen, and the context has not.
        let rewritten = previous.min(reply.tokens).saturating_sub(reply.cache_read);
        if !begins_epoch && scorer.cache().has_lapsed(event.at) && rewritten * 2 > previous {
            self.charge(Habit::LapsedCache, scorer.cache().cold_request(rewritten));
            let what = format!("wrote {} tokens again after a pause", hygiene::short(rewritten));
            self.note(Habit::LapsedCache, Example { address, tokens: rewritten, what });
        }
        // A reply without usage has no request to wait for.
        if reply.estimated {
            let (model, at) = (facts.model.as_deref().unwrap_or_default(), event.at.unwrap_or_default());
            self.price_turn(rules.prices.rates(model, scorer.cache().service(), at, reply.tokens));
        }
    }

    fn call(&mut self, call: &Call<'_>, facts: &Facts) {
        let touches = call.touches(facts.current_folder.as_deref());
        let mut is_repeat = !touches.is_empty();
        for touch in &touches {
            let reads = self.reads.add(touch);
            is_repeat &= reads > 1;
        }
        self.culprits_of(Habit::StartupOverhead).note_use(call, &touches);
        let start_folder = facts.start_folder.as_deref();
        let (habit, suspect) = match (&call.action, touches.first()) {
            (_, Some(file)) if is_repeat => (Habit::RepeatedReads, Suspect::reading(file, start_folder)),
            (Action::Shell { .. } | Action::Code { .. } | Action::Mcp { .. }, None) => {
                (Habit::HugeOutput, Suspect::printing(call))
            }
            _ => return,
        };
        self.calls.open(&call.call_id, (habit, call.label(start_folder), suspect));
    }

    fn result(&mut self, result: &ToolResult<'_>, address: Address) {
        let Some((habit, what, suspect)) = self.calls.close(&result.call_id) else { return };
        let needed = if habit == Habit::HugeOutput { USEFUL_OUTPUT } else { 0 };
        let tokens = (result.text.size() as u64 / BYTES_PER_TOKEN).saturating_sub(needed);
        if tokens > 0 && !self.is_inherited {
            self.culprits_of(habit).blame(suspect, tokens);
        }
        self.carry(habit, Example { address, tokens, what });
    }
}
