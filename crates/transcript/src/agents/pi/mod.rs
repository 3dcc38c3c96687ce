//! Pi, in session formats 1 to 3.

mod adapter;
mod launch;
mod layout;
mod messages;
mod record;
mod settings;
mod tools;

use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use self::adapter::PiAdapter;
use self::layout::{PiLayout, owner};
use self::record::{Record, usage};
use self::settings::Settings;
use crate::dialect::{Dialect, Out, Unreadable};
use crate::json::Json;
use crate::layout::log_stem;
use crate::scan;
use crate::{Ceiling, Facts, Host, Kind, Place, Profile, Source, Tier, hash};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Pi {
    provider: Option<String>,
    /// When this file was forked from another. Older entries are copies.
    forked_at: Option<Timestamp>,
    last_entry: u64,
    tier: Tier,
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
        layout: &PiLayout,
        adapter: &PiAdapter,
        launch: &launch::LAUNCH,
    };

    type Settings = Settings;

    fn recognises(record: Json<'_>) -> bool {
        let entry: Record = record.fields();
        match &*entry.kind.word() {
            "session" => entry.cwd.is_present(),
            "message" => entry.message.is_some_and(|message| message.role.is_present()),
            kind => matches!(kind, "model_change" | "thinking_level_change"),
        }
    }

    fn settings(host: &dyn Host, log: &Path, start_folder: Option<&str>) -> Settings {
        Settings::load(host, log, start_folder)
    }

    fn begin(&mut self, log: &Path, _: &Settings, facts: &mut Facts) {
        facts.set_id(log_stem(log).rsplit('_').next().unwrap_or_default());
        if let Some(session) = owner(log) {
            facts.set_parent(session);
        }
    }

    fn read<'a>(&mut self, line: &'a str, settings: &Settings, out: &mut Out<'a, '_>) -> Result<(), Unreadable> {
        let entry: Record = scan::parse(line)?;
        let kind = entry.kind.word();
        let message = entry.message.unwrap_or_default();
        out.at = entry.timestamp.utc_time().or_else(|| message.timestamp.utc_time());
        if kind == "session" {
            self.read_header(&entry, out);
            return Ok(());
        }
        if kind == "title" {
            out.facts.title.set_agents_name(&entry.title.word());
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
            "message" => self.read_message(&message, key, settings, out),
            "compaction" => {
                let tokens_before = Some(entry.tokens_before.count()).filter(|&tokens| tokens > 0);
                out.push(Kind::Compaction { key: Some(key), automatic: None, tokens_before });
                out.push(Kind::injection(Source::Summary, "compaction summary", entry.summary.text()));
            }
            "branch_summary" => out.push(Kind::injection(Source::Summary, "branch summary", entry.summary.text())),
            "custom_message" => out.added_by_hook(Source::Reminder, entry.custom_type.word(), entry.content.text()),
            "context_edit" => {
                let replacement = entry.replacement.is_present().then(|| entry.replacement.get("content").text());
                out.push(Kind::Replaced { target: hash(&*entry.target_id.word()), replacement });
            }
            "session_info" => out.facts.title.set_users_name(&entry.name.word()),
            "title_change" => out.facts.title.set_agents_name(&entry.title.word()),
            "service_tier_change" => {
                self.tier = Tier::of_service(&entry.service_tier.get("openai").or(entry.service_tier).word())
            }
            "reset_boundary" => go_back(Some(0), out),
            _ => {}
        }
        // Summaries and cache warming cost tokens without being turns.
        out.aside = true;
        self.spend(key, entry.provider, entry.model.string(), entry.usage, settings, out);
        Ok(())
    }

    fn ceiling(&self, facts: &Facts, settings: &Settings) -> Ceiling {
        settings.ceiling(facts, self.provider.as_deref().unwrap_or_default())
    }
}

/// `to` is `None` where the log lacks that entry.
fn go_back(to: Option<Place>, out: &mut Out<'_, '_>) {
    out.push(Kind::Rewind);
    if let Some(place) = to.filter(|_| out.wants_everything()) {
        out.facts.lineage.fork(place);
    }
}

fn is_known(kind: &str) -> bool {
    const CONTEXT: [&str; 5] = ["message", "compaction", "branch_summary", "custom_message", "context_edit"];
    const OTHERS: [&str; 6] = ["model_change", "thinking_level_change", "session_info", "custom", "label", "usage"];
    const OH_MY_PI: [&str; 9] = [
        "credential_pin",
        "mcp_tool_selection",
        "mode_change",
        "model_usage",
        "reset_boundary",
        "service_tier_change",
        "session_init",
        "title_change",
        "ttsr_injection",
    ];
    CONTEXT.contains(&kind) || OTHERS.contains(&kind) || OH_MY_PI.contains(&kind)
}

impl Pi {
    fn read_header(&mut self, header: &Record<'_>, out: &mut Out<'_, '_>) {
        if let Some(id) = header.id.string() {
            out.facts.set_id(&id);
        }
        if let Some(folder) = header.cwd.string() {
            out.facts.enter(&folder);
        }
        if let Some(title) = header.title.string() {
            out.facts.title.set_agents_name(&title);
        }
        self.forked_at = out.at.filter(|_| header.parent_session.or(header.branched_from).is_present());
    }

    /// Going back in the tree writes nothing: the next entry just has an earlier parent.
    fn follow_tree(&mut self, entry: &Record<'_>, out: &mut Out<'_, '_>) {
        let Some(id) = entry.id.string() else { return };
        let parent = hash(&*entry.parent_id.word());
        out.take_place(hash(&*id));
        if !entry.parent_id.0.is_empty() && self.last_entry != 0 && parent != self.last_entry {
            go_back(if entry.parent_id.is_present() { out.seen.place_of(parent) } else { Some(0) }, out);
        }
        self.last_entry = hash(&*id);
        out.handle = self.last_entry;
    }
}
