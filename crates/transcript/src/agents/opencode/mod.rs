//! OpenCode 1.x and 2.x, whose rows reach us as lines.

mod adapter;
mod ceiling;
mod launch;
mod layout;
mod prompts;
mod record;
mod replies;
mod settings;
mod tables;
mod tools;

use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use self::adapter::OpencodeAdapter;
use self::layout::{OpencodeLayout, owner};
use self::prompts::Prompts;
use self::record::{Line, Message, Row, Times, parts};
use self::settings::Settings;
use self::tools::Pruning;
use crate::dialect::{Dialect, Out, Unreadable};
use crate::json::Json;
use crate::layout::log_stem;
use crate::{Activity, Ceiling, Facts, Host, Kind, Profile, Source, hash, scan};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Opencode {
    is_second_line: bool,
    provider: Option<String>,
    /// A fork's copies are older.
    created: Option<Timestamp>,
    /// The first row that the user has taken back. The next prompt deletes it and all after it.
    revert: Option<u64>,
    is_reverted: bool,
    prompts: Prompts,
    pruning: Pruning,
}

impl Dialect for Opencode {
    const PROFILE: Profile = Profile {
        name: "opencode",
        title: "OpenCode",
        compact: "/compact",
        restart: "run /new",
        variables: &[
            "OPENCODE_CONFIG",
            "OPENCODE_CONFIG_DIR",
            "OPENCODE_DB",
            "OPENCODE_DISABLE_AUTOCOMPACT",
            "OPENCODE_EXPERIMENTAL_OUTPUT_TOKEN_MAX",
            "XDG_CONFIG_HOME",
            "XDG_DATA_HOME",
        ],
        keeps_recent: true,
        edits_save: true,
        layout: &OpencodeLayout,
        adapter: &OpencodeAdapter,
        launch: &launch::LAUNCH,
    };

    type Settings = Settings;

    fn recognises(record: Json<'_>) -> bool {
        record.fields::<Line>().table.word().starts_with("session")
    }

    fn settings(host: &dyn Host, _: &Path, start_folder: Option<&str>) -> Settings {
        Settings::load(host, start_folder)
    }

    fn begin(&mut self, log: &Path, _: &Settings, facts: &mut Facts) {
        facts.set_id(&log_stem(log));
        if let Some(session) = owner(log) {
            facts.set_parent(session);
        }
    }

    fn read<'a>(&mut self, line: &'a str, settings: &Settings, out: &mut Out<'a, '_>) -> Result<(), Unreadable> {
        let line: Line = scan::parse(line)?;
        if line.table.is_present() {
            self.read_header(&line, out);
            return Ok(());
        }
        let is_open = line.open.is_present();
        let line = if is_open { line.open.fields() } else { line };
        let message: Message = line.data.fields();
        let times: Times = message.time.fields();
        let key = hash(format!("{} {} {:?}", times.created.0, times.completed.0, message.usage()));
        let row = Row { message, parts: line.parts.or(message.content), key };
        out.at = times.created.utc_time();
        let id = line.id.string().map(|id| hash(&*id)).filter(|_| !is_open);
        if id.is_some_and(|id| !out.seen.insert(id)) {
            return Ok(());
        }
        self.is_reverted |= id.is_some() && id == self.revert;

        match &*line.kind.or(message.role).word() {
            _ if is_open && self.is_reverted => {}
            _ if is_open => note_open_row(&row, out),
            _ if self.is_reverted => {
                out.aside = true;
                self.spend(&row, settings, out);
            }
            "user" => self.prompts.read(&row, out),
            "assistant" if message.summary.is_true() => self.read_summary(&row, settings, out),
            "assistant" => self.read_reply(&row, settings, out),
            "compaction" => self.read_summary(&row, settings, out),
            "synthetic" | "system" => out.added_by_hook(Source::Reminder, "reminder", message.text.text()),
            "skill" => out.push(Kind::injection(Source::Skill, "skill", message.text.text())),
            "idle" => out.note_activity(Activity::AwaitsPrompt),
            // What the model sees of a user's command follows as a synthetic row.
            "shell" => {}
            kind if kind.ends_with("-switched") => {}
            _ => return Err(Unreadable),
        }
        Ok(())
    }

    fn ceiling(&self, facts: &Facts, settings: &Settings) -> Ceiling {
        ceiling::of(facts, self.provider.as_deref().unwrap_or_default(), self.is_second_line, settings)
    }
}

impl Opencode {
    fn read_header(&mut self, header: &Line<'_>, out: &mut Out<'_, '_>) {
        self.is_second_line = header.table.word() != "session";
        self.created = header.created.utc_time();
        self.revert = header.revert.string().map(|id| hash(&*id));
        if let Some(id) = header.id.string() {
            out.facts.set_id(&id);
        }
        if let Some(folder) = header.directory.string() {
            out.facts.enter(&folder);
        }
        let is_placeholder = |title: &str| title.starts_with("New session - ") || title.starts_with("Child session - ");
        if let Some(title) = header.title.string().filter(|title| !is_placeholder(title)) {
            out.facts.title.set_agents_name(&title);
        }
    }
}

/// It is read again and again until it is done, so it may change nothing but the activity.
fn note_open_row(row: &Row<'_>, out: &mut Out<'_, '_>) {
    let asks = parts(row.parts).iter().any(tools::awaits_answer);
    out.note_activity(if asks { Activity::AwaitsAnswer } else { Activity::Working });
}
