//! The last lines of a running command, shown on a terminal until the result takes their place.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use terminal_size::{Height, Width, terminal_size};

use crate::view::style::{self, DIM, Paint};

const ROWS: usize = 10;
const BYTES: usize = 8_192;
const PAUSE: Duration = Duration::from_millis(100);

pub(super) struct Tail {
    is_on: bool,
    recent: Vec<u8>,
    is_stale: bool,
    drawn_at: Instant,
    rows: usize,
}

impl Tail {
    pub(super) fn new(has_one_destination: bool) -> Self {
        let can_erase = std::env::var_os("TERM").is_some_and(|name| name != "dumb");
        let is_on = has_one_destination && can_erase && io::stdout().is_terminal();
        Self { is_on, recent: Vec::new(), is_stale: false, drawn_at: Instant::now(), rows: 0 }
    }

    pub(super) fn push(&mut self, block: &[u8]) {
        if self.is_on {
            self.recent.extend_from_slice(block);
            self.recent.drain(..self.recent.len().saturating_sub(BYTES));
            self.is_stale = true;
        }
    }

    pub(super) fn draw_if_due(&mut self) {
        if !self.is_on || !self.is_stale || self.drawn_at.elapsed() < PAUSE {
            return;
        }
        let (Width(width), Height(height)) = terminal_size().unwrap_or((Width(80), Height(24)));
        let text = String::from_utf8_lossy(&self.recent).into_owned();
        // A row that wraps or scrolls away could not be erased.
        let row = |line: &str| {
            let latest = line.trim_end_matches('\r').rsplit('\r').next().unwrap_or_default();
            let plain = style::safe(&anstream::adapter::strip_str(latest).to_string());
            style::fit(&plain, usize::from(width).saturating_sub(1)).paint(DIM)
        };
        let mut rows: Vec<_> = text.rsplit('\n').take(ROWS.min(usize::from(height) / 2)).map(row).collect();
        rows.reverse();
        self.replace(&rows);
        (self.is_stale, self.drawn_at) = (false, Instant::now());
    }

    pub(super) fn close(&mut self) {
        self.replace(&[]);
        self.is_on = false;
    }

    fn replace(&mut self, rows: &[String]) {
        let erase = match std::mem::replace(&mut self.rows, rows.len()) {
            0 => String::new(),
            shown => format!("\r{}\x1b[J", "\x1b[A".repeat(shown - 1)),
        };
        let mut stdout = io::stdout().lock();
        let _ = stdout.write_all((erase + &rows.join("\n")).as_bytes()).and_then(|()| stdout.flush());
    }
}
