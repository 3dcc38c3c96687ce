//! Pi, in session formats 1 to 3.

mod messages;
mod settings;
mod tools;

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use self::settings::Settings;
use crate::dialect::{Dialect, Out, Unreadable, file_name, log_stem};
use crate::json::{Json, fields};
use crate::scan;
use crate::{Ceiling, Facts, Host, Kind, Profile, Role, Source, Usage, hash};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Pi {
    provider: Option<String>,
    /// When this file was forked from another. Older entries are copies.
    forked_at: Option<Timestamp>,
    last_entry: u64,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Entry<'a> {
    #[serde(rename = "type")]
    kind: Json<'a>,
    id: Json<'a>,
    parent_id: Json<'a>,
    timestamp: Json<'a>,
    message: Option<Message<'a>>,
    cwd: Json<'a>,
    parent_session: Json<'a>,
    branched_from: Json<'a>,
    name: Json<'a>,
    summary: Json<'a>,
    tokens_before: Json<'a>,
    usage: Json<'a>,
    target_id: Json<'a>,
    replacement: Json<'a>,
    custom_type: Json<'a>,
    content: Json<'a>,
}

fields! {
    struct Message {
        role, content, provider, model, usage, timestamp, details, command, output, sections,
        stop_reason = "stopReason", error = "errorMessage", call_id = "toolCallId", tool = "toolName",
        is_error = "isError", nested_calls = "nestedCalls", tools = "toolsAdded", excluded = "excludeFromContext",
    }
}
fields! { struct Block { kind = "type", text, thinking, signature = "thinkingSignature", id, name, arguments } }
fields! { struct Counters { input, output, read = "cacheRead", write = "cacheWrite", hour = "cacheWrite1h" } }

fn usage(counters: Json<'_>) -> Usage {
    let Counters { input, output, read, write, hour } = counters.fields();
    Usage {
        input: input.count(),
        output: output.count(),
        cache_read: read.count(),
        cache_write: write.count(),
        cache_write_1h: hour.count(),
    }
}

impl Dialect for Pi {
    const PROFILE: Profile = Profile {
        name: "pi",
        title: "Pi",
        compact: "/compact",
        restart: "run /new",
        variables: &["PI_CODING_AGENT_DIR", "PI_CODING_AGENT_SESSION_DIR"],
        keeps_recent: true,
        edits_save: true,
        depth: 2,
        savings_ledger: None,
    };

    type Settings = Settings;

    fn roots(host: &dyn Host) -> Vec<PathBuf> {
        let folder = settings::agent_folder(host);
        let configured =
            || host.settings(&folder.join("settings.json"))["sessionDir"].as_str().map(|path| host.expand(path));
        // A relative folder lies in each project, where we cannot look for it.
        let chosen =
            host.path_var("PI_CODING_AGENT_SESSION_DIR").or_else(|| configured().filter(|path| path.is_absolute()));
        vec![chosen.unwrap_or_else(|| folder.join("sessions"))]
    }

    fn role(path: &Path) -> Option<Role> {
        file_name(path).ends_with(".jsonl").then_some(Role::Log)
    }

    fn recognises(record: Json<'_>) -> bool {
        let entry: Entry = record.fields();
        match &*entry.kind.word() {
            "session" => entry.cwd.is_present(),
            "message" => entry.message.is_some_and(|message| message.role.is_present()),
            kind => matches!(kind, "model_change" | "thinking_level_change"),
        }
    }

    fn settings(host: &dyn Host, _: &Path, project: Option<&str>) -> Settings {
        Settings::load(host, project)
    }

    fn begin(&mut self, log: &Path, _: &Settings, facts: &mut Facts) {
        facts.set_id(log_stem(log).rsplit('_').next().unwrap_or_default());
    }

    fn read<'a>(&mut self, line: &'a str, _: &Settings, out: &mut Out<'a, '_>) -> Result<(), Unreadable> {
        let entry: Entry = scan::parse(line)?;
        let kind = entry.kind.word();
        let message = entry.message.unwrap_or_default();
        out.at = entry.timestamp.utc_time().or_else(|| message.timestamp.utc_time());
        if kind == "session" {
            self.read_header(&entry, out);
            return Ok(());
        }
        if !is_known(&kind) || kind == "message" && !message.role.is_present() {
            // The next entry names this one as its parent, and is no change of branch.
            self.last_entry = entry.id.string().map_or(self.last_entry, |id| hash(&*id));
            return Err(Unreadable);
        }
        // Ids are short, and the first format has none; with the time they are unique across files.
        let identity = entry
            .id
            .string()
            .unwrap_or_else(|| format!("{:?} {}", usage(message.usage), message.content.text().head(80)).into());
        let key = hash(format!("{identity} {:?} {}", out.at, message.call_id.word()));
        if !out.seen.insert(key) && (entry.id.is_present() || message.usage.is_present()) {
            return Ok(());
        }
        self.follow_tree(&entry, out);
        match &*kind {
            "message" => self.read_message(&message, key, out),
            "compaction" => {
                let tokens_before = Some(entry.tokens_before.count()).filter(|&tokens| tokens > 0);
                out.push(Kind::Compaction { automatic: None, tokens_before });
                out.push(Kind::injection(Source::Summary, "compaction summary", entry.summary.text()));
            }
            "branch_summary" => out.push(Kind::injection(Source::Summary, "branch summary", entry.summary.text())),
            "custom_message" => {
                out.push(Kind::injection(Source::Reminder, entry.custom_type.word(), entry.content.text()))
            }
            "context_edit" => {
                let replacement = entry.replacement.is_present().then(|| entry.replacement.get("content").text());
                out.push(Kind::Replaced { target: hash(&*entry.target_id.word()), replacement });
            }
            "session_info" => drop(entry.name.string().inspect(|name| out.facts.set_name(name))),
            _ => {}
        }
        // Summaries and cache warming cost tokens without being turns.
        out.aside = true;
        out.spend(key, None, usage(entry.usage));
        Ok(())
    }

    fn ceiling(&self, facts: &Facts, settings: &Settings) -> Ceiling {
        settings.ceiling(facts, self.provider.as_deref().unwrap_or_default())
    }
}

fn is_known(kind: &str) -> bool {
    const CONTEXT: [&str; 5] = ["message", "compaction", "branch_summary", "custom_message", "context_edit"];
    const OTHERS: [&str; 6] = ["model_change", "thinking_level_change", "session_info", "custom", "label", "usage"];
    CONTEXT.contains(&kind) || OTHERS.contains(&kind)
}

impl Pi {
    fn read_header(&mut self, header: &Entry<'_>, out: &mut Out<'_, '_>) {
        header.id.string().inspect(|id| out.facts.set_id(id));
        header.cwd.string().inspect(|folder| out.facts.enter(folder));
        self.forked_at = out.at.filter(|_| header.parent_session.or(header.branched_from).is_present());
    }

    /// Going back in the tree writes nothing: the next entry just has an earlier parent.
    fn follow_tree(&mut self, entry: &Entry<'_>, out: &mut Out<'_, '_>) {
        let Some(id) = entry.id.string() else { return };
        let names_parent = !entry.parent_id.0.is_empty();
        if names_parent && self.last_entry != 0 && hash(&*entry.parent_id.word()) != self.last_entry {
            out.push(Kind::Rewind);
        }
        self.last_entry = hash(&*id);
        out.entry = self.last_entry;
    }
}
