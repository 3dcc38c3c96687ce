//! `snooze` and `mute`.

use anyhow::Result;
use clap::Args;
use jiff::{Span, Timestamp, ZonedDateTime};

use query::choice::Purpose;
use settings::Folders;

use crate::app::{self, App};
use crate::arguments::SessionArg;
use crate::view::{self, style, words};

#[derive(Args)]
pub(crate) struct Snooze {
    /// How long: 45m, 2h or 1d
    #[arg(value_name = "DURATION", value_parser = time_after, required_unless_present = "off")]
    until: Option<Timestamp>,
    /// End the snooze, and list the nudges that it held back
    #[arg(long, conflicts_with = "until")]
    off: bool,
}

#[derive(Args)]
pub(crate) struct Mute {
    #[command(flatten)]
    session: SessionArg,
    /// Let the session nudge again
    #[arg(long)]
    off: bool,
}

fn time_after(duration: &str) -> Result<Timestamp, &'static str> {
    let span = duration.parse::<Span>().ok().filter(|span| span.is_positive());
    let end = span.and_then(|span| ZonedDateTime::now().checked_add(span).ok());
    end.map(|end| end.timestamp()).ok_or("give a length of time such as 45m, 2h or 1d")
}

pub(crate) fn snooze(&Snooze { until, .. }: &Snooze) -> Result<()> {
    let folders = Folders::of_user()?;
    let Some(until) = until else { return app::print(&view::nudges::missed(&nudge::end_snooze(&folders)?)) };
    nudge::snooze(&folders, until)?;
    let until = words::local(until, "%a %Y-%m-%d %H:%M");
    app::print(&format!("No nudges until {until}. `agentgem snooze --off` ends this sooner.\n"))
}

pub(crate) fn mute(mut app: App, Mute { session, off }: &Mute) -> Result<()> {
    let session = app.find_session(session, if *off { Purpose::Unmute } else { Purpose::Mute })?;
    nudge::set_muted(&app.settings().folders, &session, !off)?;
    let (id, project) = (style::safe(session.short_id()), style::safe(session.project_name()));
    app::print(&if *off {
        format!("Session {id} of {project} is no longer muted.\n")
    } else {
        format!("Muted session {id} of {project}. `agentgem mute --off {id}` undoes this.\n")
    })
}
