//! `recall`, as a command and as a tool.

use std::io::{self, BufWriter, Write};
use std::ops::RangeInclusive;

use anyhow::Result;
use clap::Args;
use hooks::{OutputGuard, Wanted};
use regex::bytes::Regex;

use crate::app;
use crate::range::parse_range;

#[derive(Args)]
pub(crate) struct Arguments {
    /// The id in the note at the end of a shortened output
    #[arg(required = true, value_name = "ID")]
    id: Vec<String>,
    /// Only these lines, counted from 1
    #[arg(long, value_name = "A-B", value_parser = parse_range)]
    lines: Option<RangeInclusive<u64>>,
    /// Only these bytes of the output, counted from 1
    #[arg(long, value_name = "A-B", value_parser = parse_range)]
    bytes: Option<RangeInclusive<u64>>,
    /// Only the lines that match this regular expression, with their numbers; of a long line, what is near each match
    #[arg(long, value_name = "PATTERN", allow_hyphen_values = true)]
    grep: Option<Regex>,
}

/// A broken config must not stand between anyone and their output.
fn guard() -> Result<OutputGuard> {
    Ok(OutputGuard::new(&app::settings_or_defaults()?.0))
}

pub(crate) fn run(Arguments { id, lines, bytes, grep }: &Arguments) -> Result<()> {
    let wanted = Wanted { lines: lines.clone(), bytes: bytes.clone(), grep: grep.clone() };
    let mut out = BufWriter::new(io::stdout().lock());
    let caveat = guard()?.recall(&id.join(" "), &wanted, &mut out)?;
    out.flush()?;
    if let Some(caveat) = caveat {
        app::remark(&(caveat + "\n"));
    }
    Ok(())
}

pub(crate) fn for_tool(id: &str, lines: Option<&str>, bytes: Option<&str>, grep: Option<&str>) -> Result<String> {
    let range = |text: Option<&str>| text.map(parse_range).transpose().map_err(anyhow::Error::msg);
    let wanted = Wanted { lines: range(lines)?, bytes: range(bytes)?, grep: grep.map(Regex::new).transpose()? };
    guard()?.recall_for_tool(id, &wanted)
}
