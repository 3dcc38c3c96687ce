//! How a shell command ended, and whether a later one makes its failure old news.

use analysis::checks;
use transcript::{Facts, ToolResult, simple_commands, without_escapes};

use crate::deed::{Deed, Run};
use crate::text::{clean, line, opening};
use crate::{git, scope};

const LONGEST_SHOWN: usize = 260;
const LONGEST_PLAIN: usize = 110;
const MAX_ACTS: usize = 8;
const FAILURE_LINES: usize = 12;
const LONGEST_LINE: usize = 200;
/// These only look or prepare. That one of them fails is an answer, and no problem that remains.
const LOOKERS: &str = "[ [[ awk cat cd cut diff done du echo esac export false fd fi file find for grep head jq ls nl \
    printf ps pwd rg sed set sleep sort stat tail tee test tr tree true type uniq wc which while xargs";
const GIT_LOOKERS: &str = "add blame branch check-ignore diff grep log ls-files ls-tree rev-parse show status";
pub(crate) fn deeds(script: &str, result: &ToolResult<'_>, facts: &Facts) -> Vec<Deed> {
    let commands = simple_commands(script);
    let run = Run::new(script, &commands);
    if run.check.is_none() && run.acts.is_empty() {
        return git::deeds(&commands, result, facts);
    }
    let Some(reads_well) = checks::has_passed(result) else { return Vec::new() };
    let has_passed = match () {
        () if run.acts.iter().any(|act| act == "git commit") => !result.failed && git::has_committed(result),
        () if run.check.is_some() => reads_well || ends_in_search(&commands, result),
        () => !result.failed || ends_in_search(&commands, result),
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

impl Run {
    pub(crate) fn new(script: &str, commands: &[Vec<String>]) -> Self {
        let acts = commands.iter().filter(|words| !checks::is_check(words)).filter_map(|words| act(words));
        let acts: Vec<_> = acts.take(MAX_ACTS).collect();
        let folder = commands.first().filter(|words| words[0] == "cd").and_then(|words| words.get(1));
        let is_plain =
            acts.is_empty() && script.len() <= LONGEST_PLAIN + folder.map_or(0, String::len) || commands.len() == 1;
        let steps = commands
            .iter()
            .enumerate()
            .filter(|(index, words)| *index == 0 && folder.is_some() || checks::is_check(words));
        let typed = steps.filter_map(|(_, words)| shlex::try_join(words.iter().map(String::as_str)).ok());
        let check = checks::step_among(commands);
        let bare_check =
            (check.is_some() && !is_plain).then(|| line(&typed.collect::<Vec<_>>().join(" && "), LONGEST_SHOWN));
        let folder = folder.map(|folder| line(folder, LONGEST_SHOWN));
        Self { command: line(script, LONGEST_SHOWN), folder, check, bare_check, acts }
    }

    /// Strikes from `failed` the checks that this run has passed. Returns whether nothing of that failure is left.
    pub(crate) fn clears(&self, failed: &mut Self) -> bool {
        let is_in_reach =
            self.folder.as_ref().is_none_or(|own| failed.folder.as_ref().is_some_and(|other| other.starts_with(own)));
        if let Some((passed, checks)) = self.check.as_ref().zip(failed.check.as_mut()) {
            let is_open = |check: &&str| !(is_in_reach && scope::covers(passed, check));
            *checks = checks.split(" && ").filter(is_open).collect::<Vec<_>>().join(" && ");
        }
        let is_repeated = |act: &String| failed.acts.contains(act) && (failed.check.is_none() || act == "git commit");
        failed.check.as_deref() == Some("") || self.acts.iter().any(is_repeated)
    }

    /// Such as `cargo test`.
    pub(crate) fn kind_of_check(&self) -> Vec<&str> {
        self.check.iter().flat_map(|check| check.split(' ')).filter(|word| *word != "run").take(2).collect()
    }

    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        (&self.check, &self.folder) == (&other.check, &other.folder)
            && (self.check.is_some() || self.acts == other.acts)
    }
}

fn act(words: &[String]) -> Option<String> {
    let is_among = |list: &str, word: &str| list.split_ascii_whitespace().any(|known| known == word);
    if let Some((name, _)) = git::subcommand(words) {
        return (!is_among(GIT_LOOKERS, name)).then(|| format!("git {name}"));
    }
    let (program, arguments) = checks::without_launchers(words.iter().map(String::as_str));
    let first = arguments.iter().find(|word| !word.starts_with('-')).copied().unwrap_or_default();
    // What follows `python -c` is different each time.
    let is_script = program.contains(char::is_whitespace) || program.is_empty();
    let act = if is_script { words[0].clone() } else { format!("{program} {first}") };
    (!words[0].is_empty() && !is_among(LOOKERS, program)).then(|| line(&act, 60))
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
