//! What a script stages and commits, as far as its text and its output tell.

use transcript::{ToolResult, paths};

use crate::deed::Deed;

/// The subcommand and its arguments, past git's own options.
pub(crate) fn subcommand(words: &[String]) -> Option<(&str, &[String])> {
    let mut rest = words.split_first().filter(|(program, _)| *program == "git")?.1;
    while let [option, after @ ..] = rest
        && option.starts_with('-')
    {
        rest = if option == "-C" || option == "-c" { after.get(1..)? } else { after };
    }
    rest.split_first().map(|(name, arguments)| (name.as_str(), arguments))
}

pub(crate) fn deeds(commands: &[Vec<String>], result: &ToolResult<'_>) -> Vec<Deed> {
    let mut deeds = Vec::new();
    for (name, arguments) in commands.iter().filter_map(|words| subcommand(words)) {
        let has_flag = |letters: &[char], long: &[&str]| {
            let is_short =
                |word: &str| word.strip_prefix('-').is_some_and(|rest| rest.chars().all(char::is_alphabetic));
            arguments.iter().any(|word| long.contains(&word.as_str()) || is_short(word) && word.contains(letters))
        };
        let named: Vec<_> = arguments.iter().filter(|word| !word.starts_with('-')).map(|path| pattern(path)).collect();
        match name {
            "add" if named.is_empty() && has_flag(&['A', 'u'], &["--all", "--update"]) => deeds.push(everything()),
            "status" if named.is_empty() && commands.len() == 1 && !result.failed && result.shortened.is_none() => {
                deeds.extend(changes(result, has_flag(&['s'], &["--short", "--porcelain"])).map(Deed::SawChanges));
            }
            "add" | "rm" | "mv" => deeds.push(Deed::Staged(named)),
            "commit" if has_committed(result) && !has_flag(&[], &["--dry-run", "--help"]) => {
                deeds.extend(has_flag(&['a'], &["--all"]).then(everything));
                deeds.push(Deed::Committed);
            }
            _ => {}
        }
    }
    deeds
}

/// The paths in a status, if it is in the short form or is clean.
fn changes(status: &ToolResult<'_>, is_short: bool) -> Option<Vec<String>> {
    const MAX_LINES: usize = 100;
    let text = status.text.decode();
    let output = text.get(status.heading_bytes..)?;
    if !is_short {
        return output.contains("working tree clean").then(Vec::new);
    }
    let last_word = |line: &str| pattern(line.rsplit(' ').next().unwrap_or_default());
    let paths: Vec<_> = output.lines().map(last_word).filter(|path| !path.is_empty()).take(MAX_LINES).collect();
    (paths.len() < MAX_LINES && !output.contains('"')).then_some(paths)
}

fn everything() -> Deed {
    Deed::Staged(vec![String::new()])
}

/// Of a path that the shell expands, only the folder before that is known.
fn pattern(path: &str) -> String {
    let known = path.find(['*', '?', '$', '{']).map_or(path, |at| path[..at].rsplit_once('/').unwrap_or_default().0);
    paths::resolve(None, known).trim_start_matches("../").to_owned()
}

/// The folder that git ran in is not always known, so `staged` may match any part of the path.
pub(crate) fn covers(staged: &str, file: &str) -> bool {
    staged.is_empty() || format!("/{file}/").contains(&format!("/{staged}/")) || staged.ends_with(&format!("/{file}"))
}

/// A push after the commit can fail, and a pipe can hide that the commit did.
pub(crate) fn has_committed(result: &ToolResult<'_>) -> bool {
    const REFUSALS: [&str; 6] = ["nothing to commit", "no changes added", "fatal:", "error:", "Failed", "failed"];
    let output = result.text.decode();
    let names_commit = |line: &str| {
        let inside = line.strip_prefix('[').and_then(|rest| rest.split_once("] "));
        let id = inside.and_then(|(inside, _)| inside.rsplit_once(' ')).unwrap_or_default().1;
        id.len() >= 7 && id.bytes().all(|digit| digit.is_ascii_hexdigit())
    };
    output.lines().any(names_commit) || !result.failed && !REFUSALS.iter().any(|refusal| output.contains(refusal))
}
