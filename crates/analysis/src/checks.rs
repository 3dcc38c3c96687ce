//! Verify steps: the commands that run tests, a build, a linter or a type check, and how they ended.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use transcript::{Action, Call, ToolResult, hash, one_line, simple_commands};

const CHECKERS: &str = "pytest py.test unittest tox nox mypy pyright ruff flake8 pylint tsc tsgo eslint biome jest vitest mocha \
    playwright rspec rubocop phpunit phpstan golangci-lint staticcheck gotestsum shellcheck ctest ninja xcodebuild javac gcc \
    g++ clang rustc pre-commit";
/// Programs that check only when given a task of one of the names below.
const RUNNERS: &str = "cargo go npm pnpm yarn bun deno make gmake just mise task mix rake rails gradle gradlew mvn mvnw dotnet \
    swift zig cmake bazel sbt cabal stack dart flutter composer nx turbo";
const TASKS: &str =
    "test tests build check lint vet clippy typecheck nextest verify compile ci precommit credo analyze tsc";
/// Programs that only start the next word.
const LAUNCHERS: &str = "npx bunx uv uvx poetry pipenv pdm bundle python python3 timeout agentgem run exec";
const MOST_RUNNING: usize = 16;

fn is_among(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|known| known == word)
}

/// The verify step in a call, as a command without its surroundings: `cargo test` for `cd x && cargo test | tail`.
pub(crate) fn step(call: &Call<'_>) -> Option<String> {
    let Action::Shell { command, .. } = &call.action else { return None };
    let checks: Vec<String> = simple_commands(&command.decode())
        .iter()
        .filter(|words| is_check(words))
        .map(|words| words.join(" "))
        .collect();
    (!checks.is_empty()).then(|| one_line(&checks.join(" && "), 200))
}

fn is_check(words: &[String]) -> bool {
    let is_lead = |word: &&str| {
        is_among(LAUNCHERS, word) || word.starts_with(|first: char| first == '-' || first.is_ascii_digit())
    };
    let mut words = words.iter().map(String::as_str).skip_while(is_lead);
    let program = transcript::paths::name(words.next().unwrap_or_default());
    let arguments: Vec<&str> = words.collect();
    let names_task = |word: &str| word.split([':', '-', '_', '.']).any(|part| is_among(TASKS, part));
    let mut tasks = arguments.iter().filter(|word| !word.starts_with('-')).take(3).peekable();
    if arguments.iter().any(|word| matches!(*word, "--version" | "--help" | "install" | "add" | "get" | "format")) {
        return false;
    }
    match program {
        "make" | "gmake" if tasks.peek().is_none() => true,
        "npm" if tasks.peek() == Some(&&"ci") => false,
        _ if is_among(RUNNERS, program) => tasks.any(|task| names_task(task) || is_among(CHECKERS, task)),
        _ => is_among(CHECKERS, program) || program.ends_with(".sh") && names_task(program),
    }
}

/// Whether a pass of `step` makes a failure of `other` old news: it is the same tool and task, with no more arguments.
pub(crate) fn covers(step: &str, other: &str) -> bool {
    let other: Vec<&str> = other.split(' ').collect();
    step.split(" && ").any(|command| {
        let words: Vec<&str> = command.split(' ').collect();
        let task = &words[..words.len().min(if words.get(1) == Some(&"run") { 3 } else { 2 })];
        words.len() <= other.len() && other.starts_with(task)
    })
}

/// Whether a verify step passed; `None` if it did not run to its end.
fn has_passed(result: &ToolResult<'_>) -> Option<bool> {
    const UNFINISHED: [&str; 5] = [
        "Process running with",
        "running in background",
        "doesn't want to proceed",
        "interrupted by user",
        "<tool_use_error>",
    ];
    let text = result.text.decode();
    if UNFINISHED.iter().any(|note| text[..text.floor_char_boundary(600)].contains(note)) {
        return None;
    }
    // A pipe into `tail` hides the exit code, so the output has a say too.
    Some(!result.failed && !text.lines().any(reports_failure))
}

pub(crate) fn reports_failure(line: &str) -> bool {
    const OPENINGS: [&str; 7] = [
        "FAIL",
        "--- FAIL",
        "test result: FAILED",
        "error[E",
        "error: could not compile",
        "npm ERR!",
        "** (CompileError)",
    ];
    let line = line.trim_start();
    let counts_some = |noun: &str| {
        let count = line.split_once(noun).and_then(|(before, _)| before.rsplit([' ', ',']).next()?.parse::<u32>().ok());
        line.len() < 120 && count.is_some_and(|count| count > 0)
    };
    OPENINGS.iter().any(|opening| line.starts_with(opening))
        || line.contains(": error TS")
        || counts_some(" failed")
        || counts_some(" failure")
}

/// Pairs verify steps with their results.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Running(VecDeque<(u64, String)>);

impl Running {
    /// Returns whether `call` is a verify step.
    pub(crate) fn start(&mut self, call: &Call<'_>) -> bool {
        let Some(step) = step(call) else { return false };
        self.0.truncate(MOST_RUNNING);
        self.0.push_front((hash(&*call.call_id), step));
        true
    }

    /// The step that `result` ends, and whether it passed.
    pub(crate) fn finish(&mut self, result: &ToolResult<'_>) -> Option<(String, bool)> {
        let id = hash(&*result.call_id);
        let (_, step) = self.0.remove(self.0.iter().position(|(running, _)| *running == id)?)?;
        Some((step, has_passed(result)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verifies(script: &str) -> bool {
        simple_commands(script).iter().any(|words| is_check(words))
    }

    #[test]
    fn checks_are_told_from_other_uses_of_their_tools() {
        for script in [
            "cd x && cargo test | tail",
            "uv run pytest -q",
            "mise run test:ci",
            "python -m mypy .",
            "make",
            "./scripts/lint.sh",
        ] {
            assert!(verifies(script), "{script}");
        }
        for script in [
            "cargo add test",
            "npm ci",
            "grep -r test .",
            "go run .",
            "ruff format",
            "echo cargo test",
            "tsc --version",
        ] {
            assert!(!verifies(script), "{script}");
        }
    }

    #[test]
    fn a_count_of_zero_is_no_failure() {
        assert!(reports_failure("12 tests, 1 failure"));
        assert!(!reports_failure("test result: ok. 3 passed; 0 failed; 0 ignored"));
    }
}
