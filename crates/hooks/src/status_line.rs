//! What an agent's status line shows.

use anyhow::{Context, Result};
use logs::{Log, Session};
use query::{Client, StatusLine, StatusLineQuery};
use settings::Settings;
use store::windows::ReportedWindows;
use transcript::WindowHint;

use crate::caller::caller;

/// For the `input` that an agent gives its status line. `None` before the session's first reply.
pub fn read(input: &str, settings: Settings) -> Result<Option<StatusLine>> {
    let (agent, hooks) = caller(input)?;
    let log = Log::new(agent, hooks.read(input).context("the input names no transcript")?.log);
    if log.stamp().is_none() {
        return Ok(None);
    }
    let (mut client, question) = (Client::new(settings), StatusLineQuery(log.into()));
    let line = client.ask(&question)?;
    if line.session.turns == 0 {
        return Ok(None);
    }

    if hooks.window(input).is_some_and(|hint| keep_if_news(&hint, &line.session, client.settings())) {
        // The session is scored again with that window.
        return Ok(Some(client.ask(&question).unwrap_or(line)));
    }
    Ok(Some(line))
}

/// Returns whether the window that the agent reports changes what we knew.
fn keep_if_news(hint: &WindowHint, Session { id, context, .. }: &Session, settings: &Settings) -> bool {
    let was_known = context.window == hint.window && !context.limit_guessed;
    !was_known && ReportedWindows::in_folder(&settings.folders.data).keep(id, hint).unwrap_or(false)
}
