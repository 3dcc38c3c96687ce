//! How a shell command ended.

use analysis::checks;
use transcript::{Facts, ToolResult, simple_commands, without_escapes};

use crate::deed::Deed;
use crate::git;
use crate::run::Run;
use crate::text::{clean, opening};

const FAILURE_LINES: usize = 12;
const LONGEST_LINE: usize = 200;

pub(crate) fn deeds(script: &str, result: &ToolResult<'_>, facts: &Facts) -> Vec<Deed> {
    let commands = simple_commands(script);
    let run = Run::new(script, &commands);
    if run.check.is_none() && run.acts.is_empty() {
        return git::deeds(&commands, result, facts);
    }
    let Some(reads_well) = checks::has_passed(result) else { return Vec::new() };
    let has_passed = if run.does("git commit") {
        !result.failed && git::has_committed(result)
    } else {
        (if run.check.is_some() { reads_well } else { !result.failed }) || ends_in_search(&commands, result)
    };
    if has_passed && run.check.is_some() && is_counted(&commands) {
        return git::deeds(&commands, result, facts);
    }
    let ending = if has_passed { Deed::Passed(run) } else { Deed::Failed(run, telling_part(result)) };
    [git::deeds(&commands, result, facts), vec![ending]].concat()
}

/// Of `make | wc -l`, neither the exit code nor the output tells how it went.
fn is_counted(commands: &[Vec<String>]) -> bool {
    commands.last().is_some_and(|words| words[0] == "wc" || words[0] == "grep" && words.contains(&"-c".to_owned()))
}

/// `make | grep error` ends with 1 when all is well.
fn ends_in_search(commands: &[Vec<String>], result: &ToolResult<'_>) -> bool {
    let is_search = commands.last().is_some_and(|words| ["grep", "rg"].contains(&words[0].as_str()));
    is_search && result.exit_code == Some(1) && output(result).lines().count() <= 1
}

fn output(result: &ToolResult<'_>) -> String {
    let text = result.text.decode();
    without_escapes(text.get(result.heading_bytes..).unwrap_or(&text)).trim().to_owned()
}

/// From just before the first line that tells of a failure, or else the end.
fn telling_part(result: &ToolResult<'_>) -> String {
    let output = output(result);
    let lines: Vec<&str> = output.lines().filter(|line| !line.trim().is_empty()).collect();
    let says_error = |line: &&str| ["error", "Error", "ERROR", "panic", "fatal"].iter().any(|word| line.contains(word));
    let is_pass =
        |line: &str| ["ok", "=== RUN", "--- PASS", "PASS"].iter().any(|word| line.trim_start().starts_with(word));
    let lines: Vec<&str> = lines.into_iter().filter(|line| !is_pass(line) || checks::reports_failure(line)).collect();
    let reported = lines.iter().position(|line| checks::reports_failure(line));
    let first = reported.into_iter().chain(lines.iter().position(says_error)).min();
    let start =
        first.map_or(lines.len(), |line| line.saturating_sub(2)).min(lines.len().saturating_sub(FAILURE_LINES / 2));
    let kept: Vec<_> = lines[start..].iter().take(FAILURE_LINES).map(|line| opening(line, LONGEST_LINE)).collect();
    clean(&kept.join("\n"))
}
