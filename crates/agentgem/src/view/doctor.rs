//! The doctor's checks, each with its fix.

use install::doctor::{Check, Diagnosis, Health};

use super::paragraph;
use super::status::sentence;
use super::style::{self, ACCENT, BAD, DIM, GOOD, Paint, WARN};

pub(crate) fn draw(Diagnosis { version, system, checks }: &Diagnosis) -> String {
    let id_width = checks.iter().map(|check| check.id.len()).max().unwrap_or_default();
    let mut text = format!("agentgem {version} on {system}").paint(DIM) + "\n\n";
    for Check { id, result } in checks {
        let mark = match result.status {
            Health::Ok => "✓".paint(GOOD),
            Health::Warn => "!".paint(WARN),
            Health::Fail => "✗".paint(BAD),
        };
        let lead = format!("{mark} {id:<id_width$}  ");
        text += &paragraph(&lead, &style::safe_lines(&result.detail));
        if let Some(fix) = &result.fix {
            let lead = format!("{}{} ", " ".repeat(style::visible_width(&lead)), "→".paint(ACCENT));
            // What follows a blank line is to be copied, so it is neither wrapped nor indented.
            let (prose, sample) = fix.split_once("\n\n").unzip();
            text += &paragraph(&lead, &style::safe(&(sentence(prose.unwrap_or(fix)) + ".")));
            text.extend(sample.map(|sample| format!("\n{}\n\n", style::safe_lines(sample))));
        }
    }
    text
}
