//! The last lines of a running command, shown on a terminal until the result takes their place.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use hooks::run::Live;
use terminal_size::{Height, Width, terminal_size};

use super::style::{self, DIM, Paint};

const ROWS: usize = 10;
const SPARE_ROWS: usize = 2;
const BYTES: usize = 8_192;
const PAUSE: Duration = Duration::from_millis(100);

/// Unlike a line break it keeps the column, where the command may have left a line unfinished.
const DOWN: &str = "\x1bD";
const UP: &str = "\x1b[A";
const ERASE_BELOW: &str = "\x1b[J";
const SAVE_CURSOR: &str = "\x1b7";
const RESTORE_CURSOR: &str = "\x1b8";

pub(crate) struct Tail {
    recent: Vec<u8>,
    is_stale: bool,
    drawn_at: Instant,
    is_shown: bool,
}

impl Tail {
    /// `None` unless standard output is a terminal that can erase it again.
    pub(crate) fn on_terminal() -> Option<Self> {
        let can_erase = std::env::var_os("TERM").is_some_and(|name| name != "dumb");
        let tail = Self { recent: Vec::new(), is_stale: false, drawn_at: Instant::now(), is_shown: false };
        (can_erase && io::stdout().is_terminal()).then_some(tail)
    }

    pub(crate) fn show(&mut self, live: Live<'_>) {
        match live {
            Live::Output(block) => self.push(block),
            Live::Tick => self.draw_if_due(),
            Live::End => self.replace(&[]),
        }
    }

    fn push(&mut self, block: &[u8]) {
        self.recent.extend_from_slice(block);
        self.recent.drain(..self.recent.len().saturating_sub(BYTES));
        self.is_stale = true;
    }

    fn draw_if_due(&mut self) {
        if !self.is_stale || self.drawn_at.elapsed() < PAUSE {
            return;
        }
        let (Width(width), Height(height)) = terminal_size().unwrap_or((Width(80), Height(24)));
        let (width, height) = (usize::from(width).saturating_sub(1), ROWS.min(usize::from(height) / 2));
        let rows = rows(&String::from_utf8_lossy(&self.recent), width, height);
        self.replace(&rows.iter().map(|row| row.paint(DIM)).collect::<Vec<_>>());
        (self.is_stale, self.drawn_at) = (false, Instant::now());
    }

    fn replace(&mut self, rows: &[String]) {
        let was_shown = std::mem::replace(&mut self.is_shown, !rows.is_empty());
        let mut text = if was_shown { format!("{RESTORE_CURSOR}{ERASE_BELOW}") } else { String::new() };
        if self.is_shown {
            // Scrolling would move the saved place, so it is done beforehand, with room for lines that the user types.
            let room = rows.len() + SPARE_ROWS;
            text += &format!("{}{}{SAVE_CURSOR}{}", DOWN.repeat(room), UP.repeat(room), rows.join("\n"));
        }
        let mut stdout = io::stdout().lock();
        let _ = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush());
    }
}

/// A row that wraps or scrolls away could not be erased, so lines are cut. The unfinished one may be a question, and is
/// spread over rows instead.
fn rows(text: &str, width: usize, height: usize) -> Vec<String> {
    let mut lines = text.rsplit('\n').map(|line| {
        let latest = line.trim_end_matches('\r').rsplit('\r').next().unwrap_or_default();
        style::safe(&anstream::adapter::strip_str(latest).to_string())
    });
    let unfinished = lines.next().unwrap_or_default();
    let last_rows = textwrap::wrap(&unfinished, width.max(1)).into_iter().rev().map(String::from);
    let mut rows: Vec<_> = last_rows.chain(lines.map(|line| style::fit(&line, width))).take(height).collect();
    rows.reverse();
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_question_is_shown_to_its_end() {
        let text = "one\na finished line that is long\nThis cannot be undone. Go on? [y/n]";
        assert_eq!(rows(text, 16, 4), ["a finished line…", "This cannot be", "undone. Go on?", "[y/n]"]);
    }
}
