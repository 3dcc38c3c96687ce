//! `status --watch`. It sleeps until the daemon has news or the terminal changes its size.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use query::{Client, Document};
use settings::{Folders, Settings};
use signal_hook::consts::SIGWINCH;
use signal_hook::iterator::Signals;

use crate::app;
use crate::view::words::Times;
use crate::view::{self, screen};

/// Busy sessions change many times a second.
const REST: Duration = Duration::from_millis(300);
const LOOK_FOR_DAEMON_EVERY: Duration = Duration::from_secs(2);
const STANDS_STILL: &str = "This view stands still until the daemon runs.";

pub(super) fn run(mut settings: Settings, json: bool) -> Result<()> {
    let (waker, wakes) = mpsc::sync_channel(1);
    let (mut resizes, resize_waker) = (Signals::new([SIGWINCH])?, waker.clone());
    thread::spawn(move || resizes.forever().for_each(|_| wake(&resize_waker)));
    let folders = settings.folders.clone();
    thread::spawn(move || follow_daemon(&folders, &waker));

    let (is_screen, mut shown) = (!json && io::stdout().is_terminal(), String::new());
    for () in wakes {
        // As the daemon does, it keeps the last good settings.
        settings = app::load_settings().unwrap_or(settings);
        let status = Client::new(settings.clone()).status()?;
        let notice = if status.daemon.running { String::new() } else { view::paragraph("", STANDS_STILL) };
        let text = match notice + &view::status::draw(&status, &settings, Times::OfDay) {
            _ if json => serde_json::to_string(&Document::new(&status))? + "\n",
            text if is_screen => screen::filled_with(&text),
            text => text + "\n",
        };
        if text != shown {
            if is_screen { screen::print(&text) } else { app::print(&text) }?;
            shown = text;
        }
        thread::sleep(REST);
    }
    Ok(())
}

/// One wake that is waiting stands for any number.
fn wake(waker: &SyncSender<()>) {
    let _ = waker.try_send(());
}

/// Wakes at the start, for each event, and when a daemon comes or goes.
fn follow_daemon(folders: &Folders, waker: &SyncSender<()>) {
    wake(waker);
    loop {
        if let Some(lines) = query::daemon_events(folders) {
            // The greeting comes once the daemon would tell us of any change.
            lines.filter(|line| line.starts_with("event:") || line == ": agentgem").for_each(|_| wake(waker));
            wake(waker);
        }
        thread::sleep(LOOK_FOR_DAEMON_EVERY);
    }
}
