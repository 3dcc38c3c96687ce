//! A shell command as it is remembered, and whether it makes an earlier failure old news.

use analysis::checks;
use serde::{Deserialize, Serialize};

use crate::scope;
use crate::text::line;

const LONGEST_SHOWN: usize = 260;
/// A script up to this size is worth repeating as it is, pipes and all.
const LONGEST_PLAIN: usize = 110;
const MAX_ACTS: usize = 8;
/// These only look or prepare. That one of them fails is an answer, and no problem that remains.
const LOOKERS: &str = "[ [[ awk cat cd cut diff done du echo esac export false fd fi file find for grep head jq ls nl \
    printf ps pwd rg sed set sleep sort stat tail tee test tr tree true type uniq wc which while xargs";
const GIT_LOOKERS: &str = "add blame branch check-ignore diff grep log ls-files ls-tree rev-parse show status";

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Run {
    /// As it is shown.
    pub(crate) command: String,
    /// Where it ran, if it says so.
    pub(crate) folder: Option<String>,
    /// The part of it that tests, builds or lints, for comparing.
    pub(crate) check: Option<String>,
    /// The same for typing, where the command is much more than that.
    pub(crate) bare_check: Option<String>,
    /// What else it does besides looking, each as a program and its first argument.
    pub(crate) acts: Vec<String>,
}

impl Run {
    /// `commands` are those of `script`.
    pub(crate) fn new(script: &str, commands: &[Vec<String>]) -> Self {
        let (checking, others): (Vec<_>, Vec<_>) = commands.iter().partition(|words| checks::is_check(words));
        let acts: Vec<_> = others.into_iter().filter_map(|words| act(words)).take(MAX_ACTS).collect();
        let cd = commands.first().filter(|words| words[0] == "cd");
        let folder = cd.and_then(|words| words.get(1)).map(|folder| line(folder, LONGEST_SHOWN));

        let is_short = script.len() <= LONGEST_PLAIN + folder.as_ref().map_or(0, String::len);
        let is_plain = commands.len() == 1 || acts.is_empty() && is_short;
        let bare_check = (!checking.is_empty() && !is_plain).then(|| as_typed(cd.into_iter().chain(checking)));
        Self { command: line(script, LONGEST_SHOWN), folder, check: checks::step_among(commands), bare_check, acts }
    }

    pub(crate) fn does(&self, act: &str) -> bool {
        self.acts.iter().any(|own| own == act)
    }

    /// Strikes from `failed` the checks that this run has passed. Returns whether nothing of that failure is left.
    pub(crate) fn clears(&self, failed: &mut Self) -> bool {
        let is_in_reach =
            self.folder.as_ref().is_none_or(|own| failed.folder.as_ref().is_some_and(|other| other.starts_with(own)));
        if let Some((passed, checks)) = self.check.as_ref().zip(failed.check.as_mut()).filter(|_| is_in_reach) {
            *checks =
                checks.split(" && ").filter(|check| !scope::covers(passed, check)).collect::<Vec<_>>().join(" && ");
        }
        let is_repeated = |act: &String| failed.does(act) && (failed.check.is_none() || act == "git commit");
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

fn as_typed<'c>(commands: impl Iterator<Item = &'c Vec<String>>) -> String {
    let quoted: Vec<_> = commands.filter_map(|words| shlex::try_join(words.iter().map(String::as_str)).ok()).collect();
    line(&quoted.join(" && "), LONGEST_SHOWN)
}

fn act(words: &[String]) -> Option<String> {
    if let Some((name, _)) = git_subcommand(words) {
        return (!checks::is_among(GIT_LOOKERS, name)).then(|| format!("git {name}"));
    }
    let (program, arguments) = checks::without_launchers(words.iter().map(String::as_str));
    let first = arguments.iter().find(|word| !word.starts_with('-')).copied().unwrap_or_default();
    // What follows `python -c` is different each time.
    let is_script = program.contains(char::is_whitespace) || program.is_empty();
    let act = if is_script { words[0].clone() } else { format!("{program} {first}") };
    (!words[0].is_empty() && !checks::is_among(LOOKERS, program)).then(|| line(&act, 60))
}

/// The subcommand and its arguments, past git's own options.
pub(crate) fn git_subcommand(words: &[String]) -> Option<(&str, &[String])> {
    let mut rest = words.split_first().filter(|(program, _)| *program == "git")?.1;
    while let [option, after @ ..] = rest
        && option.starts_with('-')
    {
        rest = if option == "-C" || option == "-c" { after.get(1..)? } else { after };
    }
    rest.split_first().map(|(name, arguments)| (name.as_str(), arguments))
}
