//! Which files a shell command reads and changes, as far as its text tells.

mod words;

use words::{Command, parse};
pub use words::{printing_pipelines, simple_commands};

use crate::touch::patched_files;
use crate::{Touch, paths};

/// Longer commands are scripts, whose file names we would only guess at.
const MAX_TOUCHES: usize = 64;

pub(crate) fn touches(script: &str, folder: Option<&str>) -> Vec<Touch> {
    let mut found = Vec::new();
    collect(script, folder.map(str::to_owned), 0, &mut found);
    found.truncate(MAX_TOUCHES);
    found
}

/// What a script does, past the changes of folder that agents put before most commands.
pub(crate) fn without_leading_cd(script: &str) -> &str {
    fn after_cd(script: &str) -> Option<&str> {
        let arguments = script.strip_prefix("cd ")?.trim_start();
        let quote = arguments.chars().next().filter(|first| matches!(first, '"' | '\''));
        let past_quotes = quote.map_or(Some(arguments), |quote| Some(arguments[1..].split_once(quote)?.1))?;
        let (_, rest) = past_quotes.split_at(past_quotes.find(['&', ';', '\n', '|'])?);
        let rest = ["&&", ";", "\n"].iter().find_map(|separator| rest.strip_prefix(separator))?;
        Some(rest.trim_start().trim_start_matches("\\\n").trim_start()).filter(|rest| !rest.is_empty())
    }
    std::iter::successors(Some(script.trim_start()), |rest| after_cd(rest)).last().unwrap_or(script)
}

fn collect(script: &str, mut folder: Option<String>, nesting: u8, found: &mut Vec<Touch>) {
    let commands = parse(script);
    for (index, command) in commands.iter().enumerate() {
        if found.len() >= MAX_TOUCHES {
            return;
        }
        let here = folder.as_deref();
        let (program, arguments) = command.program();
        match (program, arguments) {
            ("cd" | "pushd", [target, ..]) => folder = Some(paths::resolve(here, target)),
            ("bash" | "sh" | "zsh", [flags, inner, ..]) if flags.starts_with('-') && flags.ends_with('c') => {
                if nesting < 2 {
                    collect(inner, folder.clone(), nesting + 1, found);
                }
            }
            ("apply_patch" | "applypatch" | "patch" | "git", _) => {
                if program != "git" || arguments.first().is_some_and(|verb| verb == "apply") {
                    let patches = arguments.iter().map(String::as_str).chain([command.here_document.as_str()]);
                    found.extend(patches.flat_map(patched_files).take(MAX_TOUCHES).map(|path| Touch::edit(here, path)));
                }
            }
            _ => {
                let (files, range) = operands(program, arguments);
                let range = range.and_then(|own| range_through_pipe(own, &commands[index..]));
                for path in files.into_iter().filter(|path| is_plain_path(path)).take(MAX_TOUCHES) {
                    match &range {
                        Some(range) => found.push(Touch::read(here, path, range)),
                        None if edits_in_place(program, arguments) => found.push(Touch::edit(here, path)),
                        None => {}
                    }
                }
            }
        }
        let written = command.writes.iter().filter(|path| is_plain_path(path)).take(MAX_TOUCHES);
        found.extend(written.map(|path| Touch::edit(folder.as_deref(), path)));
    }
}

fn edits_in_place(program: &str, arguments: &[String]) -> bool {
    let is_in_place = |flag: &String| {
        let letters = flag.strip_prefix('-').unwrap_or_default();
        flag.starts_with("--in-place") || letters.trim_start_matches(['p', 'n', 'E', 'r', '0']).starts_with('i')
    };
    program == "tee" || matches!(program, "sed" | "perl") && arguments.iter().any(is_in_place)
}

/// The files that a program works on and, if it prints them, which part.
fn operands<'a>(program: &str, arguments: &'a [String]) -> (Vec<&'a str>, Option<String>) {
    let flags_with_value: &[&str] = match program {
        "cat" | "less" | "more" | "tee" => &[],
        "bat" => &["-r", "-l", "--line-range"],
        "nl" => &["-b", "-w", "-s", "-v"],
        "head" | "tail" => &["-n", "-c"],
        "sed" | "perl" => &["-e", "-f"],
        _ => return (Vec::new(), None),
    };
    let (mut files, mut options) = (Vec::new(), Vec::new());
    let mut rest = arguments.iter().map(String::as_str).filter(|argument| !argument.is_empty());
    while let Some(argument) = rest.next() {
        if flags_with_value.contains(&argument) {
            options.extend(rest.next());
        } else if !argument.starts_with(['-', '+']) {
            files.push(argument);
        } else if matches!(program, "head" | "tail") {
            options.push(argument.trim_start_matches(['-', 'n']));
        }
    }
    if matches!(program, "sed" | "perl") && options.is_empty() && !files.is_empty() {
        options.push(files.remove(0));
    }
    let range = match program {
        _ if program == "perl" || edits_in_place(program, arguments) => None,
        "cat" | "less" | "more" | "nl" => Some(String::new()),
        "bat" => Some(options.join(" ")),
        _ => Some(format!("{program} {}", options.join(" "))),
    };
    (files, range)
}

/// `nl FILE | sed -n 1,80p` reads those lines, while `cat FILE | wc` and `cat FILE > COPY` show the model none.
fn range_through_pipe(mut range: String, pipeline: &[Command]) -> Option<String> {
    const MAX_STAGES: usize = 16;
    for (index, stage) in pipeline.iter().enumerate().take(MAX_STAGES) {
        if index > 0 {
            let (program, arguments) = stage.program();
            range.push_str(&operands(program, arguments).1?);
        }
        if !stage.piped {
            return stage.writes.is_empty().then_some(range);
        }
    }
    Some(range)
}

fn is_plain_path(word: &str) -> bool {
    !word.is_empty() && !word.starts_with("/dev/") && !word.contains(['$', '*', '?', '`', '{', '\n'])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(script: &str, expected: &[&str]) {
        let describe = |touch: Touch| match touch.read {
            Some(range) => format!("read {} {range}", touch.path).trim().to_owned(),
            None => format!("edit {}", touch.path),
        };
        assert_eq!(touches(script, Some("/p")).into_iter().map(describe).collect::<Vec<_>>(), expected, "{script}");
    }

    #[test]
    fn reads_carry_their_range() {
        check("cat -n a.rs 'b c.rs' 2>/dev/null", &["read /p/a.rs", "read /p/b c.rs"]);
        check("sed -n '1,80p' src/a.rs", &["read /p/src/a.rs sed 1,80p"]);
        check("nl -ba src/a.rs | sed -n 1,80p", &["read /p/src/a.rs sed 1,80p"]);
        check("head -n 20 a; head -20 a", &["read /p/a head 20", "read /p/a head 20"]);
        check("cd web && bash -lc 'cat ../a'", &["read /p/a"]);
    }

    #[test]
    fn edits_come_from_redirects_patches_and_in_place_flags() {
        check("cat > a.txt <<'END'\ncat not/a/file > nor/this\nEND\ncat b", &["edit /p/a.txt", "read /p/b"]);
        check("sed -i '' -e s/a/b/ x; perl -pi -e 's/a/b/' y", &["edit /p/x", "edit /p/y"]);
        check("echo hi | tee -a log >>other", &["edit /p/log", "edit /p/other"]);
        check("apply_patch <<E\n*** Update File: src/a.rs\nE", &["edit /p/src/a.rs"]);
    }

    #[test]
    fn mentions_searches_and_patterns_are_no_reads() {
        check("echo 'cat a > b' # cat c", &[]);
        check("cat a | wc -l; cargo test 2>&1 | tail -5", &[]);
        check("cat *.rs $FILE; git commit -m \"$(cat <<'E'\nit's > done\nE\n)\"", &[]);
    }
}
