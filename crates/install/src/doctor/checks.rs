//! The checks of the logs, the daemon and its files.

use hygiene::counted;
use query::{DaemonStatus, RootStatus};
use settings::Root;
use store::archive::Switch;
use store::files::{size_of, spell_size};
use store::outputs::Outputs;
use transcript::OldLogs;

use super::check::{CheckResult, Health, Installation};
use crate::service::Service;
use crate::setup;

const FORMAT_FIX: &str = "An agent may have changed its format. Upgrade agentgem; if this stays, \
    report it with this output and the agent's version.";

pub(super) fn config(installation: &Installation) -> CheckResult {
    let path = installation.settings.folders.config_file();
    match &installation.config_error {
        Some(error) => CheckResult::fail(error.to_string(), "Correct the file. The other checks use the defaults."),
        None if path.exists() => CheckResult::ok(format!("{} is valid", path.display())),
        None => CheckResult::ok(format!("the defaults, as there is no {}", path.display())),
    }
}

pub(super) fn roots(Installation { status, .. }: &Installation) -> CheckResult {
    let line = |root: &RootStatus| {
        let found = if root.exists { counted(root.sessions, "session") } else { "no such folder".to_owned() };
        format!("{}: {found} ({})", root.agent, root.path)
    };
    let detail = status.roots.iter().map(line).collect::<Vec<_>>().join("\n");
    if status.roots.iter().any(|root| root.sessions > 0) {
        return CheckResult::ok(detail);
    }
    CheckResult::warn(detail, "If your logs are elsewhere, name their folder under [roots] in the config.")
}

pub(super) fn unreadable_logs(Installation { status, .. }: &Installation) -> CheckResult {
    match status.reading.unreadable_logs {
        0 => CheckResult::ok(format!("{} read", counted(status.reading.logs, "log"))),
        count => CheckResult::fail(
            format!("{} cannot be read", counted(count, "log")),
            "`agentgem status --json` names them, each with its cause, under reading.unreadable.",
        ),
    }
}

pub(super) fn old_layouts(Installation { settings, .. }: &Installation) -> CheckResult {
    let (machine, mut lines, mut fixes) = (settings.machine(), Vec::new(), Vec::new());
    for Root { agent, path, .. } in &settings.roots {
        if let Some(OldLogs { sessions, written_by, fix }) = agent.layout().old_logs(&machine, path) {
            let fate = if fix.is_some() { "not read" } else { "read only as far as the agent has taken them over" };
            let sessions = counted(sessions, "session");
            lines.push(format!("{agent}: too old, and {fate}: {sessions} of {written_by} ({})", path.display()));
            fixes.extend(fix);
        }
    }
    match (lines.is_empty(), fixes.is_empty()) {
        (true, _) => CheckResult::ok("no log is too old to be read"),
        (false, true) => CheckResult::ok(lines.join("\n")),
        (false, false) => CheckResult::warn(lines.join("\n"), fixes.join("\n")),
    }
}

pub(super) fn skipped_lines(Installation { status, .. }: &Installation) -> CheckResult {
    const WHERE_NAMED: &str = "`agentgem status` names the files, each with its cause.";
    let logs = counted(status.reading.logs_with_skipped_lines, "log");
    match (status.reading.skipped_lines, status.reading.incomplete_files) {
        (0, 0) => CheckResult::ok("no line was skipped"),
        (0, files) => CheckResult::warn(format!("{} not read in full", counted(files, "file")), WHERE_NAMED),
        (lines, _) => CheckResult::warn(
            format!("{} skipped in {logs}", counted(lines, "line")),
            format!("{WHERE_NAMED} {FORMAT_FIX}"),
        ),
    }
}

pub(super) fn logs_without_turns(Installation { status, .. }: &Installation) -> CheckResult {
    let count = status.reading.logs_without_turns;
    let detail = format!("{} with no turn", counted(count, "log"));
    // Everyone has a few sessions that were closed before the first reply.
    if count * 2 > status.reading.logs { CheckResult::warn(detail, FORMAT_FIX) } else { CheckResult::ok(detail) }
}

pub(super) fn guessed_limits(Installation { status, .. }: &Installation) -> CheckResult {
    let models = &status.reading.guessed_models;
    let models = if models.is_empty() { "no model is named".to_owned() } else { models.join(", ") };
    match status.reading.guessed_limits {
        0 => CheckResult::ok("no limit is a guess"),
        count => CheckResult::warn(
            format!("the limit is a guess in {} ({models})", counted(count, "log")),
            "Give each model's limit in tokens under [limits] in the config.",
        ),
    }
}

pub(super) fn watches(installation: &Installation) -> CheckResult {
    if let Some(problem) = installation.problem("watches") {
        return CheckResult { status: Health::Warn, ..problem };
    }
    let limit = std::fs::read_to_string("/proc/sys/fs/inotify/max_user_watches").ok();
    match limit.and_then(|limit| limit.trim().parse::<usize>().ok()) {
        // At worst each log has a folder of its own.
        Some(limit) if limit < installation.status.reading.logs => CheckResult::warn(
            format!("the system allows {limit} watches, which may be too few"),
            "Raise fs.inotify.max_user_watches with sysctl.",
        ),
        Some(limit) => CheckResult::ok(format!("the system allows {limit} watches")),
        None => CheckResult::ok("the system names no limit"),
    }
}

pub(super) fn cache(installation: &Installation) -> CheckResult {
    let folder = &installation.settings.folders.cache;
    let size = spell_size(size_of(folder));
    installation.problem("cache").unwrap_or_else(|| CheckResult::ok(format!("{size} in {}", folder.display())))
}

pub(super) fn saved_outputs(Installation { settings, .. }: &Installation) -> CheckResult {
    let outputs = Outputs::in_folder(&settings.folders.data);
    let size = spell_size(size_of(outputs.folder()));
    let days = counted(u64::from(settings.guard.keep_days), "day");
    CheckResult::ok(format!("{size} in {}, each kept for {days}", outputs.folder().display()))
}

/// It warns only until the user has chosen, since some rely on their logs being deleted.
pub(super) fn archive(installation: &Installation) -> CheckResult {
    let (settings, archive) = (&installation.settings, installation.settings.folders.archive());
    let holding = || format!("{} in {}", spell_size(archive.size()), archive.folder().display());
    let loss = archive::retention(settings, None).describe();
    installation.problem("archive").unwrap_or_else(|| match (Switch::read(&settings.folders.data).enabled, loss) {
        (Some(true), _) => CheckResult::ok(format!("on, with {}", holding())),
        (None, Some(loss)) => CheckResult::warn(
            format!("off: {loss}"),
            "`agentgem archive on` keeps a compressed copy of each log. `agentgem archive off` ends this warning.",
        ),
        _ if archive.folder().exists() => CheckResult::ok(format!("off, with {}", holding())),
        _ => CheckResult::ok("off"),
    })
}

pub(super) fn stored_files(installation: &Installation) -> CheckResult {
    match installation.problem("stored") {
        Some(problem) => CheckResult { status: Health::Warn, ..problem },
        None => CheckResult::ok("no stored file is damaged"),
    }
}

pub(super) fn setup(Installation { settings, .. }: &Installation) -> CheckResult {
    let accounts = setup::survey(settings);
    if accounts.is_empty() {
        return CheckResult::ok("no agent is set up; `agentgem setup` has their work carried over");
    }
    let detail = accounts.iter().map(|account| account.detail.as_str()).collect::<Vec<_>>().join("\n");
    let fixes: Vec<_> = accounts.iter().filter_map(|account| account.fix.as_deref()).collect();
    match accounts.iter().any(|account| account.is_broken) {
        true => CheckResult::fail(detail, fixes.join("\n")),
        false if fixes.is_empty() => CheckResult::ok(detail),
        false => CheckResult::warn(detail, fixes.join("\n")),
    }
}

pub(super) fn daemon(installation: &Installation) -> CheckResult {
    installation.problem("daemon").unwrap_or_else(|| match installation.status.daemon {
        DaemonStatus { running: false, .. } => CheckResult::fail(
            "not running, so no nudge will come",
            "Run `agentgem service install --now`, or `agentgem warm --watch --nudge`.",
        ),
        DaemonStatus { nudging: false, .. } => CheckResult::warn(
            "running without --nudge",
            "For nudges, start it with --nudge, or run `agentgem service install --now`.",
        ),
        DaemonStatus { .. } if installation.status.snoozed_until.is_some() => {
            CheckResult::warn("running, but nudges are snoozed", "`agentgem snooze --off` ends the snooze.")
        }
        DaemonStatus { ready: false, .. } => CheckResult::ok("running, and still catching up"),
        DaemonStatus { .. } => CheckResult::ok("watching and nudging"),
    })
}

pub(super) fn service(installation: &Installation) -> CheckResult {
    let service = match Service::find(&installation.settings.folders) {
        Ok(service) => service,
        Err(refusal) => {
            return CheckResult::warn("this system has no service manager that we know", refusal.to_string());
        }
    };
    let state = service.state();
    match service.next_step(&state) {
        None => CheckResult::ok(state.describe()),
        Some(fix) if state.enabled => CheckResult::fail(state.describe(), fix),
        Some(fix) => CheckResult::warn(state.describe(), fix),
    }
}

pub(super) fn projects(installation: &Installation) -> CheckResult {
    if let Some(problem) = installation.problem("projects") {
        return CheckResult { status: Health::Warn, ..problem };
    }
    let is_launchd = Service::find(&installation.settings.folders).is_ok_and(|service| service.manager() == "launchd");
    CheckResult::ok(if is_launchd {
        "when you work in Documents, Desktop or Downloads, macOS asks once whether agentgem may read that folder. \
         It reads only the project's agent settings and .git there. Nudges come whatever you answer, and meanwhile; \
         after a no, a limit that only the project sets is missed"
    } else {
        "of a project, only its agent settings and .git are read"
    })
}
