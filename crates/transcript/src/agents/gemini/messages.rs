//! The messages of a session. A reply is written up to three times under one id, each time with more in it.

use super::record::{Record, parts};
use super::{Gemini, Phase, hook_text, tools};
use crate::dialect::{Out, Unreadable};
use crate::json::{Json, fields};
use crate::{Activity, Kind, Reply, Source, Terms, Text, hash};

const SESSION_CONTEXT: &str = "<session_context>";
const USERS_COMMAND: &str = "I ran the following shell command";
const ATTACHMENTS: &str = "--- Content from referenced files ---";

fields! { struct Thought { subject, description } }

impl Gemini {
    pub(super) fn read_message<'a>(&mut self, message: &Record<'a>, out: &mut Out<'a, '_>) -> Result<(), Unreadable> {
        let (kind, key) = (message.kind.word(), hash(&*message.id.word()));
        if !["user", "gemini", "info", "warning", "error"].contains(&&*kind) {
            return Err(Unreadable);
        }
        // What a model has really said names the model. The client's own words for it, and its copies, do not.
        let is_served = message.model.or(message.tokens).is_present();
        let is_new = !out.seen.contains(key);
        out.at = message.timestamp.utc_time();
        if is_new && kind == "gemini" && !is_served {
            self.compact(key, out);
        } else if is_new {
            self.release(out);
        }
        if is_new {
            out.seen.insert(key);
            out.take_place(key);
        }
        let (place, awaited_brief) = (out.seen.place_of(key).unwrap_or_default(), self.awaits_brief);
        match &*kind {
            "gemini" if is_served => self.read_reply(message, key, is_new, out),
            "user" if is_new && matches!(self.phase, Phase::Copying) => self.originals.note_copy(message, key),
            "user" if is_new => {
                self.originals.note_prompt(message, place);
                self.read_user(message, out);
            }
            "warning" | "error" if is_new => out.push(Kind::Notice { text: message.content.text() }),
            _ => {}
        }
        if awaited_brief && !self.awaits_brief {
            self.brief = place;
        }
        Ok(())
    }

    /// One of a whole list, which has new times, and may give old results under new ids.
    pub(super) fn read_listed<'a>(&mut self, message: &Record<'a>, out: &mut Out<'a, '_>) {
        if message.parts().iter().any(|part| part.response.is_present()) {
            tools::read_masked(message, out);
        } else if !out.seen.contains(hash(&*message.id.word())) {
            let _ = self.read_message(message, out);
        }
    }

    /// The text that was held back is a summary, since the client itself has answered it.
    fn compact(&mut self, key: u64, out: &mut Out<'_, '_>) {
        if let Phase::Holding { text, .. } = &mut self.phase {
            out.push(Kind::Compaction { key: Some(key), automatic: None, tokens_before: None });
            out.push(Kind::injection(Source::Summary, "compaction summary", std::mem::take(text).into()));
            (self.phase, self.awaits_brief) = (Phase::Copying, true);
        }
    }

    /// The text that was held back, if any, is the first prompt after a resume.
    pub(super) fn release(&mut self, out: &mut Out<'_, '_>) {
        if let Phase::Holding { text, at } = &mut self.phase {
            let now = std::mem::replace(&mut out.at, *at);
            out.user_message(vec![std::mem::take(text).into()], 0);
            (self.phase, out.at) = (Phase::Talking, now);
        }
    }

    fn read_user<'a>(&mut self, message: &Record<'a>, out: &mut Out<'a, '_>) {
        let all = message.parts();
        for part in all.iter().filter(|part| part.response.is_present()) {
            tools::read_result(part.response, Json::default(), &mut self.awaits_brief, out);
        }
        let images = all.iter().filter(|part| part.data.is_present()).count() as u32;
        let texts: Vec<_> = all.iter().filter(|part| part.text.is_string()).map(|part| part.text.text()).collect();
        let (mut typed, mut attached, mut hooks) = (Vec::new(), Vec::new(), Vec::new());
        for text in texts {
            match text.head(64).trim_start() {
                head if head.starts_with(hook_text::OPENING) => hooks.push(text.clone()),
                head if head.starts_with(ATTACHMENTS) || !attached.is_empty() => attached.push(text.clone()),
                head if head.starts_with(SESSION_CONTEXT) => {
                    out.push(Kind::injection(Source::Startup, "session context", text.clone()))
                }
                head if head.starts_with(USERS_COMMAND) => {
                    out.push(Kind::injection(Source::Reminder, "command", text.clone()))
                }
                _ => typed.push(text.clone()),
            }
        }
        // A custom command is logged with the text that it stands for.
        let shown = Text::lines(parts(message.typed).iter().map(|part| part.text.text()).collect());
        if shown.head(8).starts_with('/') {
            out.push(Kind::injection(Source::Skill, "custom command", Text::lines(typed)));
            out.prompt(shown, images);
        } else if let (Phase::Restarted, [only], 1) = (&self.phase, &typed[..], all.len()) {
            self.phase = Phase::Holding { text: only.decode().into_owned(), at: out.at };
            if !only.decode().contains("<state_snapshot") {
                out.note_activity(Activity::Working);
            }
        } else if !typed.is_empty() {
            self.phase = Phase::Talking;
            out.user_message(typed, images);
        }
        if !attached.is_empty() {
            out.push(Kind::injection(Source::Reminder, "attached file", Text::lines(attached)));
        }
        hooks.iter().for_each(|text| hook_text::read(&text.decode(), &mut self.awaits_brief, out));
    }

    fn read_reply<'a>(&mut self, message: &Record<'a>, key: u64, is_new: bool, out: &mut Out<'a, '_>) {
        self.phase = Phase::Talking;
        let usage = message.usage();
        if usage.prompt() > 0 && out.seen.insert(!key) {
            if let Some(model) = message.model.string() {
                out.facts.set_model(&model);
            }
            out.turn(Reply::new(key, usage, false));
            out.spend(key, message.model.string(), usage, Terms::default());
            self.last_turn = out.seen.place_of(key).unwrap_or_default();
        }
        if is_new {
            for Thought { subject, description } in message.thoughts.items().into_iter().map(Json::fields) {
                out.push(Kind::Thinking {
                    text: Text::lines(vec![subject.text(), description.text()]),
                    sealed_bytes: 0,
                });
            }
            message.parts().iter().filter(|part| !part.thought.is_true()).for_each(|part| out.say(part.text.text()));
            out.note_activity(Activity::AwaitsPrompt);
        }
        tools::read_calls(message.calls, &mut self.awaits_brief, out);
    }
}
