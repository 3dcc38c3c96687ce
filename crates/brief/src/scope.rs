//! Whether one check takes in all that another did.

use analysis::checks::without_launchers;

/// These run a project's own tasks, which call the real tools.
const TASK_RUNNERS: [&str; 4] = ["just", "make", "mise", "task"];
const NODE_RUNNERS: [&str; 4] = ["bun", "npm", "pnpm", "yarn"];
const NODE_TOOLS: [&str; 7] = ["biome", "eslint", "jest", "mocha", "node", "playwright", "vitest"];
/// With one of these, a tool only prepares or lists its tests.
const IDLE_FLAGS: [&str; 6] = ["--no-run", "--collect-only", "--co", "--list", "--listTests", "--dry-run"];

const NARROWING_FLAGS: [&str; 7] = ["--lib", "--doc", "--lf", "-run", "-short", "--filter", "--grep"];

struct Check<'c> {
    program: &'c str,
    /// Tasks, paths and filters.
    targets: Vec<&'c str>,
    is_idle: bool,
}

impl<'c> Check<'c> {
    fn new(command: &'c str) -> Self {
        let narrows = |flag: &str| NARROWING_FLAGS.contains(&flag.split('=').next().unwrap_or(flag));
        let (program, arguments) = without_launchers(command.split(' '));
        let targets =
            arguments.iter().copied().filter(|word| (!word.starts_with('-') || narrows(word)) && *word != "run");
        Self { program, targets: targets.collect(), is_idle: arguments.iter().any(|word| IDLE_FLAGS.contains(word)) }
    }

    fn covers(&self, other: &Self) -> bool {
        let is_no_narrower = |target: &&str| {
            let builds_too = *target == "test" && matches!(other.targets.first(), Some(&"build" | &"check"));
            builds_too && ["go", "cargo"].contains(&self.program)
                || other.targets.iter().any(|part| holds(target, part))
                || holds(target, "")
        };
        let is_same_tool = self.program == other.program && self.targets.iter().all(is_no_narrower);
        (is_same_tool || self.runs(other)) && (!self.is_idle || other.is_idle)
    }

    /// `make test` does all that `go test ./store` did, and `npm run test:ci` all that `npm run test:unit` did.
    fn runs(&self, other: &Self) -> bool {
        let [task] = self.targets[..] else { return false };
        let (task, variant) = task.split_once(':').unwrap_or((task, ""));
        let reaches = match self.program {
            runner if runner == other.program => ["ci", "all"].contains(&variant),
            runner if NODE_RUNNERS.contains(&runner) => NODE_TOOLS.contains(&other.program),
            runner => TASK_RUNNERS.contains(&runner),
        };
        let is_about = |word: &&str| word.contains(task) || task == "test" && ["jest", "mocha", "rspec"].contains(word);
        reaches && [other.program].iter().chain(other.targets.first()).any(is_about)
    }
}

/// Whether the path `wide` takes in `narrow`, as `tests/` does `tests/a.py::one`, and `./...` does all.
fn holds(wide: &str, narrow: &str) -> bool {
    let wide = wide.trim_start_matches("./").trim_end_matches('.').trim_end_matches('/');
    let rest = narrow.trim_start_matches("./").strip_prefix(wide);
    rest.is_some_and(|rest| wide.is_empty() || rest.is_empty() || rest.starts_with('/') || rest.starts_with("::"))
}

/// `passed` may be several checks with `&&` between them.
pub(crate) fn covers(passed: &str, failed: &str) -> bool {
    let failed = Check::new(failed);
    passed.split(" && ").any(|passed| Check::new(passed).covers(&failed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_clears_only_a_failure_that_it_includes() {
        for (passed, failed) in [
            ("cargo test", "cargo test -p store"),
            ("uv run pytest -q", "pytest"),
            ("pytest tests/a.py", "pytest tests/a.py::one"),
            ("pytest tests/", "pytest tests/a.py"),
            ("go vet && go test ./...", "go build ./store"),
            ("npm run test", "npm test"),
            ("npm test", "npx vitest run a.ts"),
            ("make test", "pytest -x"),
        ] {
            assert!(covers(passed, failed), "{passed}, {failed}");
        }
        for (passed, failed) in [
            ("cargo test -p cli", "cargo test -p store"),
            ("python -m mypy .", "python -m pytest ."),
            ("pytest tests/a.py::one", "pytest tests/a.py"),
            ("npm test", "pytest tests/test_a.py"),
            ("npm run test", "npm run test:e2e"),
            ("cargo test --no-run", "cargo test"),
            ("go test -run=One ./...", "go test ./..."),
            ("go build ./...", "go test ./..."),
        ] {
            assert!(!covers(passed, failed), "{passed}, {failed}");
        }
    }
}
