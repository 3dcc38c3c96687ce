//! gptme, from 0.30 on.

mod calls;
mod settings;

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use self::calls::Part;
use self::settings::Settings;
use crate::dialect::{Dialect, Out, Unreadable, bounded, file_name, log_stem};
use crate::json::{Json, fields};
use crate::{Ceiling, Facts, Host, Kind, Profile, Reply, Role, Source, Text, ToolResult, Usage, hash};

const LOG: &str = "conversation.jsonl";
const LEDGER: &str = "context-savings.jsonl";
const BYTES_PER_TOKEN: u64 = 4;
const MOST_UNANSWERED_CALLS: usize = 32;
/// The status lines that end a compaction, and whether they tell that it was automatic.
const COMPACTION_STATUSES: [(&str, Option<bool>); 4] = [
    ("🔄 Auto-compacted conversation", Some(true)),
    ("✅ LLM-powered resume completed", None),
    ("✅ Native compaction completed", None),
    ("✅ Trim compaction completed", Some(false)),
];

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
}

fields! { struct Message { role, content, timestamp, pinned, ui_only, call_id, metadata, kind = "type" } }
fields! {
    struct Metadata {
        model, usage, input_tokens, output_tokens, cache_read_tokens, cache_creation_tokens,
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
        restart: "type /exit and start a new chat",
        variables: &["GPTME_LOGS_HOME", "GPTME_CONTEXT_BUDGET"],
        keeps_recent: true,
        edits_save: false,
        depth: 1,
        savings_ledger: Some(LEDGER),
    };

    type Settings = Settings;

    fn roots(host: &dyn Host) -> Vec<PathBuf> {
        let chosen = host.path_var("GPTME_LOGS_HOME").or_else(|| Some(host.path_var("XDG_DATA_HOME")?.join("gptme/logs")));
        let usual = host.home().join(".local/share/gptme");
        let is_native_mac = cfg!(target_os = "macos") && !host.exists(&usual);
        let default = if is_native_mac { host.home().join("Library/Application Support/gptme") } else { usual };
        vec![chosen.unwrap_or_else(|| default.join("logs"))]
    }

    fn role(path: &Path) -> Option<Role> {
        match file_name(path) {
            LOG => Some(Role::Log),
            LEDGER | "config.toml" | "subagent-meta.json" => Some(Role::Sidecar(LOG)),
            _ => None,
        }
    }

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
        let conversation = log.parent().filter(|_| log.ends_with(LOG)).and_then(Path::file_name);
        facts.set_id(&conversation.map_or_else(|| log_stem(log), |name| name.to_string_lossy().into_owned()));
        settings.fill_in(facts);
    }

    fn read<'a>(&mut self, line: &'a str, settings: &Settings, out: &mut Out<'a, '_>) -> Result<(), Unreadable> {
        let message: Message = serde_json::from_str(line)?;
        let metadata: Metadata = message.metadata.fields();
        out.at = message.timestamp.time(TimeZone::system);
        match &*message.role.word() {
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
    fn read_reply<'a>(&mut self, message: &Message<'a>, metadata: Metadata<'a>, settings: &Settings, out: &mut Out<'a, '_>) {
        let content = message.content.word();
        let usage = metadata.usage();
        // Messages have no id. A fork's copy has the same time, text and usage.
        let key = hash(format!("{:?} {} {}", out.at, usage.prompt(), hash(&*content)));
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
                self.estimate = usage.prompt() * BYTES_PER_TOKEN;
            }
            out.turn(Reply::new(key, usage, inherited));
            out.spend(key, None, usage);
        } else if !self.logs_usage || metadata.model.is_present() {
            let guess = Usage { input: (self.estimate / BYTES_PER_TOKEN).max(1), ..Usage::default() };
            out.turn(Reply { estimated: true, ..Reply::new(key, guess, inherited) });
        }
        self.estimate += content.len() as u64;
        self.unanswered.clear();
        for part in calls::split(&content, settings.tool_format) {
            match part {
                Part::Prose(text) => out.say(text.to_owned().into()),
                Part::Thought(text) => out.push(Kind::Thinking { text: text.to_owned().into(), sealed_bytes: 0 }),
                Part::Call(mut call) => {
                    self.calls += 1;
                    if call.call_id.is_empty() {
                        call.call_id = format!("call-{}", self.calls).into();
                    }
                    if self.unanswered.len() < MOST_UNANSWERED_CALLS {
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

    fn read_user<'a>(&mut self, message: &Message<'a>, metadata: Metadata<'a>, out: &mut Out<'a, '_>) {
        let text = message.content.text();
        let head = text.head(40).into_owned();
        let command = head.split_whitespace().next().and_then(|word| word.strip_prefix('/'));
        if command.is_some_and(|name| name.chars().all(|letter| letter.is_ascii_lowercase() || letter == '-')) {
            return out.push(Kind::Notice { text });
        }
        self.estimate += text.size() as u64;
        self.unanswered.clear();
        if head.starts_with("<system>") || metadata.compaction_checkpoint_view.is_present() {
            out.push(Kind::injection(Source::Reminder, "reminder", text));
        } else {
            out.prompt(text, 0);
        }
    }

    fn read_system<'a>(&mut self, message: &Message<'a>, metadata: Metadata<'a>, out: &mut Out<'a, '_>) {
        let text = message.content.text();
        let head = text.head(200).into_owned();
        if let Some(&(_, automatic)) = COMPACTION_STATUSES.iter().find(|(status, _)| head.starts_with(status)) {
            self.estimate = self.startup;
            self.unanswered.clear();
            out.push(Kind::Compaction { automatic, tokens_before: None });
            return out.push(Kind::Notice { text });
        }
        if message.ui_only.is_true() {
            return out.push(Kind::Notice { text });
        }
        let is_startup = message.pinned.is_true() || out.facts.turns == 0 && self.startup == 0;
        if metadata.prompt_generation.is_present() && out.facts.turns > 0 {
            // A new system prompt takes the place of the old one.
            return out.push(Kind::Notice { text });
        }
        self.estimate += text.size() as u64;
        let window = number_after(&head, "<budget:token_budget>")
            .or_else(|| number_after(head.strip_prefix("<system_warning>Token usage: ")?, "/"));
        self.logged_window = window.filter(|&window| window > 0).or(self.logged_window);

        let is_notice = window.is_some() || head.starts_with("<system") || metadata.compaction_reminder_view.is_present();
        if metadata.compaction_artifact.word() == "intro" || head.starts_with("Previous conversation resumed from") {
            (self.rewritten_at, self.expects_summary) = (out.at, true);
            out.push(Kind::injection(Source::Summary, "compaction summary", text));
        } else if is_startup && window.is_none() {
            self.startup += text.size() as u64;
            out.push(Kind::injection(Source::Startup, "system prompt", text));
        } else if let Some(call_id) = self.answered_call(message, is_notice) {
            out.push(Kind::ToolResult(result(call_id, text, out.wants_everything())));
        } else {
            out.push(Kind::injection(Source::Reminder, "system message", text));
        }
    }

    fn answered_call(&mut self, message: &Message<'_>, is_notice: bool) -> Option<String> {
        match message.call_id.owned() {
            Some(id) => {
                self.unanswered.retain(|waiting| *waiting != id);
                Some(id)
            }
            None if is_notice => None,
            None => self.unanswered.pop_front(),
        }
    }
}

fn result(call_id: String, text: Text<'_>, in_full: bool) -> ToolResult<'_> {
    let mut result = ToolResult { call_id: call_id.into(), ..ToolResult::default() };
    if in_full {
        let whole = text.decode();
        let last_line = whole.trim_end().lines().next_back().unwrap_or_default();
        result.exit_code = last_line.strip_prefix("Return code: ").and_then(|code| code.parse().ok());
        result.failed = result.exit_code.is_some_and(|code| code != 0) || whole.starts_with("Error");
        if whole.starts_with("Ran command: `") || whole.starts_with("Ran allowlisted command: `") {
            result.heading_bytes = whole.find("`\n\n").map_or(0, |end| end + 3);
        }
    }
    ToolResult { text, ..result }
}

fn number_after(text: &str, marker: &str) -> Option<u64> {
    let rest = text.split_once(marker)?.1;
    rest.split(|character: char| !character.is_ascii_digit()).next()?.parse::<u32>().ok().map(u64::from)
}
