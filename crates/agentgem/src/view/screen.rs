//! A view that takes the whole terminal. It changes no mode, so nothing has to be put back after a Ctrl-C.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use anyhow::Result;
use terminal_size::{Height, Width, terminal_size};

use super::style::{self, DIM, Paint};

const HOME: &str = "\x1b[H";
const ERASE_LINE: &str = "\x1b[2K";
const ERASE_BELOW: &str = "\x1b[J";

/// What replaces the screen with as much of `text` as fits.
pub(crate) fn filled_with(text: &str) -> String {
    let (Width(width), Height(height)) = terminal_size().unwrap_or((Width(80), Height(24)));
    let (width, height) = (usize::from(width), usize::from(height));
    let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
    if lines.len() > height {
        let hidden = lines.split_off(height.saturating_sub(1)).len();
        lines.push(format!("… {hidden} more lines").paint(DIM));
    }
    let has_colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    let fitted = |line: String| match has_colour && style::visible_width(&line) <= width {
        true => line,
        false => style::fit(&anstream::adapter::strip_str(&line).to_string(), width),
    };
    let rows: String = lines.into_iter().map(|line| format!("\n{ERASE_LINE}{}", fitted(line))).collect();
    // Erasing in a full row would take its last character, so what lies below goes first.
    let below = rows.matches('\n').count() + 1;
    let erase = if below <= height { format!("\x1b[{below}H{ERASE_BELOW}") } else { String::new() };
    format!("{erase}{HOME}{}", rows.trim_start_matches('\n'))
}

/// Unlike other views, this has to keep its escapes where colours are off.
pub(crate) fn print(screen: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(screen.as_bytes())?;
    Ok(stdout.flush()?)
}
