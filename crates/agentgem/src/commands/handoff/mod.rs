//! `handoff`: prints a session's brief, copies it, or starts an agent with it.

mod clipboard;
mod start;

use anyhow::Result;
use clap::Args;
use hygiene::advice;
use logs::Session;
use query::choice::{self, Purpose};
use query::{Handoff, HandoffQuery};
use transcript::Agent;

use crate::app::{self, App};
use crate::arguments::{SessionArg, agent_parser, misuse};
use crate::view::{style, words};

#[derive(Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    session: SessionArg,
    /// At most this many bytes, from 1000 to 9000
    #[arg(long, value_name = "N", default_value_t = HandoffQuery::MAX_BYTES, value_parser = parse_bytes)]
    #[arg(allow_negative_numbers = true)]
    bytes: usize,
    /// Put it on the clipboard; over SSH, on that of your terminal
    #[arg(long)]
    copy: bool,
    /// Start this agent with it, in the session's folder
    #[arg(long, value_name = "AGENT", value_parser = agent_parser(), conflicts_with = "copy")]
    to: Option<Agent>,
}

fn parse_bytes(text: &str) -> Result<usize, String> {
    let (min, max) = (HandoffQuery::MIN_BYTES, HandoffQuery::MAX_BYTES);
    let bytes = text.trim().parse().ok().filter(|bytes| (min..=max).contains(bytes));
    bytes.ok_or_else(|| format!("give a number from {min} to {max}"))
}

pub(crate) fn run(mut app: App, arguments: &Arguments) -> Result<()> {
    if app.json && arguments.to.is_some() {
        misuse("--to gives the terminal to the agent, so there is no JSON to print; leave out --json").exit();
    }
    let session = app.find_session(&arguments.session, Purpose::Handoff)?;
    let handoff = brief(&mut app, &session, arguments.bytes)?;
    if let Some(agent) = arguments.to {
        let folders = app.settings().folders.clone();
        // The agent takes this process's place, and nothing is dropped then.
        drop(app);
        return Err(start::agent(agent, &session, &handoff.text, &folders));
    }

    let copied = arguments.copy.then(|| clipboard::copy(&handoff.text));
    if app.json || !matches!(copied, Some(Ok(_))) {
        app.show(&handoff, |Handoff { text }| text.clone() + if text.len() < arguments.bytes { "\n" } else { "" })?;
    }
    match copied {
        None => {}
        Some(Ok(destination)) => {
            app::remark(&confirmation(&destination, &session, handoff.text.len()));
            if choice::is_carried_over(&mut app.client, &session) {
                let agent = session.agent.profile();
                app::remark(&format!(
                    "In its own {} there is no need to paste. {}\n",
                    agent.title,
                    advice::with_carry(agent)
                ));
            }
        }
        Some(Err(error)) => return Err(error.context("the brief was printed, since it could not be copied")),
    }
    Ok(())
}

/// The brief of `session`, harmless in a terminal, with room for a newline within `bytes`. Asking for it is noted.
pub(super) fn brief(app: &mut App, session: &Session, bytes: usize) -> Result<Handoff> {
    let bytes = Some((bytes - 1).max(HandoffQuery::MIN_BYTES));
    let mut handoff = app.client.ask(&HandoffQuery { subject: session.log(&app.settings().folders).into(), bytes })?;
    // Unlike in a view, a tab stays one byte.
    handoff.text.retain(|character| matches!(character, '\n' | '\t') || !transcript::is_invisible(character));
    choice::note_handoff(app.settings(), session);
    Ok(handoff)
}

fn confirmation(destination: &clipboard::Destination, session: &Session, bytes: usize) -> String {
    let id = style::safe(session.short_id());
    let brief = format!("the brief of session {id} ({} bytes)", words::exact(bytes as u64));
    match destination {
        clipboard::Destination::Desktop => format!("Copied {brief} to the clipboard.\n"),
        clipboard::Destination::Terminal { passed_over } => {
            let reasons: String = passed_over.iter().map(|reason| format!("note: {}\n", style::safe(reason))).collect();
            format!(
                "{reasons}Asked the terminal to copy {brief}. Not all terminals do that (OSC 52);\n\
                 if there is nothing to paste, `agentgem handoff {id}` prints it.\n"
            )
        }
    }
}
