//! What a script stages and commits, as far as its text and its output tell.

use transcript::{Facts, ToolResult, paths};

use crate::deed::Deed;
use crate::run::git_subcommand;

const MAX_PATHS: usize = 100;

pub(crate) fn deeds(commands: &[Vec<String>], result: &ToolResult<'_>, facts: &Facts) -> Vec<Deed> {
    let start = paths::resolve(None, facts.start_folder.as_deref().unwrap_or_default());
    let (mut deeds, mut folder) = (Vec::new(), start.clone());
    for words in commands {
        if let [program, target] = &words[..]
            && program == "cd"
        {
            folder = paths::resolve(Some(&folder), target);
        }
        let Some((name, arguments)) = git_subcommand(words) else { continue };
        let own = words.windows(2).take(2).find(|pair| pair[0] == "-C").map_or(".", |pair| &pair[1]);
        let call = GitCall { arguments, folder: paths::resolve(Some(&folder), own), start: &start };
        match name {
            "add" if call.paths().is_empty() && call.has_flag(&['A', 'u'], &["--all", "--update"]) => {
                deeds.push(Deed::Staged { paths: vec![call.root()], with_new: call.has_flag(&['A'], &["--all"]) });
            }
            "add" | "rm" | "mv" => deeds.push(Deed::Staged { paths: call.paths(), with_new: true }),
            "commit" if has_committed(result) && !call.has_flag(&[], &["--dry-run", "--help"]) => {
                let paths = if call.has_flag(&['a'], &["--all"]) { vec![call.root()] } else { call.paths() };
                let is_amending = call.has_flag(&[], &["--amend"]);
                deeds.extend((is_amending || !paths.is_empty()).then_some(Deed::Staged { paths, with_new: false }));
                deeds.push(Deed::Committed(call.root()));
            }
            "status" if commands.len() == 1 && call.folder == start && call.paths().is_empty() && !result.failed => {
                deeds.extend(changes(result, call.has_flag(&['s'], &["--short", "--porcelain"])).map(Deed::SawChanges));
            }
            _ => {}
        }
    }
    deeds
}

struct GitCall<'c> {
    arguments: &'c [String],
    /// Where it runs.
    folder: String,
    start: &'c str,
}

fn is_short_flag(word: &str) -> bool {
    word.strip_prefix('-').is_some_and(|letters| letters.chars().all(char::is_alphabetic))
}

impl GitCall<'_> {
    fn has_flag(&self, letters: &[char], long: &[&str]) -> bool {
        self.arguments.iter().any(|word| long.contains(&word.as_str()) || is_short_flag(word) && word.contains(letters))
    }

    /// As edited files are named: relative to the start folder if they lie in it.
    fn as_listed(&self, path: &str) -> String {
        let path = paths::resolve(Some(&self.folder), path);
        let holds_start = path == self.start || paths::below(&path, self.start).is_some();
        if holds_start { String::new() } else { paths::relative(Some(self.start), &path) }
    }

    /// The start folder is taken to be one repository, and any folder outside it another.
    fn root(&self) -> String {
        Some(self.as_listed(".")).filter(|folder| paths::is_absolute(folder)).unwrap_or_default()
    }

    fn paths(&self) -> Vec<String> {
        let takes_value = |flag: &str| is_short_flag(flag) && flag.ends_with(['m', 'F', 'C']) || flag == "--message";
        let is_value = |index: usize| index > 0 && takes_value(&self.arguments[index - 1]);
        let named =
            self.arguments.iter().enumerate().filter(|(index, word)| !word.starts_with('-') && !is_value(*index));
        named.take(MAX_PATHS).map(|(_, path)| self.as_listed(known_part(path))).collect()
    }
}

/// The paths in a status, if it is in the short form or is clean.
fn changes(status: &ToolResult<'_>, is_short: bool) -> Option<Vec<String>> {
    let text = status.text.decode();
    let output = text.get(status.heading_bytes..)?;
    if !is_short {
        return output.contains("working tree clean").then(Vec::new);
    }
    let last_word = |line: &str| paths::resolve(None, line.rsplit(' ').next().unwrap_or_default());
    let paths: Vec<_> = output.lines().map(last_word).filter(|path| !path.is_empty()).take(MAX_PATHS).collect();
    (paths.len() < MAX_PATHS && !output.contains('"')).then_some(paths)
}

/// Of a path that the shell expands, only the folder before that is known.
fn known_part(path: &str) -> &str {
    path.find(['*', '?', '$', '{']).map_or(path, |at| path[..at].rsplit_once('/').unwrap_or_default().0)
}

pub(crate) fn covers(path: &str, file: &str) -> bool {
    if path.is_empty() { !paths::is_absolute(file) } else { path == file || paths::below(path, file).is_some() }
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
