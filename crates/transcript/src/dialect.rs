//! How one agent's records become events.

use std::borrow::Cow;
use std::path::Path;

use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::brief;
use crate::json::Json;
use crate::scan::Malformed;
use crate::typed::{self, Split};
use crate::{
    Activity, Adapter, Address, Event, Facts, Host, Kind, Launch, Layout, LoggedActivity, Reply, Seen, Source, Spend,
    Terms, Text, Usage,
};

/// One agent's log format and habits. A value is the state that is carried from record to record.
pub(crate) trait Dialect: Default + Serialize + DeserializeOwned {
    const PROFILE: Profile;

    /// What the agent's own files say about a session, besides its log. The archive keeps it as JSON, so a field's name and
    /// meaning stay for good, and a new one needs a default.
    type Settings: Default + Serialize + DeserializeOwned;

    /// Whether `record` can only be this agent's.
    fn recognises(record: Json<'_>) -> bool;

    fn settings(host: &dyn Host, log: &Path, start_folder: Option<&str>) -> Self::Settings;

    /// Fills in what is known before the first line.
    fn begin(&mut self, log: &Path, settings: &Self::Settings, facts: &mut Facts);

    fn read<'a>(&mut self, record: &'a str, settings: &Self::Settings, out: &mut Out<'a, '_>)
    -> Result<(), Unreadable>;

    fn ceiling(&self, facts: &Facts, settings: &Self::Settings) -> Ceiling;
}

/// A record that is broken, or of a type that we do not know.
pub(crate) struct Unreadable;

impl From<Malformed> for Unreadable {
    fn from(_: Malformed) -> Self {
        Self
    }
}

/// The fixed facts about an agent.
pub struct Profile {
    /// The name in flags, config keys and JSON.
    pub name: &'static str,
    pub title: &'static str,
    /// What to type to have the history summarised.
    pub compact: &'static str,
    /// What to do to begin afresh, as the rest of a sentence.
    pub restart: &'static str,
    /// The environment variables that move the agent's logs or its compaction point.
    pub variables: &'static [&'static str],
    /// Whether a compaction leaves the most recent messages in the context.
    pub keeps_recent: bool,
    /// Whether the log's edits of earlier entries count as savings. Clearing them before a compaction does not.
    pub edits_save: bool,
    pub layout: &'static dyn Layout,
    pub adapter: &'static dyn Adapter,
    pub launch: &'static Launch,
}

/// How much of each record is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// What scoring needs: no subagents' records, billing terms, savings or exit codes.
    Verdicts,
    Everything,
}

/// The size at which an agent resets a session's context.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ceiling {
    pub window: u64,
    pub point: u64,
    pub source: Cow<'static, str>,
    pub guessed: bool,
}

/// Where a dialect puts what it finds in one record. The public fields apply to the events pushed next.
pub(crate) struct Out<'a, 'r> {
    pub(crate) facts: &'r mut Facts,
    pub(crate) seen: &'r mut Seen,
    pub(crate) depth: Depth,
    pub(crate) at: Option<Timestamp>,
    pub(crate) aside: bool,
    pub(crate) handle: u64,
    /// Whether the events belong to a turn whose size is still to come.
    pub(crate) ahead: bool,
    pub(crate) events: Vec<Event<'a>>,
}

impl<'a> Out<'a, '_> {
    pub(crate) fn wants_everything(&self) -> bool {
        self.depth == Depth::Everything
    }

    pub(crate) fn push(&mut self, kind: Kind<'a>) {
        let turn = self.facts.turns + u32::from(self.ahead);
        if !self.aside {
            self.facts.estimate.observe(&kind);
            match &kind {
                Kind::Prompt { .. } | Kind::ToolCall(_) | Kind::ToolResult(_) => self.note_activity(Activity::Working),
                Kind::Injection(injection) if injection.source == Source::Brief => {
                    (self.facts.has_brief, self.facts.briefed_at) = (true, self.at);
                }
                Kind::Compaction { .. } => self.facts.drop_brief(),
                _ => {}
            }
        }
        let address = Address::of_turn(turn + u32::from(matches!(kind, Kind::Prompt { .. })));
        self.events.push(Event { turn, address, at: self.at, aside: self.aside, handle: self.handle, kind });
    }

    /// A prompt, a call and a result mean work by themselves. Anything else the dialect says after its events.
    pub(crate) fn note_activity(&mut self, activity: Activity) {
        self.facts.activity = LoggedActivity { activity, at: self.at.or(self.facts.activity.at) };
    }

    /// Whether the record so far holds a prompt.
    pub(crate) fn has_prompt(&self) -> bool {
        self.events.iter().any(|event| matches!(event.kind, Kind::Prompt { .. }))
    }

    /// Something that is known to be the user's request.
    pub(crate) fn prompt(&mut self, text: Text<'a>, images: u32) {
        self.facts.title.note_prompt(&text);
        self.facts.lineage.note_prompt();
        self.push(Kind::Prompt { text, images });
    }

    /// Pushes what a program put into `text` as injections, and returns the rest.
    pub(crate) fn typed_part(&mut self, text: Text<'a>) -> Option<Text<'a>> {
        let Split { typed, injected } = typed::split(text);
        injected.into_iter().for_each(|injection| self.push(Kind::Injection(injection)));
        typed
    }

    /// Text from a hook or an extension, which may begin with a brief of ours.
    pub(crate) fn added_by_hook(&mut self, source: Source, label: impl Into<Cow<'a, str>>, text: Text<'a>) {
        if !brief::begins_with_brief(&text.head(brief::HEAD_BYTES)) {
            return self.push(Kind::injection(source, label, text));
        }
        self.push(Kind::Injection(brief::injection(&text.decode())));
    }

    /// Gives the record a place in the lineage, under a `key` by which later ones may name it as their parent.
    pub(crate) fn take_place(&mut self, key: u64) {
        if self.wants_everything() {
            self.seen.insert(key);
            self.facts.lineage.move_to(self.seen.last_place());
        }
    }

    /// A message under the user's role, of which any part may be a program's.
    pub(crate) fn user_message(&mut self, texts: Vec<Text<'a>>, images: u32) {
        let text = Text::lines(texts.into_iter().filter_map(|text| self.typed_part(text)).collect());
        if images == 0 && typed::is_unknown_command(&text) {
            self.facts.title.note_remark(&text);
            self.push(Kind::injection(Source::Reminder, "command", text));
        } else if text.size() > 0 || images > 0 {
            self.prompt(text, images);
        }
    }

    pub(crate) fn say(&mut self, text: Text<'a>) {
        if text.size() > 0 {
            self.push(Kind::Text { text });
        }
    }

    pub(crate) fn turn(&mut self, reply: Reply) {
        self.facts.turns += 1;
        // An estimate proves nothing of the window.
        self.facts.peak = self.facts.peak.max(if reply.estimated { 0 } else { reply.tokens });
        self.ahead = false;
        self.push(Kind::Reply(reply));
    }

    /// The turn to make of a reply of `model` that reports no usage, if it is one.
    pub(crate) fn estimate(&mut self, key: u64, model: Option<&str>, inherited: bool) -> Option<Reply> {
        let is_other_model = model.is_some() && model != self.facts.model.as_deref();
        let tokens = self.facts.estimate.for_reply(is_other_model)?;
        Some(Reply { key, tokens, cache_write: 0, cache_read: 0, estimated: true, inherited })
    }

    pub(crate) fn measure(&mut self, tokens: u64) {
        self.facts.peak = self.facts.peak.max(tokens);
        self.push(Kind::Measured { tokens });
    }

    pub(crate) fn spend(&mut self, key: u64, model: Option<Cow<'a, str>>, usage: Usage, terms: Terms) {
        if usage != Usage::default() {
            let model = model.unwrap_or_else(|| self.facts.model.clone().unwrap_or_else(|| "unknown".into()).into());
            self.push(Kind::Spend(Spend { key, model, usage, terms }));
        }
    }
}

impl Reply {
    pub(crate) fn new(key: u64, usage: Usage, inherited: bool) -> Self {
        let Usage { cache_write, cache_read, .. } = usage;
        Self { key, tokens: usage.prompt(), cache_write, cache_read, estimated: false, inherited }
    }
}

/// The smallest usual window that holds `tokens`, for a model that has outgrown what we took it to have.
pub(crate) fn window_for(tokens: u64) -> u64 {
    [200_000, 400_000, 1_000_000, 2_000_000].into_iter().find(|&window| window >= tokens).unwrap_or(tokens)
}

/// Whether a session that has sent `peak` tokens may still have this `size` as its bound. One step can overshoot it,
/// and gateways count a little differently.
pub(crate) fn may_bound(size: u64, peak: u64) -> bool {
    peak <= size + size / 10
}
