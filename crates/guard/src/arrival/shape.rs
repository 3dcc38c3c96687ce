//! What matters in the output of well-known commands.

use crate::chunk::matched_file;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// `git log`: each commit's id and subject.
    Commits,
    /// `gh issue list` and the like: the first rows, which are the newest.
    Rows,
    /// `gh pr view`: the fields at the top, the headings, and who commented.
    Document,
    /// `find`: the first path of each folder.
    Paths,
    /// grep: the first match of each file.
    Matches,
    /// `journalctl`: the end, and what went wrong.
    Journal,
    /// Test runners: failures with their reasons, and each suite's total.
    Tests,
    Other,
}

/// The bytes that each kind of line may take.
pub(super) struct Budget {
    pub(super) head: usize,
    pub(super) landmarks: usize,
    pub(super) failures: usize,
    /// What pytest quotes of a failed test.
    pub(super) assertions: usize,
    pub(super) suspects: usize,
    pub(super) tail: usize,
}

impl Shape {
    /// From the first command in `line` that is a known one.
    pub(super) fn of(line: &str) -> Self {
        let words: Vec<_> = line.split_whitespace().map(|word| word.trim_matches(['\'', '"', '(', ')', ';'])).collect();
        let shape_at = |start: usize| {
            let has = |word| words[start..].iter().take(6).any(|found| *found == word);
            Some(match words[start].rsplit('/').next()? {
                "git" if has("log") && !has("--oneline") => Self::Commits,
                "git" if has("log") => Self::Rows,
                "git" if has("ls-files") => Self::Paths,
                "gh" if has("list") => Self::Rows,
                "gh" if has("view") && !has("run") => Self::Document,
                "find" | "fd" => Self::Paths,
                "grep" | "egrep" | "rg" | "ag" => Self::Matches,
                "journalctl" | "dmesg" => Self::Journal,
                "pytest" | "jest" | "vitest" | "rspec" | "ctest" | "tox" | "nextest" | "unittest" => Self::Tests,
                "cargo" | "go" | "npm" | "pnpm" | "yarn" | "bun" | "make" | "mvn" if has("test") => Self::Tests,
                _ => return None,
            })
        };
        (0..words.len()).find_map(shape_at).unwrap_or(Self::Other)
    }

    pub(super) fn budget(self) -> Budget {
        let (head, landmarks, failures, suspects, tail) = match self {
            Self::Commits => (500, 3000, 300, 0, 200),
            Self::Rows => (3500, 0, 300, 0, 300),
            Self::Document => (2200, 1000, 300, 0, 700),
            Self::Paths | Self::Matches => (900, 2600, 300, 0, 300),
            Self::Journal => (200, 0, 1400, 1000, 1800),
            Self::Tests => (300, 500, 2600, 300, 900),
            Self::Other => (1000, 0, 2000, 500, 1100),
        };
        let assertions = if matches!(self, Self::Tests | Self::Other) { 2400 } else { 0 };
        Budget { head, landmarks, failures, assertions, suspects, tail }
    }

    /// How many lines after a failure give its reason.
    pub(super) fn reason_lines(self) -> usize {
        match self {
            Self::Tests => 4,
            Self::Other => 2,
            _ => 0,
        }
    }

    /// Whether `line` opens a part of the output. `part` is what this remembers of the part before.
    pub(super) fn is_landmark(self, line: &[u8], part: &mut Option<u64>) -> bool {
        let starts = |openers: &[&str]| openers.iter().any(|opener| line.starts_with(opener.as_bytes()));
        let mut enters = |name: &[u8]| {
            let entered = Some(transcript::hash(name));
            let is_new = *part != entered;
            *part = entered;
            is_new
        };
        match self {
            Self::Commits if starts(&["commit "]) => enters(line),
            Self::Commits => starts(&["    "]) && part.take().is_some(),
            Self::Document => starts(&["#", "author:"]),
            Self::Paths => enters(&line[..memchr::memrchr(b'/', line).unwrap_or(0)]),
            Self::Matches => matched_file(line).is_some_and(enters),
            Self::Tests => starts(&["test result:", "Tests:", "Test Suites:", "Ran ", "ok  \t"]),
            Self::Rows | Self::Journal | Self::Other => false,
        }
    }
}
