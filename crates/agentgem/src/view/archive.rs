//! The archive's state, and what was restored from it.

use std::path::Path;

use archive::{Restored, Survey};
use hygiene::counted;
use settings::Settings;
use store::files::spell_size;

use super::style::{self, BAD, Paint};
use super::{paragraph, quoted};

pub(crate) fn status(survey: &Survey, settings: &Settings) -> String {
    let Survey { enabled, sessions, archived_sessions, sessions_outside_roots: outside, damaged, .. } = survey;
    let loss = archive::retention(settings, None).describe().map(|loss| format!("{loss}. ")).unwrap_or_default();
    let mut text = match enabled {
        true => "The archive is on. The daemon and `agentgem warm` keep it up to date.\n".to_owned(),
        false => paragraph("", &format!("The archive is off. {loss}`agentgem archive on` keeps a copy of each log.")),
    };
    if *sessions > 0 {
        let (held, packed, whole) =
            (counted(*sessions, "session"), spell_size(survey.bytes), spell_size(survey.log_bytes));
        text += &format!("It holds {held} in {packed}, from {whole} of logs: {}\n", style::safe(&survey.folder));
    }
    if *archived_sessions > 0 {
        text += &format!("It has the only copy of {}.\n", counted(*archived_sessions, "session"));
    }
    if *outside > 0 {
        let hidden = counted(*outside, "session");
        text += &paragraph(
            "",
            &format!(
                "No command shows {hidden} of those until [roots] in the config names the folder that the logs were in."
            ),
        );
    }
    if *enabled {
        text += &caps(settings);
    }
    for damage in damaged {
        text += &format!("{} {}\n", "!".paint(BAD), style::safe(damage));
    }
    if !damaged.is_empty() {
        text += "Where the agent still has the log, `agentgem archive on` copies it again.\n";
    }
    text
}

fn caps(settings: &Settings) -> String {
    let config = settings.archive.clone().unwrap_or_default();
    let rules = [
        (!config.exclude_projects.is_empty()).then(|| format!("leaves out {}", config.exclude_projects.join(", "))),
        config.keep_days.map(|days| format!("keeps a session for {}", counted(days, "day"))),
        config.max_mb.map(|megabytes| format!("drops the oldest sessions past {megabytes} MB")),
    ];
    let rules: Vec<_> = rules.into_iter().flatten().collect();
    match rules.is_empty() {
        true => "Nothing is left out or dropped, unless [archive] in the config says so.\n".to_owned(),
        false => paragraph("", &style::safe(&format!("The config {}.", rules.join("; ")))),
    }
}

pub(crate) fn restored(restored: &Restored) -> String {
    let Restored { files, original, agents_folder, earlier_versions, is_still_there, .. } = restored;
    let shown = |path: &Path| style::safe(&path.to_string_lossy());
    let mut text = format!("Wrote {}\n", shown(&files[0]));
    if files.len() > 1 {
        text += &format!("Beside it: {} of the session and its subagents.\n", counted(files.len() - 1, "other file"));
    }
    for version in earlier_versions {
        text += &format!("What a log held before it was rewritten: {}\n", shown(version));
    }
    if !restored.can_resume {
        return text
            + "These are the session's rows as lines. `agentgem show` reads them; the agent cannot resume from them.\n";
    }
    if files[0] == *original {
        return text + "That is where the agent looks for it, so the session can be resumed.\n";
    }
    if *is_still_there {
        return text + &format!("The agent still has its own log, which may be newer: {}\n", shown(original));
    }
    let folder = quoted(&agents_folder.to_string_lossy());
    text + &format!(
        "To resume the session, the agent needs it at {}\nRestore it there with --to {folder}\n",
        shown(original)
    )
}
