//! Verify steps: the commands that run tests, a build, a linter or a type check, and how they ended.

use serde::{Deserialize, Serialize};
use transcript::{Action, Call, OpenCalls, ToolResult, one_line, simple_commands};

const CHECKERS: &str = "pytest py.test unittest tox nox mypy pyright ruff flake8 pylint tsc tsgo eslint biome jest vitest mocha \
    playwright rspec rubocop phpunit phpstan golangci-lint staticcheck gotestsum shellcheck ctest ninja xcodebuild javac gcc \
    g++ clang rustc pre-commit";
/// Programs that check only when given a task of one of the names below.
const RUNNERS: &str = "cargo go npm pnpm yarn bun deno make gmake just mise task mix rake rails gradle gradlew mvn mvnw dotnet \
    swift zig cmake bazel sbt cabal stack dart flutter composer nx turbo manage.py";
const TASKS: &str =
    "test tests build check lint vet clippy typecheck nextest verify compile ci precommit credo analyze tsc";
/// Programs that only start the next word.
const LAUNCHERS: &str = "npx bunx uv uvx poetry pipenv pdm bundle python python3 bash sh timeout agentgem run exec";
const MAX_RUNNING: usize = 17;

/// `words` have spaces between them.
pub fn is_among(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|known| known == word)
}

/// The verify step in a call, as a command without its surroundings: `cargo test` for `cd x && cargo test | tail`.
pub(crate) fn step(call: &Call<'_>) -> Option<String> {
    let Action::Shell { command, .. } = &call.action else { return None };
    step_among(&simple_commands(&command.decode()))
}

/// The same for a script that is split into its `commands`.
pub fn step_among(commands: &[Vec<String>]) -> Option<String> {
    let checks: Vec<String> = commands.iter().filter(|words| is_check(words)).map(|words| words.join(" ")).collect();
    (!checks.is_empty()).then(|| one_line(&checks.join(" && "), 200))
}

/// The program that does the work, and its arguments.
pub fn without_launchers<'a>(words: impl Iterator<Item = &'a str>) -> (&'a str, Vec<&'a str>) {
    let is_lead = |word: &&str| {
        is_among(LAUNCHERS, word) || word.starts_with(|first: char| first == '-' || first.is_ascii_digit())
    };
    let mut words = words.skip_while(is_lead);
    (words.next().unwrap_or_default(), words.collect())
}

pub fn is_check(words: &[String]) -> bool {
    let (path, arguments) = without_launchers(words.iter().map(String::as_str));
    let program = transcript::paths::name(path);
    let names_task = |word: &str| word.split([':', '-', '_', '.', '/']).any(|part| is_among(TASKS, part));
    let mut tasks = arguments.iter().copied().filter(|word| !word.starts_with('-')).take(3).peekable();
    if arguments.iter().any(|word| matches!(*word, "--version" | "--help" | "install" | "add" | "get" | "format")) {
        return false;
    }
    match (program, tasks.peek().copied()) {
        ("make" | "gmake", None) | ("npm", Some("t")) => true,
        ("npm", Some("ci")) | ("go", Some("mod" | "doc" | "list")) | ("cargo", Some("new" | "init")) => false,
        ("node", _) => arguments.contains(&"--test"),
        // The command comes after the name of a container.
        ("docker" | "podman", _) => (1..words.len()).any(|start| {
            is_among(CHECKERS, &words[start])
                || words[start..].len() > 1 && is_among(RUNNERS, &words[start]) && is_check(&words[start..])
        }),
        _ if is_among(RUNNERS, program) => tasks.any(|task| names_task(task) || is_among(CHECKERS, task)),
        _ if is_among(CHECKERS, program) => true,
        // A script of the project's own.
        _ => !transcript::paths::is_absolute(path) && path.contains(['/', '.']) && names_task(path),
    }
}

/// Whether a verify step passed; `None` if it did not run to its end.
pub fn has_passed(result: &ToolResult<'_>) -> Option<bool> {
    const UNFINISHED: [&str; 5] = [
        "Process running with",
        "running in background",
        "doesn't want to proceed",
        "interrupted by user",
        "<tool_use_error>",
    ];
    let text = transcript::without_escapes(result.text.decode());
    if UNFINISHED.iter().any(|note| text[..text.floor_char_boundary(600)].contains(note)) {
        return None;
    }
    // A pipe into `tail` hides the exit code, so the output has a say too.
    Some(!result.failed && !text.lines().any(reports_failure))
}

pub fn reports_failure(line: &str) -> bool {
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
        || is_compiler_error(line)
        || counts_some(" failed")
        || counts_some(" failure")
        || counts_some(" error")
            && (line.starts_with(['!', '=']) || line.starts_with("Found") || line.starts_with(char::is_numeric))
}

/// Such as `a.c:3:9: error: …`. Go says no more than `a.go:3:9: …`.
fn is_compiler_error(line: &str) -> bool {
    let Some((place, message)) = line.split_once(": ") else { return false };
    let Some((file, numbers)) = place.split_once(':').filter(|(file, _)| !file.contains(' ')) else { return false };
    let is_place = numbers.split(':').all(|number| number.parse::<u32>().is_ok());
    is_place && (message.starts_with("error") || file.ends_with(".go") && numbers.contains(':'))
}

/// Pairs verify steps with their results.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct RunningChecks(OpenCalls<String, MAX_RUNNING>);

impl RunningChecks {
    /// Returns whether `call` is a verify step.
    pub(crate) fn start(&mut self, call: &Call<'_>) -> bool {
        let Some(step) = step(call) else { return false };
        self.0.open(&call.call_id, step);
        true
    }

    /// The step that `result` ends, and whether it passed.
    pub(crate) fn finish(&mut self, result: &ToolResult<'_>) -> Option<(String, bool)> {
        let step = self.0.close(&result.call_id)?;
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
            "go mod init size-check",
            "ruff format",
            "echo cargo test",
            "tsc --version",
        ] {
            assert!(!verifies(script), "{script}");
        }
    }

    #[test]
    fn scripts_and_containers_can_verify_too() {
        for script in [
            "bash scripts/test.sh",
            "node --test",
            "python manage.py test",
            "docker compose run app pytest",
            "python3 test_x.py",
        ] {
            assert!(verifies(script), "{script}");
        }
        assert!(!verifies("test -f x; node test-data.js; docker ps; ./deploy.sh"));
    }

    #[test]
    fn a_count_of_zero_is_no_failure() {
        assert!(reports_failure("12 tests, 1 failure"));
        assert!(reports_failure("db/a.go:3:9: undefined: x") && reports_failure("a.py:3: error: no such name"));
        assert!(!reports_failure("a_test.go:3: took 2s") && !reports_failure("a.c:3:9: warning: unused"));
        assert!(!reports_failure("test result: ok. 3 passed; 0 failed; 0 ignored"));
    }
}
