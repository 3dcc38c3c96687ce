//! The fold. The daemon and every command run this same code over a log's events.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use transcript::{Address, Event, Kind, Profile, Reader, Reply, Touch};
use ts_rs::TS;

use crate::judge::EpochJudge;
use crate::past_turns::PastTurns;
use crate::pieces::{CallLabels, TurnPieces, replacement_tokens};
use crate::series::{Series, Turns};
use crate::threshold::Threshold;
use crate::turn::{Growth, TurnSummary};
use crate::window::{Transition, TurnStart, shrink_replaced};
use crate::{
    CacheUse, HeavyStretch, Judgement, Limit, NudgeTurn, Point, Rules, TurnId, Verdict, Window, Worst, advice,
    forecast, words,
};

/// A fall of at least both begins an epoch, since a log does not always announce a reset.
pub(crate) const RESET_SHARE: Threshold = Threshold::share("reset_share", 0.4);
pub(crate) const RESET_TOKENS: Threshold = Threshold::tokens("reset_tokens", 20_000);

/// Enough to name the cause in a nudge.
const LIVE_DETAIL: usize = 16;
const FULL_DETAIL: usize = 1024;
const SKETCH_POINTS: usize = 24;

/// A session's state between two events. Apart from `series`, which only grows, its size is bounded.
#[derive(Clone, Serialize, Deserialize)]
pub struct Scorer {
    #[serde(skip)]
    series: Series,
    /// The index in `series` of the epoch's first turn.
    epoch_start: usize,
    /// The newest turn stays open until the next begins, since more of its calls may come.
    open: Option<OpenTurn>,
    first_turn_key: u64,
    judge: EpochJudge,
    past: PastTurns,
    pieces: TurnPieces,
    /// The pieces of a turn whose size is still to come.
    ahead: TurnPieces,
    calls: CallLabels,
    next_transition: Transition,
    window: Window,
    /// The same with far more of its items named, where that was asked for.
    detailed_window: Option<Window>,
    cache: CacheUse,
    compactions: u32,
}

#[derive(Clone, Serialize, Deserialize)]
struct OpenTurn {
    at: Option<Timestamp>,
    id: TurnId,
    limit: Limit,
    estimated: bool,
    inherited: bool,
    follows_prompt: bool,
    growth: Option<Growth>,
}

impl OpenTurn {
    fn note_part(&mut self) {
        self.id.parts = self.id.parts.saturating_add(1);
    }
}

/// The size of a session's context against its limit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Context {
    /// Unknown before the first reply, and between a compaction and the next one.
    pub tokens: Option<u64>,
    pub limit: u64,
    pub limit_source: String,
    pub limit_guessed: bool,
    pub window: u64,
    pub estimated: bool,
    pub turns_left: Option<u32>,
}

impl Context {
    pub fn fill(&self) -> Option<f64> {
        self.tokens.map(|tokens| tokens as f64 / self.limit as f64)
    }

    /// The tokens beyond the limit, if there are any.
    pub fn excess(&self) -> Option<u64> {
        self.tokens?.checked_sub(self.limit).filter(|&excess| excess > 0)
    }

    /// How far the limit is, as part of a sentence: `about 6 turns left`, or `68k over the limit`.
    pub fn distance_to_limit(&self) -> Option<String> {
        self.excess().map(words::over_the_limit).or_else(|| self.turns_left.map(words::turns_left))
    }
}

/// Where a session stands after its last event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub context: Context,
    pub now: Judgement,
    pub worst: Worst,
    pub drift_score: u32,
    pub compactions: u32,
    /// How the advice begins, while a nudge stands.
    pub nudge_cause: Option<String>,
    /// The nudges of the current epoch.
    pub nudge: Option<Box<HeavyStretch>>,
    pub last_turn_at: Option<Timestamp>,
    /// `None` if the last turn is known to be a copy from another session.
    pub own_last_turn: Option<TurnId>,
    /// A copy of the session has the same.
    pub first_turn_key: u64,
    /// The shape of the curve, in a few points.
    pub sketch: Vec<u64>,
}

impl Default for Scorer {
    fn default() -> Self {
        Self {
            series: Series::default(),
            epoch_start: 0,
            open: None,
            first_turn_key: 0,
            judge: EpochJudge::default(),
            past: PastTurns::default(),
            pieces: TurnPieces::default(),
            ahead: TurnPieces::default(),
            calls: CallLabels::default(),
            next_transition: Transition::Continued,
            window: Window::new(LIVE_DETAIL),
            detailed_window: None,
            cache: CacheUse::default(),
            compactions: 0,
        }
    }
}

impl Scorer {
    /// A scorer that scores the same, and names many more of the items in its window.
    pub fn detailed() -> Self {
        Self { detailed_window: Some(Window::new(FULL_DETAIL)), ..Self::default() }
    }

    pub fn series(&self) -> &[u64] {
        &self.series.0
    }

    pub fn restore_series(&mut self, series: Vec<u64>) {
        self.series = Series(series);
    }

    /// What filled the context at the last turn.
    pub fn window(&self) -> &Window {
        self.detailed_window.as_ref().unwrap_or(&self.window)
    }

    pub fn cache(&self) -> CacheUse {
        self.cache
    }

    pub fn feed(&mut self, event: &Event<'_>, reader: &Reader, rules: &Rules) {
        if event.aside {
            return;
        }
        self.cache.observe(event);
        let facts = reader.facts();
        let is_ahead = event.turn > self.turns();
        match &event.kind {
            Kind::Reply(reply) => return self.begin_turn(reply, event.at, reader, rules),
            Kind::Measured { tokens } => return self.resize_turn(*tokens, rules),
            Kind::Compaction { .. } => {
                self.compactions += 1;
                self.next_transition = Transition::Compacted { keeps_recent: reader.agent().profile().keeps_recent };
                self.pieces = TurnPieces { has_prompt: self.pieces.has_prompt, ..TurnPieces::default() };
                self.ahead = TurnPieces::default();
            }
            Kind::Rewind if self.next_transition == Transition::Continued => {
                self.next_transition = Transition::Rewound;
                self.pieces = TurnPieces::default();
            }
            Kind::Replaced { target, replacement } => {
                let tokens = replacement_tokens(replacement.as_ref());
                for window in self.detailed_window.iter_mut().chain([&mut self.window]) {
                    window.replace(*target, tokens);
                }
                shrink_replaced(&mut self.pieces.items, *target, tokens);
            }
            Kind::ToolCall(call) | Kind::NestedCall(call) => {
                let touches = call.touches(facts.current_folder.as_deref());
                if is_ahead {
                    self.ahead.defer(touches, event.address);
                } else {
                    self.open.iter_mut().for_each(OpenTurn::note_part);
                    touches.iter().for_each(|touch| self.touch(touch, event.address, reader, rules));
                }
            }
            _ => {}
        }
        self.judge.observe(event);
        let pieces = if is_ahead { &mut self.ahead } else { &mut self.pieces };
        pieces.note(event, &mut self.calls, facts.start_folder.as_deref());
    }

    fn touch(&mut self, touch: &Touch, call: Address, reader: &Reader, rules: &Rules) {
        self.judge.touch(touch, call, reader.facts().start_folder.as_deref());
        self.note_onsets(call, rules);
    }

    fn note_onsets(&mut self, cause: Address, rules: &Rules) {
        self.judge.note_onsets(cause, self.series.since(self.epoch_start), rules);
    }

    fn turns(&self) -> u32 {
        self.series.0.len() as u32
    }

    fn epoch(&self) -> Turns<'_> {
        self.series.since(self.epoch_start)
    }

    fn is_compacted(&self) -> bool {
        matches!(self.next_transition, Transition::Compacted { .. })
    }

    /// `None` before the first reply, and between a compaction and the next one.
    pub fn first_turn_of_epoch(&self) -> Option<u32> {
        (self.open.is_some() && !self.is_compacted()).then_some(self.epoch_start as u32 + 1)
    }

    /// Whether `reply`, if it came next, would be the first turn after a reset of the context.
    pub fn would_begin_epoch(&self, reply: &Reply, rules: &Rules) -> bool {
        let previous = self.epoch().last_tokens();
        let fall = previous.saturating_sub(reply.tokens) as f64;
        let has_fallen =
            fall >= rules.thresholds.get(RESET_TOKENS) && fall >= previous as f64 * rules.thresholds.get(RESET_SHARE);
        self.open.is_none() || self.is_compacted() || has_fallen
    }

    /// Whether a turn of this epoch was a nudge.
    pub fn has_nudged(&self, rules: &Rules) -> bool {
        self.past.nudge.is_some()
            || Verdict::of(self.judge.scores(self.epoch(), rules).total, &rules.thresholds) > Verdict::Bounded
    }

    fn begin_turn(&mut self, reply: &Reply, at: Option<Timestamp>, reader: &Reader, rules: &Rules) {
        let mut past = std::mem::take(&mut self.past);
        self.enter_open_turn(&mut past, rules, reader.agent().profile());
        self.past = past;

        let (previous, limit) = (self.epoch().last_tokens(), rules.limit(reader));
        let begins_epoch = self.would_begin_epoch(reply, rules);
        if begins_epoch {
            self.epoch_start = self.series.0.len();
            self.judge = EpochJudge::default();
        }
        if begins_epoch || self.open.as_ref().is_some_and(|open| limit.tokens > open.limit.tokens) {
            self.past.nudge = None;
        }
        // After a pause the whole context is cached again, which says nothing of the session. Only what is new counts.
        let cache_write = if self.cache.has_lapsed(at) && !begins_epoch {
            reply.cache_write.min(reply.tokens.saturating_sub(previous))
        } else {
            reply.cache_write
        };
        self.series.push(reply.tokens, cache_write);
        self.judge.begin_turn(self.series.since(self.epoch_start), limit.tokens, rules);

        let before = std::mem::take(&mut self.pieces);
        self.pieces = std::mem::take(&mut self.ahead);
        let (number, follows_prompt, pieces) = (self.turns(), before.has_prompt, before.into_items());
        let has_grown = !begins_epoch && reply.tokens > previous;
        let growth = has_grown.then(|| Growth::explain(number, reply.tokens - previous, &pieces));
        self.note_onsets(growth.as_ref().map_or(Address::of_turn(number), |growth| growth.address), rules);
        for (touch, call) in std::mem::take(&mut self.pieces.touches) {
            self.touch(&touch, call, reader, rules);
        }
        let transition = match std::mem::take(&mut self.next_transition) {
            // The size fell, and the log did not say why.
            Transition::Continued if begins_epoch && previous > 0 => Transition::Rewound,
            announced => announced,
        };
        let turn = TurnStart { number, tokens: reply.tokens, transition, follows_prompt };
        if let Some(window) = &mut self.detailed_window {
            window.advance(turn, pieces.clone());
        }
        self.window.advance(turn, pieces);
        let Reply { key, tokens, estimated, inherited, .. } = *reply;
        // A gateway may give the replies of different sessions one id.
        let id = TurnId { key: key.wrapping_add(tokens), parts: 0 };
        if self.open.is_none() {
            self.first_turn_key = id.key;
        }
        self.open = Some(OpenTurn { at, id, limit, estimated, inherited, follows_prompt, growth });
    }

    fn resize_turn(&mut self, tokens: u64, rules: &Rules) {
        let turn = TurnStart { number: self.turns(), tokens, transition: Transition::Continued, follows_prompt: false };
        for window in self.detailed_window.iter_mut().chain([&mut self.window]) {
            window.advance(turn, Vec::new());
        }
        self.series.resize_last(tokens);
        self.note_onsets(Address::of_turn(turn.number), rules);
        if let Some(open) = &mut self.open {
            open.estimated = false;
            open.note_part();
        }
    }

    /// Adds the open turn, as it stands, to `past`.
    fn enter_open_turn(&self, past: &mut PastTurns, rules: &Rules, agent: &Profile) {
        let Some(open) = &self.open else { return };
        let scores = self.judge.scores(self.epoch(), rules);
        let verdict = Verdict::of(scores.total, &rules.thresholds);
        past.drift_score = past.drift_score.min(scores.drift);
        if past.is_worst(scores.total) {
            past.worst = Worst::new(self.turns(), self.judge.judgement(self.epoch(), rules, agent));
        }
        past.note_verdict(NudgeTurn { turn: self.turns(), verdict, at: open.at }, open.id.key);
    }

    pub fn standing(&self, reader: &Reader, rules: &Rules) -> Standing {
        let agent = reader.agent().profile();
        let mut past = self.past.clone();
        self.enter_open_turn(&mut past, rules, agent);
        let current = self.open.as_ref().filter(|_| !self.is_compacted());
        let limit = current.map_or_else(|| rules.limit(reader), |open| open.limit.clone());
        let now = current.map(|_| self.judge.judgement(self.epoch(), rules, agent)).unwrap_or_default();
        let nudge = current.and(past.nudge);
        Standing {
            context: Context {
                tokens: current.map(|_| self.epoch().last_tokens()),
                limit: limit.tokens,
                limit_source: limit.source.into_owned(),
                limit_guessed: limit.guessed,
                window: limit.window,
                estimated: current.is_some_and(|open| open.estimated),
                turns_left: current.and_then(|_| forecast::turns_left(self.epoch(), limit.tokens)),
            },
            nudge_cause: nudge.as_ref().map(|_| advice::cause(&now, &self.window, self.judge.area_count())),
            now,
            worst: past.worst,
            drift_score: past.drift_score,
            compactions: self.compactions,
            nudge,
            last_turn_at: self.open.as_ref().and_then(|open| open.at),
            own_last_turn: self.open.as_ref().filter(|open| !open.inherited).map(|open| open.id),
            first_turn_key: self.first_turn_key,
            sketch: self.series.since(0).sample(SKETCH_POINTS),
        }
    }

    /// The open turn as it stands.
    pub(crate) fn open_turn(&self, rules: &Rules) -> Option<TurnSummary> {
        let open = self.open.as_ref()?;
        let score = self.judge.scores(self.epoch(), rules).total;
        let verdict = Verdict::of(score, &rules.thresholds);
        let (epoch, limit) = (self.epoch(), open.limit.tokens);
        let turns_left = forecast::turns_left(epoch, limit);
        Some(TurnSummary {
            point: Point {
                turn: self.turns(),
                at: open.at,
                tokens: epoch.last_tokens(),
                limit,
                score,
                verdict,
                turns_left,
            },
            begins_epoch: epoch.len() == 1,
            is_nudge: self.past.is_nudge(verdict),
            follows_prompt: open.follows_prompt,
            area: self.judge.turn_area().map(str::to_owned),
            growth: open.growth.clone(),
        })
    }
}
