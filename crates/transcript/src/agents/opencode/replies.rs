//! The rows that a model has written: replies and summaries.

use super::record::{Message, Part, Row, Times, parts};
use super::settings::Settings;
use super::{Opencode, tools};
use crate::dialect::Out;
use crate::facts::update;
use crate::terms::is_local;
use crate::{Activity, Kind, Reply, Source, Terms, Text};

impl Opencode {
    pub(super) fn read_reply<'a>(&mut self, row: &Row<'a>, settings: &Settings, out: &mut Out<'a, '_>) {
        let (Row { message, key, .. }, parts) = (row, parts(row.parts));
        let (usage, (provider, model)) = (message.usage(), message.route());
        let inherited = out.at.is_some() && out.at < self.created;
        let turn = match usage.prompt() {
            // A user's own command, a refused request and one that was stopped have no finish.
            0 if !message.finish.is_present() || message.error.is_present() => None,
            0 => out.estimate(*key, model.string().as_deref(), inherited),
            _ => Some(Reply::new(*key, usage, inherited)),
        };
        self.pruning.apply(out);
        if let Some(turn) = turn {
            if let Some(model) = model.string() {
                out.facts.set_model(&model);
            }
            update(&mut self.provider, &provider.word());
            out.turn(turn);
        }
        self.spend(row, settings, out);
        let is_users_command = turn.is_none() && parts.len() == 1 && !message.error.is_present();
        for part in &parts {
            match &*part.kind.word() {
                "text" => out.say(part.text.text()),
                "reasoning" => out.push(Kind::Thinking { text: part.text.text(), sealed_bytes: 0 }),
                "tool" if is_users_command => tools::read_users_command(part, out),
                "tool" => tools::read(part, &mut self.pruning, out),
                _ => {}
            }
        }
        out.at = message.time.fields::<Times>().completed.utc_time().or(out.at);
        note_error(message, out);
        let goes_on = message.finish.word() == "tool-calls" && !message.error.is_present();
        out.note_activity(if goes_on { Activity::Working } else { Activity::AwaitsPrompt });
    }

    pub(super) fn read_summary<'a>(&mut self, row: &Row<'a>, settings: &Settings, out: &mut Out<'a, '_>) {
        let message = &row.message;
        if message.status.word() == "completed" || message.finish.is_present() && !message.error.is_present() {
            let automatic = message.reason.string().map(|reason| reason == "auto").or(self.prompts.is_automatic);
            let is_text = |part: &Part<'_>| part.kind.word() == "text";
            let texts = parts(row.parts).into_iter().filter(is_text).map(|part| part.text).chain([message.summary]);
            let summary = Text::lines(texts.filter(|text| text.is_string()).map(|text| text.text()).collect());
            out.push(Kind::Compaction { key: Some(row.key), automatic, tokens_before: None });
            out.push(Kind::injection(Source::Summary, "compaction summary", summary));
            out.note_activity(if automatic == Some(true) { Activity::Working } else { Activity::AwaitsPrompt });
        } else {
            note_error(message, out);
            out.note_activity(Activity::AwaitsPrompt);
        }
        out.aside = true;
        self.spend(row, settings, out);
    }

    pub(super) fn spend<'a>(&self, row: &Row<'a>, settings: &Settings, out: &mut Out<'a, '_>) {
        let ((provider, model), logged_cost) = (row.message.route(), row.message.cost.dollars());
        let provider = provider.word();
        let is_local = logged_cost.is_none() && is_local(&provider, settings.is_loopback(&provider), &model.word());
        out.spend(row.key, model.string(), row.message.usage(), Terms { is_local, logged_cost, ..Terms::default() });
    }
}

fn note_error<'a>(message: &Message<'a>, out: &mut Out<'a, '_>) {
    if message.error.is_present() {
        let error = message.error;
        out.push(Kind::Notice { text: error.get("data").or(error).get("message").or(error.get("name")).text() });
    }
}
