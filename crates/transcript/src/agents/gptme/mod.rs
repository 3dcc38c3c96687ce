//! gptme, from 0.30 on.

mod adapter;
mod attached;
mod calls;
mod launch;
mod layout;
mod settings;
mod signs;
mod system;

use std::borrow::Cow;
use std::collections::VecDeque;
use std::path::Path;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use self::adapter::GptmeAdapter;
use self::calls::ReplyPart;
use self::layout::GptmeLayout;
use self::settings::Settings;
use crate::dialect::{Dialect, Out, Unreadable};
use crate::facts::bounded;
use crate::json::{Json, fields};
use crate::scan;
use crate::steps::Steps;
use crate::terms::{is_local, served_model};
use crate::{
    Activity, BYTES_PER_TOKEN, Ceiling, Facts, Host, Kind, Layout, Profile, Reply, Source, Terms, Usage, hash,
};

const MAX_UNANSWERED_CALLS: usize = 32;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Gptme {
    logged_window: Option<u64>,
    /// The size of the next prompt in bytes: the last usage, if there was any, plus the text since.
    estimate: u64,
    /// The bytes of the system prompt, which a compaction keeps.
    startup: u64,
    /// Whether a reply has had its usage in the form that 0.32 and later always write.
    logs_usage: bool,
    /// Results carry no id outside the native format, so they are paired with calls by order.
    unanswered: VecDeque<String>,
    calls: u64,
    /// When a manual compaction rewrote the log. The older replies that it kept have stale sizes.
    rewritten_at: Option<Timestamp>,
    expects_summary: bool,
    /// Whether the model has been asked for the summary of an automatic compaction.
    is_summarising: bool,
    /// After a compaction, `/undo` takes nothing out of the full history.
    messages: Steps,
}

fields! { struct Message { role, content, timestamp, pinned, hide, ui_only, call_id, metadata, kind = "type" } }
fields! {
    struct Metadata {
        model, served_model, cost, usage, input_tokens, output_tokens, cache_read_tokens, cache_creation_tokens,
        prompt_generation, compaction_artifact, compaction_checkpoint_view, compaction_reminder_view,
    }
}

impl Metadata<'_> {
    /// 0.31 writes the counters flat; later releases nest them.
    fn usage(self) -> Usage {
        let counters = if self.usage.is_present() { self.usage.fields() } else { self };
        Usage {
            input: counters.input_tokens.count(),
            output: counters.output_tokens.count(),
            cache_read: counters.cache_read_tokens.count(),
            cache_write: counters.cache_creation_tokens.count(),
            cache_write_1h: 0,
        }
    }
}

impl Dialect for Gptme {
    const PROFILE: Profile = Profile {
        name: "gptme",
        title: "gptme",
        compact: "/compact",
        restart: "start a new chat after /exit",
        variables: &["GPTME_LOGS_HOME", "GPTME_CONTEXT_BUDGET"],
        keeps_recent: true,
        edits_save: false,
        layout: &GptmeLayout,
        adapter: &GptmeAdapter,
        launch: &launch::LAUNCH,
    };

    type Settings = Settings;

    fn recognises(record: Json<'_>) -> bool {
        let message: Message = record.fields();
        matches!(&*message.role.word(), "system" | "user" | "assistant")
            && message.content.is_string()
            && !message.kind.is_present()
    }

    fn settings(host: &dyn Host, log: &Path, _: Option<&str>) -> Settings {
        Settings::load(host, log)
    }

    fn begin(&mut self, log: &Path, settings: &Settings, facts: &mut Facts) {
        facts.set_id(&GptmeLayout.session_name(log));
        settings.fill_in(facts);
    }

    fn read<'a>(&mut self, line: &'a str, settings: &Settings, out: &mut Out<'a, '_>) -> Result<(), Unreadable> {
        let message: Message = scan::parse(line)?;
        let metadata: Metadata = message.metadata.fields();
        out.at = message.timestamp.time(|| {
            out.facts.has_local_times = true;
            TimeZone::system()
        });
        let role = message.role.word();
        if role == "user" && self.read_command(&message, out) {
            return Ok(());
        }
        self.messages.take(out);
        match &*role {
            "assistant" => self.read_reply(&message, metadata, settings, out),
            "user" => self.read_user(&message, metadata, out),
            "system" => self.read_system(&message, metadata, out),
            _ => return Err(Unreadable),
        }
        Ok(())
    }

    fn ceiling(&self, facts: &Facts, settings: &Settings) -> Ceiling {
        settings.ceiling(facts, self.logged_window)
    }
}

impl Gptme {
    fn read_reply<'a>(
        &mut self,
        message: &Message<'a>,
        metadata: Metadata<'a>,
        settings: &Settings,
        out: &mut Out<'a, '_>,
    ) {
        let content = message.content.prose();
        let usage = metadata.usage();
        // Messages have no id. A fork's copy has the same time, text and usage, in whatever zone it is read.
        let key = hash(format!("{:?} {} {}", message.timestamp.utc_time(), usage.prompt(), hash(&*content)));
        if !out.seen.insert(key) && out.at.is_some() {
            return;
        }
        if std::mem::take(&mut self.expects_summary) && usage.prompt() == 0 {
            self.estimate += content.len() as u64;
            return out.push(Kind::injection(Source::Summary, "compaction summary", content.into()));
        }
        if let Some(model) = metadata.model.string() {
            self.note_model(&model, out.facts);
        }
        let inherited = out.at.is_some() && out.at < self.rewritten_at;
        if usage.prompt() > 0 {
            self.logs_usage |= metadata.usage.is_present();
            if !inherited {
                // The kept replies are over, so from here on an earlier time only means that the clock went back.
                self.rewritten_at = None;
                self.estimate = usage.prompt() * BYTES_PER_TOKEN;
            }
            out.turn(Reply::new(key, usage, inherited));
            let model = out.facts.model.clone().unwrap_or_default();
            let provider = model.split_once('/').map_or("", |(provider, _)| provider);
            let terms = Terms {
                is_local: is_local(provider, false, &model),
                logged_cost: metadata.cost.dollars(),
                ..Terms::default()
            };
            out.spend(
                key,
                served_model(out.facts.model.clone().map(Cow::from), metadata.served_model.string()),
                usage,
                terms,
            );
        } else if !self.logs_usage || metadata.model.is_present() {
            let guess = Usage { input: (self.estimate / BYTES_PER_TOKEN).max(1), ..Usage::default() };
            out.turn(Reply { estimated: true, ..Reply::new(key, guess, inherited) });
        }
        self.estimate += content.len() as u64;
        self.unanswered.clear();
        if std::mem::take(&mut self.is_summarising) {
            return out.push(Kind::injection(Source::Summary, "compaction summary", content.into()));
        }
        out.note_activity(Activity::AwaitsPrompt);
        for part in calls::split(&content, settings.tool_format) {
            match part {
                ReplyPart::Prose(text) => out.say(text.to_owned().into()),
                ReplyPart::Thought(text) => out.push(Kind::Thinking { text: text.to_owned().into(), sealed_bytes: 0 }),
                ReplyPart::Call(mut call) => {
                    self.calls += 1;
                    if call.call_id.is_empty() {
                        call.call_id = format!("call-{}", self.calls).into();
                    }
                    if self.unanswered.len() < MAX_UNANSWERED_CALLS {
                        self.unanswered.push_back(bounded(&call.call_id));
                    }
                    out.push(Kind::ToolCall(call));
                }
            }
        }
    }

    /// The window is logged only at the start, so it does not hold for another model.
    fn note_model(&mut self, model: &str, facts: &mut Facts) {
        let canonical = crate::models::canonical;
        if facts.model.as_deref().is_none_or(|known| canonical(known) != canonical(model)) {
            facts.set_model(model);
            if facts.turns > 0 {
                self.logged_window = None;
            }
        }
    }

    /// Returns whether `message` is a command, which gptme answers itself.
    fn read_command<'a>(&mut self, message: &Message<'a>, out: &mut Out<'a, '_>) -> bool {
        let text = message.content.text();
        let head = text.head(40).into_owned();
        let mut words = head.split_whitespace();
        let is_name = |name: &&str| name.chars().all(|letter| letter.is_ascii_lowercase() || letter == '-');
        let Some(name) = words.next().and_then(|word| word.strip_prefix('/')).filter(is_name) else { return false };
        if name == "undo" {
            self.messages.go_back(words.next().and_then(|count| count.parse().ok()).unwrap_or(1), out);
        }
        out.push(Kind::Notice { text });
        true
    }

    fn read_user<'a>(&mut self, message: &Message<'a>, metadata: Metadata<'a>, out: &mut Out<'a, '_>) {
        let text = message.content.text();
        self.estimate += text.size() as u64;
        self.unanswered.clear();
        self.is_summarising = metadata.compaction_checkpoint_view.is_present();
        if text.head(40).starts_with("<system>") || self.is_summarising {
            out.push(Kind::injection(Source::Reminder, "reminder", text));
        } else {
            attached::read_prompt(text, out);
        }
    }
}
