//! A call's arguments, as a label and as texts that mention names.

use transcript::{Action, Call, Facts, paths};

use crate::names::{Mentions, Occasion};
use crate::text::line;

pub(crate) const LONGEST_LABEL: usize = 130;

/// The tool and what it works on. A command needs no tool's name.
pub(crate) fn label(call: &Call<'_>, facts: &Facts) -> String {
    let subject = || format!("{} {}", call.tool, call.subject(facts.start_folder.as_deref()));
    line(&script(call, facts, 600).map_or_else(subject, |script| format!("$ {script}")), 2 * LONGEST_LABEL)
}

/// A shell call's script, which begins with a `cd` if and only if it ran outside the start folder.
pub(crate) fn script(call: &Call<'_>, facts: &Facts, max_bytes: usize) -> Option<String> {
    let Action::Shell { command, folder } = &call.action else { return None };
    let (script, start) = (command.head(max_bytes), facts.start_folder.as_deref().unwrap_or_default());
    if let Some(rest) = script.strip_prefix("cd ").and_then(|rest| rest.strip_prefix(start)?.strip_prefix(" && ")) {
        return Some(rest.to_owned());
    }
    let folder = paths::resolve(facts.current_folder.as_deref(), folder.as_deref().unwrap_or_default());
    if script.starts_with("cd ") || folder == paths::resolve(None, start) {
        return Some(script.into_owned());
    }
    let folder = paths::relative(Some(start), &folder);
    Some(format!("cd {} && {script}", shlex::try_quote(&folder).unwrap_or_default()))
}

pub(crate) fn texts(call: &Call<'_>) -> Vec<(Occasion, String)> {
    const MAX: usize = Mentions::LONGEST_TEXT;
    match &call.action {
        Action::Shell { command: text, .. } | Action::Code { source: text, .. } => {
            vec![(Occasion::Call, text.head(MAX).into_owned())]
        }
        Action::Plan(todos) => vec![(Occasion::Call, todos.iter().flat_map(|todo| [&todo.text, "\n"]).collect())],
        Action::Read { path, .. } => vec![(Occasion::Call, path.clone())],
        Action::Write { path, content } => vec![(Occasion::Written, format!("{path}\n{}", content.head(MAX)))],
        Action::Edit { path, changes } => {
            let old: Vec<_> = changes.iter().map(|change| change.old.head(MAX)).collect();
            let new: Vec<_> = changes.iter().map(|change| change.new.head(MAX)).collect();
            vec![(Occasion::Replaced, old.join("\n")), (Occasion::Written, format!("{path}\n{}", new.join("\n")))]
        }
        Action::Patch(patch) => {
            let patch = patch.head(MAX);
            let removed: Vec<_> = patch.lines().filter_map(|line| line.strip_prefix('-')).collect();
            let kept = patch.lines().filter(|line| !line.starts_with('-')).map(|line| line.trim_start_matches('+'));
            vec![(Occasion::Replaced, removed.join("\n")), (Occasion::Written, kept.collect::<Vec<_>>().join("\n"))]
        }
        _ => vec![(Occasion::Call, call.arguments().lines().map(with_plain_key).collect::<Vec<_>>().join("\n"))],
    }
}

/// A tool's own parameter, such as `subagent_type`, is no name of the work. Spelled plainly, it can still label a secret.
fn with_plain_key(line: &str) -> String {
    let is_key =
        |key: &str| key.trim_start_matches([' ', '-']).chars().all(|letter| letter.is_alphabetic() || letter == '_');
    match line.split_once(':').filter(|(key, _)| is_key(key)) {
        Some((key, value)) => format!("{}:{value}", key.to_lowercase().replace('_', "-")),
        None => line.to_owned(),
    }
}
