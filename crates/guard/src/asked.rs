//! Tells the calls whose output the model asked to see in full: a diff, a file, or a saved output.
//!
//! A wrong yes costs only a saving, so in doubt the answer is yes.

use std::sync::LazyLock;

use regex::bytes::Regex;
use transcript::printing_pipelines;

/// They print the files that they are given.
const VIEWERS: [&str; 11] = ["cat", "tac", "nl", "head", "tail", "sed", "less", "more", "bat", "batcat", "zcat"];
/// After a viewer, they still show the file.
const FORMATTERS: [&str; 9] = ["awk", "cut", "tr", "fold", "expand", "column", "tee", "jq", "pr"];
const DIFFERS: [&str; 6] = ["diff", "colordiff", "sdiff", "diff3", "difft", "delta"];
const VERSION_CONTROL: [&str; 4] = ["git", "hg", "jj", "svn"];
const SHELLS: [&str; 4] = ["sh", "bash", "zsh", "dash"];
/// They run a command that stands among their arguments.
const RUNNERS: [&str; 13] = [
    "agentgem", "timeout", "xargs", "find", "fd", "stdbuf", "nohup", "ssh", "docker", "podman", "kubectl", "uv",
    "poetry",
];
const MAX_RUNNER_ARGUMENTS: usize = 12;
const MAX_NESTING: u8 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Asked {
    File,
    Diff,
    Recall,
}

/// What `call` asks to see. It is a shell command, or the name of an MCP tool.
pub fn to_see(call: &str) -> Option<Asked> {
    if call.starts_with("mcp__") { by_tool(call) } else { by_script(call, 0) }
}

/// Whether `line` opens a hunk of a unified diff, in colour or not.
pub(crate) fn is_hunk_header(line: &[u8]) -> bool {
    static PATTERN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)^(\x1b\[[0-9;]*m)*@@+ -\d+(,\d+)? [-+]\d").expect("the pattern is valid"));
    matches!(line.first(), Some(b'@' | 0x1b)) && PATTERN.is_match(line)
}

/// Whether JSON has a diff among its strings, as the tools for commits and pull requests give them.
pub(crate) fn quotes_a_diff(text: &str) -> bool {
    text.trim_start().starts_with(['{', '[']) && (text.contains("\"@@ -") || text.contains("\\n@@ -"))
}

fn by_tool(name: &str) -> Option<Asked> {
    let tool = name.rsplit("__").next()?.to_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| tool.contains(word));
    if has(&["diff", "git_show"]) {
        return Some(Asked::Diff);
    }
    (has(&["file"]) && has(&["read", "get", "view", "open"])).then_some(Asked::File)
}

fn by_script(script: &str, nesting: u8) -> Option<Asked> {
    let by_pipeline = |stages: &Vec<Vec<String>>| {
        stages.iter().enumerate().fold(None, |so_far, (index, words)| {
            let program = words[0].as_str();
            let shows_its_input = index > 0 && (VIEWERS.contains(&program) || FORMATTERS.contains(&program));
            match so_far {
                Some(Asked::Diff | Asked::Recall) => so_far,
                // `cat FILE | tail` shows a file, and `make | tail` none.
                _ if shows_its_input => so_far,
                _ => by_command(words, nesting),
            }
        })
    };
    printing_pipelines(script).iter().filter_map(by_pipeline).max()
}

fn by_command(words: &[String], nesting: u8) -> Option<Asked> {
    let (program, arguments) = words.split_first().filter(|_| nesting < MAX_NESTING)?;
    let program = program.rsplit('/').next()?;
    let has = |wanted: &[&str]| arguments.iter().any(|word| wanted.contains(&word.as_str()));
    match program {
        "agentgem" if arguments.first().is_some_and(|action| action == "recall") => Some(Asked::Recall),
        "tail" if has(&["-f", "-F", "--follow"]) => None,
        "awk" if has(&["1", "{print}", "{ print }", "{print $0}"]) => Some(Asked::File),
        "awk" => arguments.iter().any(|word| word.contains("NR")).then_some(Asked::File),
        "grep" | "rg" => has(&["", "^", ".*"]).then_some(Asked::File),
        "python" | "python3" => has(&["json.tool"]).then_some(Asked::File),
        "unzip" => has(&["-p", "-c"]).then_some(Asked::File),
        "pr" | "fold" | "expand" | "column" | "cut" => Some(Asked::File),
        "find" if let Some(at) = arguments.iter().position(|word| word.starts_with("-exec")) => {
            by_command(&arguments[at + 1..], nesting + 1)
        }
        "gh" if arguments.iter().any(|word| word.contains("/contents/")) => Some(Asked::File),
        "jq" => has(&["."]).then_some(Asked::File),
        "gh" | "glab" => has(&["diff"]).then_some(Asked::Diff),
        _ if VIEWERS.contains(&program) => (!has(&["/dev/zero", "/dev/urandom"])).then_some(Asked::File),
        _ if DIFFERS.contains(&program) => Some(Asked::Diff),
        _ if VERSION_CONTROL.contains(&program) => arguments.iter().filter_map(|word| by_subcommand(word)).max(),
        _ if SHELLS.contains(&program) => {
            let flag = arguments.iter().position(|word| word.starts_with('-') && word.ends_with('c'))?;
            by_script(arguments.get(flag + 1)?, nesting + 1)
        }
        // Of `sudo -u web cat`, the words from the flag on arrive here.
        _ if RUNNERS.contains(&program) || program.starts_with('-') => {
            let inner = |start: usize| match arguments[start].contains(' ') {
                true => by_script(&arguments[start], nesting + 1),
                false if arguments[start].starts_with('-') => None,
                false => by_command(&arguments[start..], nesting + 1),
            };
            (0..arguments.len().min(MAX_RUNNER_ARGUMENTS)).find_map(inner)
        }
        _ => None,
    }
}

fn by_subcommand(word: &str) -> Option<Asked> {
    match word {
        "diff" | "show" | "range-diff" | "diff-tree" | "diff-index" | "format-patch" | "-p" | "-u" | "--cc" => {
            Some(Asked::Diff)
        }
        _ if ["--patch", "--word-diff", "--unified", "-U", "-L"].iter().any(|flag| word.starts_with(flag)) => {
            Some(Asked::Diff)
        }
        "blame" | "cat-file" | "cat" => Some(Asked::File),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(expected: Option<Asked>, calls: &[&str]) {
        for call in calls {
            assert_eq!(to_see(call), expected, "{call}");
        }
    }

    #[test]
    fn diffs_and_files_are_found_behind_other_commands_and_in_pipes() {
        let diffs = [
            "git --no-pager -C app diff HEAD~2",
            "cd app && GIT_PAGER=cat git show | head -900",
            "git log -3 -p | grep '^[+-]'",
            "bash -lc 'gh pr diff 7'",
            "timeout 9 /usr/bin/diff -ru a b",
            "mcp__github__get_pull_request_diff",
        ];
        check(Some(Asked::Diff), &diffs);
        let files = [
            "make; cat a.rs 2>&1",
            "nl -ba a.rs | sed -n 1,400p",
            "for f in *.rs; do head -300 $f; done",
            "find . -name '*.md' | xargs cat",
            "sudo -u web cat a.conf",
            "ssh box 'tail -n 500 a.rs'",
            "agentgem run -- sed -n 1,400p a.rs",
            "mcp__files__read_text_file",
            "grep -n '' a.rs",
            "awk 1 a.rs",
            "cut -c1-200 a.rs",
            "uv run cat a.rs",
            "python3 -m json.tool a.json",
            "find . -type f -name a -o -name b -o -name c -o -name d -exec cat {} +",
        ];
        check(Some(Asked::File), &files);
        check(Some(Asked::Recall), &["cd app; '/opt/my tools/agentgem' recall 0123456789ab | sort"]);
    }

    #[test]
    fn searches_logs_and_what_goes_to_a_file_are_not() {
        let others = [
            "git log --stat",
            "cargo test diff 2>&1 | tail -500",
            "cat a.log | grep error | head -900",
            "cat > a.rs <<E\ncat b\nE\ncargo test",
            "git diff > a.patch; make",
            "tail -f a.log",
            "make | cut -c1-200",
            "gh issue list -L 900 --json title | jq .",
            "mcp__db__query",
            "",
        ];
        check(None, &others);
    }

    #[test]
    fn a_patch_in_json_stays_whole() {
        let commit = |patch: &str| format!("[\n{}]", format!("{{\"patch\": \"{patch}\"}},\n").repeat(900));
        let is_whole = |patch| crate::arrival::keep("mcp__github__get_commit", &commit(patch)).is_none();
        assert_eq!(["@@ -1 +1 @@", "no diff"].map(is_whole), [true, false]);
    }
}
