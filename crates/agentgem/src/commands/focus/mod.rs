//! `focus`, which is also what a click on a notification runs. It only chooses what is in front, and never sends a key.

mod tmux;
mod tool;
mod window;

use std::io::{self, IsTerminal};

use anyhow::Result;
use clap::Args;
use logs::{Session, SessionState, Whereabouts};
use query::choice::Purpose;
use settings::processes;

use self::tmux::Pane;
use super::console;
use crate::app::{self, App};
use crate::arguments::SessionArg;
use crate::view::style;

#[derive(Args)]
pub(crate) struct Arguments {
    /// A session's id, the start of one, or the path of a log [default: the first that `status` lists]
    session: Option<String>,
}

pub(crate) fn run(mut app: App, Arguments { session }: &Arguments) -> Result<()> {
    let first = if session.is_none() { app.client.status()?.sessions.into_iter().next() } else { None };
    let session = match first {
        Some(first) => first,
        None => app.find_session(&SessionArg { session: session.clone() }, Purpose::Read)?,
    };
    let say = |place: &str| app::print(&(style::safe(&format!("Session {} {place}", session.short_id())) + "\n"));
    if session.state == SessionState::Ended {
        say("has ended, so this is its page in the console.")?;
        return open_page(&app, &session);
    }

    let Whereabouts { pid, terminal } = Whereabouts::of(&session, app.settings());
    if let Some(pane) = Pane::of(&terminal, pid) {
        let Some(viewer) = pane.bring_forward()? else {
            say(&format!("is in tmux, which no terminal shows. To see it, run: {}", pane.attach_command()))?;
            // Nobody reads the answer to a click.
            let is_click = !io::stdout().is_terminal() && app.client.status()?.daemon.running;
            return if is_click { open_page(&app, &session) } else { Ok(()) };
        };
        window::raise(&processes::terminal_of(viewer), Some(viewer));
        return say(&format!("is in the tmux pane {}.", pane.id));
    }
    if window::raise(&terminal, pid) {
        return say("is in the window that is now in front.");
    }
    say("is in no terminal that can be found, so this is its page in the console.")?;
    open_page(&app, &session)
}

fn open_page(app: &App, session: &Session) -> Result<()> {
    console::open(app, &console::Arguments::default(), &::console::session_page(session.agent.name(), &session.id))
}
