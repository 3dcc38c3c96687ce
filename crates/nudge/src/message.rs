//! The words of a nudge.

use hygiene::short;
use logs::{Adviser, Session, Summary};
use serde::{Deserialize, Serialize};
use settings::Settings;
use store::nudges::Nudge;
use transcript::{is_invisible, one_line};

const TITLE: &str = "AgentGem — context is heavy";
const NAME_WIDTH: usize = 48;

/// The sentences of a nudge, from which each channel takes those that it needs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Message {
    /// Which session it is about, unless the user wants no names.
    names: Option<String>,
    size: String,
    advice: String,
}

impl Message {
    fn about(summary: &Summary, tokens: u64, settings: &Settings) -> Self {
        let (adviser, is_minimal) = (Adviser::new(settings), settings.nudge.minimal);
        let session = &adviser.session(summary);
        let advice = if is_minimal { Some(adviser.remedy(summary, None)) } else { session.advice.clone() };
        Self {
            names: (!is_minimal).then(|| visible(&names(session))),
            size: size(session, tokens),
            advice: visible(&advice.unwrap_or_default()),
        }
    }

    /// What stands under the title of a notification.
    fn body(&self) -> String {
        let lines = self.names.iter().chain([&self.size, &self.advice]);
        lines.map(String::as_str).collect::<Vec<_>>().join("\n")
    }

    /// For showing inside the session, where its names would say nothing.
    pub fn in_session(&self) -> String {
        format!("{TITLE}. {} {}", self.size, self.advice)
    }
}

fn visible(text: &str) -> String {
    text.replace(is_invisible, "")
}

/// The nudge that stands for a session, if its last turn is its own. It has no body until [`compose`] gives it one.
pub fn standing(summary: &Summary) -> Option<Nudge> {
    let turn = summary.standing.nudge.filter(|_| summary.standing.own_last_reply.is_some())?;
    let context = &summary.standing.context;
    Some(Nudge {
        agent: summary.log.agent,
        session: summary.id.clone(),
        project: summary.project.clone(),
        branch: summary.branch.clone(),
        turn: turn.turn,
        // With no time of its own, the turn gets one that is the same at every look.
        turn_at: turn.at.unwrap_or(summary.started.min(summary.last_active)),
        verdict: turn.verdict,
        tokens: context.tokens?,
        limit: context.limit,
        turns_left: context.turns_left,
        title: TITLE.to_owned(),
        body: String::new(),
    })
}

/// Puts `nudge` into words. That reads the agent's settings, so it waits until there is someone to tell.
pub fn compose(nudge: Nudge, summary: &Summary, settings: &Settings) -> (Nudge, Message) {
    let message = Message::about(summary, nudge.tokens, settings);
    (Nudge { body: message.body(), ..nudge }, message)
}

/// People run several sessions in one repository, so the project alone does not tell which this is.
fn names(session: &Session) -> String {
    let branch = session.branch.as_deref();
    let is_telling = branch.is_some_and(|branch| !matches!(branch, "main" | "master"));
    let task = if is_telling { branch } else { session.title.as_deref().or(branch) };
    let agent = format!("{} {}", session.agent.profile().title, one_line(session.short_id(), NAME_WIDTH));
    let names = [Some(session.project_name()), task].into_iter().flatten().map(|name| one_line(name, NAME_WIDTH));
    names.chain([agent]).collect::<Vec<_>>().join(" · ")
}

fn size(session: &Session, tokens: u64) -> String {
    let context = &session.context;
    let about = if context.estimated { "about " } else { "" };
    let guess = if context.limit_guessed { ", by a guessed limit" } else { "" };
    let percent = hygiene::percent(context.fill().unwrap_or_default());
    let distance = context.distance_to_limit().map(|distance| format!(", {distance}")).unwrap_or_default();
    let verdict = session.now.verdict;
    format!("Now {verdict}: {about}{} of {} tokens ({percent}{guess}){distance}.", short(tokens), short(context.limit))
}
