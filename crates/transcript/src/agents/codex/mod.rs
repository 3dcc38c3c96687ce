//! OpenAI's Codex CLI.

mod adapter;
mod carry;
mod items;
mod launch;
mod layout;
mod record;
mod replay;
mod settings;
mod signs;
mod trust;
mod usage;

use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use self::adapter::CodexAdapter;
use self::layout::CodexLayout;
use self::record::{Payload, Record};
use self::replay::{Place, Replay};
use self::settings::Settings;
use self::usage::Meter;
use crate::dialect::{Dialect, Out, Unreadable};
use crate::facts::bounded;
use crate::json::{Json, fields};
use crate::layout::log_stem;
use crate::scan;
use crate::seen::is_unique_id;
use crate::steps::Steps;
use crate::terms::is_local;
use crate::{Activity, Ceiling, Facts, Host, Kind, Prefix, Profile, Source, Tier, hash};

/// Record types that say nothing about the context, or repeat what others say.
const BOOKKEEPING: [&str; 5] = [
    "inter_agent_communication_metadata",
    "realtime_item",
    "retained_context",
    "rollout_reference",
    "security_risk_score",
];

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Codex {
    has_header: bool,
    logged_window: Option<u64>,
    provider: Option<String>,
    meter: Meter,
    replay: Replay,
    /// Older releases go back by a number of the user's turns.
    prompts: Steps,
    /// Whether the model's last call was a script, which runs the real commands.
    in_script: bool,
    /// Whether the log says when a task begins and ends, as all but the oldest do.
    has_tasks: bool,
    asks_permission: bool,
}

fields! { struct Signature { kind = "type", payload } }

impl Dialect for Codex {
    const PROFILE: Profile = Profile {
        name: "codex",
        title: "Codex",
        compact: "/compact",
        restart: "run /new",
        variables: &["CODEX_HOME"],
        keeps_recent: false,
        edits_save: false,
        layout: &CodexLayout,
        adapter: &CodexAdapter,
        launch: &launch::LAUNCH,
    };

    type Settings = Settings;

    fn recognises(record: Json<'_>) -> bool {
        let record: Signature = record.fields();
        record.payload.is_present()
            && matches!(&*record.kind.word(), "session_meta" | "response_item" | "event_msg" | "turn_context")
    }

    fn settings(host: &dyn Host, log: &Path, start_folder: Option<&str>) -> Settings {
        Settings::load(host, log, start_folder)
    }

    fn begin(&mut self, log: &Path, _: &Settings, facts: &mut Facts) {
        facts.set_id(&log_stem(log));
    }

    fn read<'a>(&mut self, line: &'a str, settings: &Settings, out: &mut Out<'a, '_>) -> Result<(), Unreadable> {
        let Record { kind, timestamp, ordinal, payload } = scan::parse(line)?;
        let (kind, subkind) = (kind.word(), payload.kind.word());
        out.at = timestamp.utc_time();
        let place =
            Place { turn: &payload.turn_id.word(), ordinal: ordinal.is_present().then(|| ordinal.count()), at: out.at };
        self.meter.is_inherited = self.replay.follow(&out.facts.id, &place);
        self.meter.is_unsure = self.replay.is_a_guess();
        match (&*kind, &*subkind) {
            ("token_usage_record", _) => self.meter.read_record(&payload, out),
            ("event_msg", "token_count") => {
                let window = self.meter.read_count(payload.info, out);
                self.note_window(window);
            }
            ("compacted", _) => {
                self.meter.discard_summary_request();
                let key = self.meter.key(&format!("compaction after {}", self.meter.history), out.facts);
                out.push(Kind::Compaction { key, automatic: None, tokens_before: None });
                out.push(Kind::injection(Source::Summary, "compaction summary", payload.message.text()));
            }
            (
                "session_meta"
                | "turn_context"
                | "response_item"
                | "event_msg"
                | "world_state"
                | "inter_agent_communication",
                _,
            ) => {
                self.meter.release_held_turn(out);
                match &*kind {
                    "session_meta" => self.read_header(&payload, out),
                    "turn_context" => self.read_context(&payload, out.facts),
                    "response_item" => self.read_item(&payload, out),
                    "event_msg" => self.read_event(&payload, out),
                    "inter_agent_communication" => items::read_agent_message(&payload, out),
                    _ => {}
                }
                if matches!(&*kind, "session_meta" | "turn_context") || subkind == "thread_settings_applied" {
                    let (provider, model) = (self.provider.clone().unwrap_or_default(), out.facts.model.as_deref());
                    self.meter.is_local =
                        is_local(&provider, settings.loopback_providers.contains(&provider), model.unwrap_or_default());
                }
            }
            (kind, _) if BOOKKEEPING.contains(&kind) => {}
            _ => return Err(Unreadable),
        }
        Ok(())
    }

    fn ceiling(&self, facts: &Facts, settings: &Settings) -> Ceiling {
        settings.ceiling(facts, self.logged_window)
    }
}

impl Codex {
    fn note_window(&mut self, window: u64) {
        if window > 0 {
            self.logged_window = Some(window);
        }
    }

    fn read_header<'a>(&mut self, header: &Payload<'a>, out: &mut Out<'a, '_>) {
        let id = header.id.string();
        if self.has_header {
            // A resume repeats the header. Another thread's header opens that thread's replayed history.
            if let Some(ancestor) = id.filter(|id| *id != out.facts.id && out.facts.turns == 0) {
                self.meter.ancestor = bounded(&ancestor);
                if matches!(self.replay, Replay::Over | Replay::Paused { .. }) {
                    self.replay = Replay::Burst { last: out.at };
                }
            }
            return;
        }
        self.has_header = true;
        if let Some(id) = id {
            out.facts.set_id(&id);
        }
        if let Some(folder) = header.cwd.string() {
            out.facts.enter(&folder);
        }
        out.facts.set_client_version(&header.cli_version.word());
        if let Some(branch) = header.git.get("branch").string() {
            out.facts.set_branch(&branch);
        }
        let subagent = header.source.get("subagent");
        let parent = header.parent_thread_id.or(subagent.get("thread_spawn").get("parent_thread_id"));
        if parent.is_present() || subagent.is_present() {
            out.facts.set_parent(&parent.or(header.forked_from_id).word());
        }
        if header.history_base.is_present() {
            let (log, end) = (header.history_base.get("thread_id"), header.history_base.get("end_byte_offset"));
            let bytes = end.integer().and_then(|end| end.try_into().ok()).unwrap_or_default();
            out.facts.prefix = log.string().map(|log| Prefix { log: bounded(&log), bytes });
            out.push(Kind::Rewind);
        } else if header.first_own_record.is_present() {
            self.replay = Replay::Until { ordinal: header.first_own_record.count() };
        } else if header.forked_from_id.or(parent).is_present() {
            self.replay = Replay::Burst { last: out.at };
        }
        let root = header.session_id.string().filter(|root| *root != out.facts.id);
        self.meter.ancestor = bounded(&root.unwrap_or_else(|| parent.or(header.forked_from_id).word()));
        self.provider = header.model_provider.string().map(|provider| bounded(&provider));
        let prompt = header.base_instructions.get("text").text();
        self.meter.base_prompt = hash(&*prompt.head(200));
        out.push(Kind::injection(Source::Startup, "system prompt", prompt));
    }

    fn read_context(&mut self, context: &Payload<'_>, facts: &mut Facts) {
        if let Some(folder) = context.cwd.string() {
            facts.enter(&folder);
        }
        if let Some(model) = context.model.string() {
            facts.set_model(&model);
        }
        self.asks_permission = context.approval_policy.is_present() && context.approval_policy.word() != "never";
        if let Some(tier) = context.service_tier.string() {
            self.meter.tier = Tier::of_service(&tier);
        }
    }

    /// Events repeat text for the user interface, so none of it is context.
    fn read_event<'a>(&mut self, event: &Payload<'a>, out: &mut Out<'a, '_>) {
        let item = if event.item.is_present() { event.item.fields() } else { *event };
        match &*item.kind.word() {
            "task_started" => {
                self.note_window(event.model_context_window.count());
                self.has_tasks = true;
                out.note_activity(Activity::Working);
            }
            "agent_message" | "AgentMessage" => self.meter.note_announced_message(),
            "task_complete" => {
                self.meter.end_response(out);
                out.note_activity(Activity::AwaitsPrompt);
            }
            "thread_name_updated" => out.facts.title.set_agents_name(&event.thread_name.word()),
            "thread_settings_applied" => {
                let settings = event.thread_settings;
                self.meter.tier = Tier::of_service(&settings.get("service_tier").word());
                self.provider =
                    settings.get("model_provider_id").string().map(|id| bounded(&id)).or(self.provider.take());
            }
            "error" | "stream_error" | "warning" => out.push(Kind::Notice { text: event.message.text() }),
            "turn_aborted" => {
                self.meter.abandon_output();
                out.note_activity(Activity::AwaitsPrompt);
            }
            "thread_rolled_back" => {
                out.push(Kind::Rewind);
                self.prompts.go_back(event.num_turns.count() as usize, out);
            }
            "CommandExecution" | "exec_command_end" | "FileChange" | "patch_apply_end" if self.in_script => {
                out.ahead = self.meter.awaits_usage();
                out.push(Kind::NestedCall(items::nested_call(&item)));
            }
            _ => {}
        }
    }

    fn read_item<'a>(&mut self, item: &Payload<'a>, out: &mut Out<'a, '_>) {
        let kind = item.kind.word();
        let is_output = kind.ends_with("_output");
        if item.call_id.string().is_some_and(|id| !out.seen.insert(call_key(&id, item, out.at) ^ u64::from(is_output)))
        {
            return;
        }
        if is_output {
            self.in_script = false;
            self.meter.note_result();
            out.ahead = self.meter.awaits_usage();
            return out.push(Kind::ToolResult(items::result(item, out.wants_everything())));
        }
        let is_call = kind.ends_with("_call");
        if is_call || kind == "reasoning" || item.role.word() == "assistant" {
            self.meter.note_output(is_call, out);
            out.ahead = true;
        } else if item.role.word() == "user" {
            self.meter.note_prompt(out);
        }
        if kind == "web_search_call" && matches!(&*item.action.get("type").word(), "search" | "") {
            self.meter.web_searches += 1;
        }
        match &*kind {
            "message" => {
                items::read_message(item, self.meter.base_prompt, out);
                if out.has_prompt() {
                    self.prompts.take(out);
                } else if !self.has_tasks && item.role.word() == "assistant" {
                    out.note_activity(Activity::AwaitsPrompt);
                }
            }
            "agent_message" => items::read_agent_message(item, out),
            "reasoning" => {
                let sealed_bytes = item.encrypted_content.0.len();
                out.push(Kind::Thinking { text: item.summary.text(), sealed_bytes });
            }
            "additional_tools" => out.push(Kind::injection(Source::Startup, "tool schemas", item.tools.0.into())),
            _ if is_call => {
                let call = items::call(item);
                // A script that yields goes on running under `wait`.
                self.in_script = matches!(&*call.tool, "exec" | "wait");
                let activity = items::activity_during(&call, self.asks_permission);
                out.push(Kind::ToolCall(call));
                out.note_activity(activity);
            }
            _ => {}
        }
    }
}

/// Where ids repeat, only a line with the same time and content is the same call again.
fn call_key(id: &str, item: &Payload<'_>, at: Option<Timestamp>) -> u64 {
    if is_unique_id(id) {
        return hash(id);
    }
    hash(format!("{id} {at:?}")) ^ hash(item.arguments.or(item.input).or(item.output).0)
}
