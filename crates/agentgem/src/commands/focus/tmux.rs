//! A session's pane in tmux.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use settings::processes;

use super::tool;

pub(super) struct Pane {
    socket: String,
    /// Such as `%3`.
    pub(super) id: String,
}

/// A terminal that shows tmux.
struct Viewer<'a> {
    shows_our_session: bool,
    last_used: u64,
    pid: u32,
    name: &'a str,
}

impl Pane {
    /// That of the client `pid`, which has the variables `terminal`.
    pub(super) fn of(terminal: &BTreeMap<String, String>, pid: Option<u32>) -> Option<Self> {
        // The variable holds the socket, the server's process and a number.
        let (socket, id) = (terminal.get("TMUX")?.rsplitn(3, ',').nth(2)?, terminal.get("TMUX_PANE")?);
        let pane = Self { socket: socket.to_owned(), id: id.clone() };
        let shell: u32 = pane.ask("#{pane_pid}")?.parse().ok()?;
        // An editor that was started from a pane hands its variables to terminals of its own.
        let is_elsewhere =
            cfg!(target_os = "linux") && pid.is_some_and(|pid| processes::lineage(pid).all(|above| above != shell));
        (!is_elsewhere).then_some(pane)
    }

    /// Returns the process of the terminal that shows it now, if there is one.
    pub(super) fn bring_forward(&self) -> Result<Option<u32>> {
        let selected = self.tell(&["select-window", "-t", &self.id, ";", "select-pane", "-t", &self.id]);
        let session = selected.and(self.ask("#{session_id}")).context("tmux cannot select the session's pane")?;
        let format = "#{session_id} #{client_activity} #{client_pid} #{client_name}";
        let listing = self.tell(&["list-clients", "-F", format]).unwrap_or_default();
        let viewers = listing.lines().filter_map(|line| match line.splitn(4, ' ').collect::<Vec<_>>()[..] {
            [shown, last_used, pid, name] => Some(Viewer {
                shows_our_session: shown == session,
                last_used: last_used.parse().ok()?,
                pid: pid.parse().ok()?,
                name,
            }),
            _ => None,
        });
        let Some(viewer) = viewers.max_by_key(|viewer| (viewer.shows_our_session, viewer.last_used)) else {
            return Ok(None);
        };
        if !viewer.shows_our_session {
            self.tell(&["switch-client", "-c", viewer.name, "-t", &self.id]).context("tmux cannot switch sessions")?;
        }
        Ok(Some(viewer.pid))
    }

    pub(super) fn attach_command(&self) -> String {
        shlex::try_join(["tmux", "-S", &self.socket, "attach", "-t", &self.id]).unwrap_or_default()
    }

    fn ask(&self, format: &str) -> Option<String> {
        self.tell(&["display-message", "-p", "-t", &self.id, format])
    }

    fn tell(&self, command: &[&str]) -> Option<String> {
        tool::run("tmux", &[&["-S", &self.socket], command].concat(), &BTreeMap::new())
    }
}
