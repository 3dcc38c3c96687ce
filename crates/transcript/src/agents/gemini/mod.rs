//! Gemini CLI from 0.61 on. Its log is one of changes, so turns and spend are taken as they pass.

mod adapter;
mod hook_text;
mod launch;
mod layout;
mod messages;
mod originals;
mod record;
mod settings;
mod tools;

use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use self::adapter::GeminiAdapter;
use self::layout::{GeminiLayout, owner};
use self::originals::Originals;
use self::record::{Change, Record};
use self::settings::Settings;
use crate::dialect::{Dialect, Out, Unreadable};
use crate::json::Json;
use crate::layout::log_stem;
use crate::{Activity, Ceiling, Facts, Host, Kind, Place, Profile, hash, scan};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Gemini {
    phase: Phase,
    last_turn: Place,
    /// Whether it has compacted, and had no brief since.
    awaits_brief: bool,
    /// Of the message that brought the brief.
    brief: Place,
    originals: Originals,
}

/// A compaction has no record of its own, and begins just as a resume does.
#[derive(Default, Serialize, Deserialize)]
enum Phase {
    #[default]
    Talking,
    /// The chat was started anew.
    Restarted,
    /// Then this text came under the user's role. Only the next message tells whether it is a prompt or a summary.
    Holding { text: String, at: Option<Timestamp> },
    /// The messages that a compaction keeps are being written again, under new ids.
    Copying,
}

impl Dialect for Gemini {
    const PROFILE: Profile = Profile {
        name: "gemini",
        title: "Gemini CLI",
        compact: "/compress",
        restart: "run /clear",
        variables: &["GEMINI_CLI_HOME"],
        keeps_recent: true,
        edits_save: true,
        layout: &GeminiLayout,
        adapter: &GeminiAdapter,
        launch: &launch::LAUNCH,
    };

    type Settings = Settings;

    fn recognises(record: Json<'_>) -> bool {
        let record: Record = record.fields();
        record.session.is_present() && record.project_hash.is_present() || record.kind.word() == "gemini"
    }

    fn settings(host: &dyn Host, log: &Path, _: Option<&str>) -> Settings {
        Settings::load(host, log)
    }

    fn begin(&mut self, log: &Path, settings: &Settings, facts: &mut Facts) {
        facts.set_id(&log_stem(log));
        if let Some(session) = owner(log) {
            facts.set_parent(session);
        }
        if let Some(folder) = &settings.folder {
            facts.enter(folder);
        }
    }

    fn read<'a>(&mut self, line: &'a str, _: &Settings, out: &mut Out<'a, '_>) -> Result<(), Unreadable> {
        let record: Record = scan::parse(line)?;
        if record.id.is_present() {
            return self.read_message(&record, out);
        }
        if let Some(id) = record.session.string() {
            out.facts.set_id(&id);
        } else if record.set.or(record.patch).is_present() {
            self.read_change(record.set.or(record.patch).fields(), out);
        } else {
            self.rewind(&record.rewind_to.string().ok_or(Unreadable)?, out);
        }
        Ok(())
    }

    fn ceiling(&self, facts: &Facts, settings: &Settings) -> Ceiling {
        settings.ceiling(facts)
    }
}

impl Gemini {
    fn read_change<'a>(&mut self, change: Change<'a>, out: &mut Out<'a, '_>) {
        if let Some(title) = change.summary.string() {
            out.facts.title.set_agents_name(&title);
        }
        if change.session.is_present() {
            self.release(out);
            self.phase = Phase::Restarted;
        }
        for update in change.updates.items().into_iter().map(Json::fields::<Record>) {
            tools::read_masked(&update, out);
        }
        // 0.61 writes the whole list again, in place of a patch.
        for message in change.messages.items().into_iter().map(Json::fields::<Record>) {
            self.read_listed(&message, out);
        }
        if change.removed.or(change.messages).is_present() && matches!(self.phase, Phase::Copying) {
            self.phase = Phase::Talking;
        }
    }

    /// The message `id` goes, and all after it. A refused request takes only its prompt along, which ends no epoch.
    fn rewind(&mut self, id: &str, out: &mut Out<'_, '_>) {
        self.release(out);
        let first = self.originals.of(hash(id)).or(out.seen.place_of(hash(id))).unwrap_or(1);
        if first <= self.brief {
            (self.brief, self.awaits_brief) = (0, true);
            out.facts.drop_brief();
        }
        if first <= self.last_turn {
            out.push(Kind::Rewind);
        }
        out.note_activity(Activity::AwaitsPrompt);
        let here = hash(format!("rewind {}", out.seen.last_place()));
        out.seen.insert(here);
        out.take_place(here);
        if out.wants_everything() {
            out.facts.lineage.fork(first - 1);
        }
    }
}
