//! Turns a log's events into the index's facts and passages.

use analysis::habits::HabitCounter;
use analysis::process::Auditor;
use analysis::savings::{AgentLedger, Save, SaveFinder};
use jiff::Timestamp;
use logs::{Step, Summary};
use serde::{Deserialize, Serialize};
use settings::{Checkout, ProjectPattern, Settings};
use store::index::{Fact, FactEdits, FactKind, Origin, Target, Text};
use transcript::prices::PriceList;
use transcript::{Action, Call, Event, Facts, Kind, Spend, Usage, hash, is_unique_id, one_line};

use super::digest::Digest;
use super::passage::passage;

const NAME_WIDTH: usize = 120;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Extractor {
    auditor: Auditor,
    habits: HabitCounter,
    saves: SaveFinder,
    /// For the events that have no time of their own.
    last_time: Timestamp,
    /// Of the last event's record.
    bookmark: Option<u64>,
    is_inherited: bool,
    /// The last request, until its first call comes.
    request_without_target: Option<OpenRequest>,
    /// The first call of a turn whose request is still to come.
    early_call: Option<(u32, Target)>,
    /// The key of the last compaction, until the reply after it comes.
    open_compaction: Option<u64>,
    /// Whether the config lets this log's text be searched, once its project is known.
    is_searchable: Option<bool>,
}

#[derive(Serialize, Deserialize)]
struct OpenRequest {
    key: u64,
    turn: u32,
    aside: bool,
}

fn target(call: &Call<'_>) -> Target {
    let name = |name: &str| Some(one_line(name, NAME_WIDTH));
    match &call.action {
        Action::Skill(skill) => Target { tool: name(&call.tool), skill: name(skill), server: None },
        Action::Mcp { server } => Target { tool: name(&call.tool), skill: None, server: name(server) },
        _ => Target { tool: name(&call.tool), ..Target::default() },
    }
}

impl Extractor {
    /// Every record that is still to come has at least this bookmark.
    pub(super) fn next_bookmark(&self) -> u64 {
        self.bookmark.map_or(0, |last| last + 1)
    }

    /// Returns the text that the event has for the search.
    pub(super) fn observe(&mut self, step: &Step<'_>, edits: &mut FactEdits, settings: &Settings) -> Option<Text> {
        let (event, facts) = (step.event, step.reader.facts());
        self.last_time = event.at.unwrap_or(self.last_time);
        self.bookmark = Some(step.bookmark.0);
        self.auditor.observe(event, facts);
        self.habits.observe(event, facts, step.scorer, &settings.rules);
        let freed_before = self.saves.compaction_freed;
        match self.saves.observe(event, step.reader.agent().profile().edits_save) {
            Some(save) if save.counts() => edits.put(self.save_fact(&save)),
            Some(save) => edits.remove(save.key),
            None => {}
        }
        match &event.kind {
            Kind::Reply(reply) => {
                self.is_inherited = reply.inherited;
                self.note_freed(self.saves.compaction_freed - freed_before, edits);
            }
            Kind::Spend(spend) => self.request(spend, event, edits, &settings.rules.prices),
            Kind::Compaction { key: Some(key), .. } if !event.aside && facts.parent.is_none() => {
                self.compaction(*key, event, edits);
            }
            Kind::ToolCall(call) | Kind::NestedCall(call) => self.call(call, step, edits),
            _ => {}
        }
        // A subagent's turns are not ones that `show` could go to.
        if event.aside || facts.parent.is_some() || !self.is_searchable(facts, settings) {
            return None;
        }
        let (kind, text) = passage(event)?;
        Some(Text { address: event.address, bookmark: step.bookmark.0, at: self.last_time, kind, text: text.into() })
    }

    fn fact(&self, kind: FactKind, key: u64) -> Fact {
        Fact {
            key,
            kind,
            at: self.last_time,
            origin: Origin::Own,
            name: None,
            target: Target::default(),
            usage: Usage::default(),
            cost: None,
            is_undercounted: false,
            bookmark: self.bookmark.unwrap_or_default(),
        }
    }

    pub(super) fn save_fact(&self, save: &Save) -> Fact {
        let kind = if save.estimated { FactKind::EstimatedSave } else { FactKind::LedgerSave };
        Fact {
            at: save.at.unwrap_or(self.last_time),
            name: Some(save.source.clone()),
            usage: Usage { input: save.tokens, ..Usage::default() },
            ..self.fact(kind, save.key)
        }
    }

    fn is_searchable(&mut self, facts: &Facts, settings: &Settings) -> bool {
        let search = &settings.search;
        let Some(folder) = facts.project_folder() else { return search.enabled };
        *self.is_searchable.get_or_insert_with(|| {
            let mut excluded =
                search.exclude_projects.iter().map(|pattern| ProjectPattern::new(pattern, &settings.folders.home));
            // Whoever names a worktree by its own folder wants it left out too.
            let names = [Some(Checkout::of(folder).project), facts.start_folder.clone()];
            search.enabled && !excluded.any(|pattern| names.iter().any(|name| pattern.matches(name.as_deref())))
        })
    }

    fn origin(&self, is_aside: bool) -> Origin {
        match (self.is_inherited, is_aside) {
            (true, _) => Origin::Inherited,
            (false, true) => Origin::Aside,
            (false, false) => Origin::Own,
        }
    }

    fn request(&mut self, spend: &Spend<'_>, event: &Event<'_>, edits: &mut FactEdits, prices: &PriceList) {
        let Spend { key, model, usage, terms } = spend;
        let early = self.early_call.take_if(|(turn, _)| *turn == event.turn && !event.aside);
        self.request_without_target =
            early.is_none().then_some(OpenRequest { key: *key, turn: event.turn, aside: event.aside });
        let request = Fact {
            origin: self.origin(event.aside),
            name: Some(one_line(model, NAME_WIDTH)),
            target: early.map(|(_, target)| target).unwrap_or_default(),
            usage: *usage,
            cost: prices.cost_or_logged(spend, self.last_time),
            is_undercounted: terms.is_undercounted,
            ..self.fact(FactKind::Request, *key)
        };
        edits.put(request);
    }

    fn compaction(&mut self, key: u64, event: &Event<'_>, edits: &mut FactEdits) {
        // A reader may key a compaction as it does the request that wrote its summary.
        let key = hash(format!("compaction {key}"));
        self.open_compaction = Some(key);
        // Before the first turn, there was nothing of this log's own to compact.
        let origin = if event.turn == 0 { Origin::Inherited } else { self.origin(false) };
        edits.put(Fact { origin, ..self.fact(FactKind::Compaction, key) });
    }

    fn note_freed(&mut self, tokens: u64, edits: &mut FactEdits) {
        let Some(compaction) = self.open_compaction.take().filter(|_| tokens > 0) else { return };
        let freed = Fact {
            origin: self.origin(false),
            usage: Usage { input: tokens, ..Usage::default() },
            ..self.fact(FactKind::Freed, hash(format!("freed {compaction}")))
        };
        edits.put(freed);
    }

    fn call(&mut self, call: &Call<'_>, step: &Step<'_>, edits: &mut FactEdits) {
        let (event, target) = (step.event, target(call));
        if event.turn > step.reader.facts().turns {
            self.early_call =
                self.early_call.take().filter(|(turn, _)| *turn == event.turn).or(Some((event.turn, target.clone())));
        } else if let Some(request) =
            self.request_without_target.take_if(|request| (request.turn, request.aside) == (event.turn, event.aside))
        {
            edits.set_target(request.key, target.clone());
        }

        let time = event.at.filter(|_| !is_unique_id(&call.call_id));
        let key = hash(format!("call {} {time:?}", call.call_id));
        edits.put(Fact { target, origin: self.origin(event.aside), ..self.fact(FactKind::Call, key) });
    }

    pub(super) fn digest(&self, summary: &Summary, ledger: &AgentLedger) -> Digest {
        Digest {
            process_score: self.auditor.process().score,
            habits: if summary.is_session() { self.habits.costs() } else { Default::default() },
            savings: self.saves.logged(ledger),
        }
    }
}
