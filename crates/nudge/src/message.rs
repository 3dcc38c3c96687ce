//! The words of a nudge.

use hygiene::{Verdict, short};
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

    /// What stands under the title of a notification. GNOME shows only its first line, or else joins them all.
    fn body(&self) -> String {
        let names = self.names.iter().map(|names| format!("{names}."));
        [self.size.clone()].into_iter().chain(names).chain([self.advice.clone()]).collect::<Vec<_>>().join("\n")
    }

    /// For showing inside the session, where its names would say nothing.
    pub fn in_session(&self) -> String {
        format!("{TITLE}. {} {}", self.size, self.advice)
    }
}

fn visible(text: &str) -> String {
    text.replace(is_invisible, "")
}

/// The nudge that tells how a session stands now, unless that is bounded. It reads the agent's settings.
pub fn compose(summary: &Summary, settings: &Settings) -> Option<(Nudge, Message)> {
    let (standing, verdict) = (&summary.standing, summary.standing.now.verdict);
    let raised = standing.nudge.as_ref().filter(|_| verdict > Verdict::Bounded)?.nudge_for(verdict);
    let (context, tokens) = (&standing.context, standing.context.tokens?);
    let message = Message::about(summary, tokens, settings);
    // Only `last_active` is corrected for a log from another time zone.
    let correction = standing.last_turn_at.map(|at| summary.last_active.duration_since(at)).unwrap_or_default();
    let nudge = Nudge {
        agent: summary.log.agent,
        session: summary.id.clone(),
        project: summary.project.clone(),
        branch: summary.branch.clone(),
        turn: raised.turn,
        turn_at: raised.at.and_then(|at| at.checked_add(correction).ok()).unwrap_or(summary.started),
        verdict,
        tokens,
        limit: context.limit,
        turns_left: context.turns_left,
        title: TITLE.to_owned(),
        body: message.body(),
    };
    Some((nudge, message))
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
