//! A call's arguments, as a label and as texts that mention names.

use transcript::{Action, Call, Facts};

use crate::names::{Mentions, Occasion};
use crate::text::line;

pub(crate) const LONGEST_LABEL: usize = 130;

/// The tool and what it works on. A command needs no tool's name.
pub(crate) fn label(call: &Call<'_>, facts: &Facts) -> String {
    match &call.action {
        Action::Shell { command, .. } => line(&format!("$ {}", without_cd(&command.head(600), facts)), LONGEST_LABEL),
        _ => line(&format!("{} {}", call.tool, call.subject(facts.start_folder.as_deref())), LONGEST_LABEL),
    }
}

/// Without a `cd` to where the session is anyway.
pub(crate) fn without_cd<'s>(script: &'s str, facts: &Facts) -> &'s str {
    let rest = || script.strip_prefix("cd ")?.strip_prefix(facts.start_folder.as_deref()?)?.strip_prefix(" && ");
    rest().unwrap_or(script)
}

pub(crate) fn texts(call: &Call<'_>) -> Vec<(Occasion, String)> {
    const MAX: usize = Mentions::LONGEST_TEXT;
    match &call.action {
        Action::Shell { command: text, .. } | Action::Code { source: text, .. } => {
            vec![(Occasion::Call, text.head(MAX).into_owned())]
        }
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
