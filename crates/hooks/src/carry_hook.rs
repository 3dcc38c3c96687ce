//! Gives a session that has lost its context a brief. A wrong brief is worse than none.

use std::path::Path;

use anyhow::Result;
use logs::{Log, short_id};
use query::{Client, HandoffQuery, LastEpoch, LastEpochQuery, StatusLineQuery};
use settings::Settings;
use store::carry::{CarryNotes, Progress};
use store::nudges::{Channel, NudgeEntry, NudgeLog, Outcome};
use transcript::{Agent, CarryEvent, Previous, one_line};

use crate::leaving::Leavings;

const ID_WIDTH: usize = 48;

/// What to print for the `input` that `agent` gives its hook.
pub fn answer(agent: Agent, input: &str, settings: Settings) -> Result<Option<String>> {
    let event = agent.adapter().carry().read(input, &settings.machine());
    let Some(event) = event.filter(|_| settings.carry.enabled) else { return Ok(None) };
    let leavings = Leavings::new(agent, &settings.folders);
    let mut client = Client::new(settings);
    match event {
        CarryEvent::Compacted { log } => after_compaction(&mut client, Log::new(agent, log)),
        CarryEvent::Continued { log, is_compacted } => {
            let log = Log::new(agent, log);
            let epoch = client.ask(&LastEpochQuery(log.clone().into()))?;
            let is_owed = if epoch.first_turn.is_none() { !epoch.has_brief } else { is_compacted };
            if is_owed { after_compaction(&mut client, log) } else { Ok(None) }
        }
        CarryEvent::Working { log, has_rivals } => {
            let log = Log::new(agent, log).in_its_database();
            let is_owed = if has_rivals { claim_brief(&mut client, &log) } else { lacks_brief(&mut client, &log) };
            if is_owed { after_compaction(&mut client, log) } else { Ok(None) }
        }
        CarryEvent::Leaving { client, log } => {
            leavings.note(&client, &log)?;
            Ok(None)
        }
        CarryEvent::Opened { client } => {
            // Whatever was left under this name, a dead client left it.
            leavings.take(&client);
            Ok(None)
        }
        CarryEvent::Fresh { log, previous } => {
            let previous = match previous {
                Previous::Log(path) => Some(path),
                Previous::LeftBy(name) => leavings.take(&name),
            };
            let Some(path) = previous.filter(|path| Some(path) != log.as_ref()) else { return Ok(None) };
            after_fresh_start(&mut client, log.as_deref(), Log::new(agent, path))
        }
    }
}

/// A session has no log before its first prompt.
fn lacks_brief(client: &mut Client, log: &Log) -> bool {
    client.ask(&LastEpochQuery(log.clone().into())).is_ok_and(|epoch| epoch.compactions > 0 && !epoch.has_brief)
}

/// The same for the first of several hooks. They run after every call, so this takes the daemon's word, which can lag by one.
fn claim_brief(client: &mut Client, log: &Log) -> bool {
    let Ok(session) = client.ask(&StatusLineQuery(log.clone().into())).map(|line| line.session) else { return false };
    let progress = Progress { turns: session.turns, compactions: session.compactions };
    session.compactions > 0
        && session.carried_over_at.is_none()
        && CarryNotes::in_folder(&client.settings().folders.data).claim_delivery(log.agent, &session.id, progress)
}

fn after_compaction(client: &mut Client, log: Log) -> Result<Option<String>> {
    if client.ask(&LastEpochQuery(log.whole_history().into()))?.turns == 0 {
        return Ok(None);
    }
    deliver(client, log, |size| format!("AgentGem carried your work over the compaction, in a brief of {size}."))
}

fn after_fresh_start(client: &mut Client, fresh: Option<&Path>, left: Log) -> Result<Option<String>> {
    // A session that was left before its first prompt has no log.
    let epoch = client.ask(&LastEpochQuery(left.clone().into())).ok().filter(|epoch| epoch.turns > 0);
    let notes = CarryNotes::in_folder(&client.settings().folders.data);
    // Someone who asks for a handoff after clearing twice means the session that did the work.
    let followed = if epoch.is_some() { Some(left.path.clone()) } else { notes.previous(left.agent, &left.path) };
    if let Some((fresh, followed)) = fresh.zip(followed)
        && let Err(error) = notes.note_previous(left.agent, fresh, &followed)
    {
        tracing::debug!("cannot note which session this one follows: {error}");
    }

    let Some(epoch) = epoch.filter(|epoch| is_due(left.agent, epoch, client.settings())) else { return Ok(None) };
    let (id, command) = (one_line(short_id(&epoch.session), ID_WIDTH), left.agent.adapter().carry().command());
    deliver(client, left, |size| {
        format!("AgentGem carried session {id} over, in a brief of {size}. Run {command} again for a blank start.")
    })
}

/// Whether the user left this epoch to go on with its work. Any other fresh start is probably a new task.
fn is_due(agent: Agent, epoch: &LastEpoch, settings: &Settings) -> bool {
    let first_turn = epoch.first_turn.unwrap_or(epoch.turns + 1);
    let is_in_epoch = |asked: Progress| asked.compactions == epoch.compactions && asked.turns >= first_turn - 1;
    let data = &settings.folders.data;
    let holds = |NudgeEntry { nudge, attempt, .. }: &NudgeEntry| {
        // Someone who was away reads it only on coming back, when the client may have compacted by itself.
        let may_be_unread =
            attempt.outcome == Outcome::Sent && attempt.channel != Channel::Hook && nudge.turn > epoch.prompt_turn;
        let is_its = nudge.agent == agent && nudge.session == epoch.session && nudge.turn <= epoch.turns;
        is_its && (nudge.turn >= first_turn || may_be_unread)
    };
    // The daemon may have scored under other settings than ours, and what its nudge promised has to hold.
    let was_told = || NudgeLog::new(data).read_mentioning(&epoch.session).unwrap_or_default().iter().any(holds);
    epoch.has_nudge
        || CarryNotes::in_folder(data).last_handoff(agent, &epoch.session).is_some_and(is_in_epoch)
        || was_told()
}

/// `notice` words the user's line, given the brief's size.
fn deliver(client: &mut Client, log: Log, notice: impl FnOnce(&str) -> String) -> Result<Option<String>> {
    let carry = log.agent.adapter().carry();
    let brief = client.ask(&HandoffQuery::new(log.into()))?.text;
    let size = format!("{:.1} kB", brief.len() as f64 / 1e3);
    Ok(Some(carry.answer(&brief, &notice(&size))))
}
