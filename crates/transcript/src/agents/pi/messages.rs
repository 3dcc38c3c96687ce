//! The messages of a Pi session, by role.

use std::borrow::Cow;

use super::record::{Block, Message, logged_cost, usage};
use super::settings::Settings;
use super::{Pi, tools};
use crate::dialect::Out;
use crate::facts::update;
use crate::json::Json;
use crate::terms::{is_local, served_model};
use crate::{Activity, Kind, Reply, Source, Terms, Text, Tier};

/// Pi has no tool that asks the user. These are the usual names of those that extensions add.
const ASKING_TOOLS: [&str; 4] = ["ask", "ask_user", "question", "questionnaire"];

impl Pi {
    pub(super) fn read_message<'a>(
        &mut self,
        message: &Message<'a>,
        key: u64,
        settings: &Settings,
        out: &mut Out<'a, '_>,
    ) {
        match &*message.role.word() {
            "assistant" => self.read_reply(message, key, settings, out),
            "toolResult" => {
                tools::read_result(message, out);
                out.aside = true;
                self.spend(key, Json::default(), None, message.usage, settings, out);
            }
            "user" if message.attribution.word() != "agent" && !message.synthetic.is_true() => read_user(message, out),
            "system" => {
                let sections = message.sections.entries().into_iter().map(|(_, section)| section.text());
                let parts = [message.content.text()].into_iter().chain(sections).chain([message.tools.0.into()]);
                out.push(Kind::injection(Source::Startup, "system prompt", Text::lines(parts.collect())));
            }
            "bashExecution" => {
                let text = Text::lines(vec![message.command.text(), message.output.text()]);
                let kept_out = message.excluded.is_true();
                out.push(if kept_out {
                    Kind::Notice { text }
                } else {
                    Kind::injection(Source::Reminder, "command", text)
                });
            }
            _ => out.push(Kind::injection(Source::Reminder, "extension message", message.content.text())),
        }
    }

    /// Without a `provider` and a `model` of its own, a request went where the last reply did.
    pub(super) fn spend<'a>(
        &self,
        key: u64,
        provider: Json<'_>,
        model: Option<Cow<'a, str>>,
        counters: Json<'_>,
        settings: &Settings,
        out: &mut Out<'a, '_>,
    ) {
        if !counters.is_present() {
            return;
        }
        let provider = provider.string().or(self.provider.as_deref().map(Cow::from)).unwrap_or_default();
        let name = model.as_deref().or(out.facts.model.as_deref()).unwrap_or_default();
        let logged_cost = logged_cost(counters);
        let is_local = logged_cost.is_none() && is_local(&provider, settings.is_loopback(&provider), name);
        let tier = if provider.starts_with("openai") { self.tier } else { Tier::Standard };
        out.spend(key, model, usage(counters), Terms { tier, is_local, logged_cost, ..Terms::default() });
    }

    fn read_reply<'a>(&mut self, message: &Message<'a>, key: u64, settings: &Settings, out: &mut Out<'a, '_>) {
        let usage = usage(message.usage);
        let failed = matches!(&*message.stop_reason.word(), "error" | "aborted");
        let inherited = out.at.is_some() && out.at < self.forked_at;
        if out.at >= self.forked_at {
            // The copies are over, so from here on an earlier time only means that the clock went back.
            self.forked_at = None;
        }
        let turn = match usage.prompt() {
            _ if failed => None,
            0 => out.estimate(key, message.model.string().as_deref(), inherited),
            _ => Some(Reply::new(key, usage, inherited)),
        };
        if let Some(turn) = turn {
            if let Some(model) = message.model.string() {
                out.facts.set_model(&model);
            }
            update(&mut self.provider, &message.provider.word());
            out.turn(turn);
        }
        out.aside = failed;
        let model = served_model(message.model.string(), message.served_by.string());
        self.spend(key, message.provider, model, message.usage, settings, out);
        out.aside = false;
        out.note_activity(Activity::AwaitsPrompt);
        if failed {
            // Pi sends nothing of a failed reply again, but the person saw what there was of it.
            let said = message.content.items().into_iter().map(|block| block.fields::<Block>().text);
            let parts = said.chain([message.error]).filter(|text| text.is_present()).map(Json::text);
            return out.push(Kind::Notice { text: Text::lines(parts.collect()) });
        }
        for block in message.content.items().into_iter().map(Json::fields::<Block>) {
            match &*block.kind.word() {
                "text" => out.say(block.text.text()),
                "thinking" => {
                    out.push(Kind::Thinking { text: block.thinking.text(), sealed_bytes: block.signature.0.len() })
                }
                "toolCall" => {
                    out.push(Kind::ToolCall(tools::call(&block)));
                    if ASKING_TOOLS.contains(&&*block.name.word()) {
                        out.note_activity(Activity::AwaitsAnswer);
                    }
                }
                _ => {}
            }
        }
    }
}

/// Pi puts a skill's text in place of the command that called it, and keeps only the words that followed.
fn read_user<'a>(message: &Message<'a>, out: &mut Out<'a, '_>) {
    let (text, images) = Text::with_images(message.content);
    let head = text.head(200);
    let skill = head.strip_prefix("<skill name=\"").and_then(|rest| rest.split('"').next());
    let command = skill.map(|skill| format!("/skill:{skill}"));
    out.user_message(vec![text], images);
    if let Some(command) = command.filter(|_| !out.has_prompt()) {
        out.prompt(command.into(), 0);
    }
}
