//! The nudge as a message to the user. The model never sees it, so it costs no tokens and derails no work.

use anyhow::{Context, Result};
use jiff::Timestamp;
use logs::Log;
use query::{Client, DueNudge, DueNudgeQuery};
use settings::Settings;

use crate::caller::caller;

/// What to print for the `input` that an agent gives its hook.
pub fn answer(input: &str, settings: Settings) -> Result<Option<String>> {
    let (agent, hooks) = caller(input)?;
    let input = hooks.read(input).context("the input names no transcript")?;
    // A nudge is shown once, and a subagent's hook must not use it up.
    let reaches_user =
        !input.is_subagent && input.event.is_some_and(|event| hooks.message_events().contains(&event.as_str()));
    let log = Log::new(agent, input.log);
    if !reaches_user || log.stamp().is_none() {
        return Ok(None);
    }

    let mut client = Client::new(settings);
    let DueNudge::Turn { turn, standing } = client.ask(&DueNudgeQuery(log.into()))? else { return Ok(None) };
    let (nudge, message) = standing.unzip();
    let is_ours_to_show = nudge::hook::claim(&turn, nudge.as_ref(), client.settings(), Timestamp::now());
    let (Some(nudge), Some(message), true) = (nudge, message, is_ours_to_show) else { return Ok(None) };
    let sequence = nudge::terminal::sequence_over_ssh(&nudge, &client.settings().machine());
    Ok(Some(hooks.message(&message.in_session(), sequence.as_deref())))
}
