//! Checks the installation. What it finds goes into bug reports, so it holds nothing that was said in a session, and
//! no log's name.

mod check;
mod checks;
mod notifications;

use serde::Serialize;

pub use self::check::{CheckResult, Health, Installation};
pub use self::notifications::probe_desktop;
pub(crate) use self::notifications::send_test;

/// Each check's id in `checks[]`, and its function.
const CHECKS: &[(&str, Examine)] = &[
    ("config", checks::config),
    ("roots", checks::roots),
    ("logs", checks::unreadable_logs),
    ("layouts", checks::old_layouts),
    ("lines", checks::skipped_lines),
    ("turns", checks::logs_without_turns),
    ("limits", checks::guessed_limits),
    ("watches", checks::watches),
    ("cache", checks::cache),
    ("outputs", checks::saved_outputs),
    ("archive", checks::archive),
    ("stored", checks::stored_files),
    ("setup", checks::setup),
    ("daemon", checks::daemon),
    ("service", checks::service),
    ("projects", checks::projects),
    ("desktop", notifications::server),
];

type Examine = fn(&Installation) -> CheckResult;

#[derive(Serialize)]
pub struct Diagnosis {
    pub version: &'static str,
    pub system: String,
    pub checks: Vec<Check>,
}

#[derive(Serialize)]
pub struct Check {
    pub id: String,
    #[serde(flatten)]
    pub result: CheckResult,
}

impl Diagnosis {
    pub fn has_failed(&self) -> bool {
        self.checks.iter().any(|check| check.result.status == Health::Fail)
    }
}

pub fn examine(installation: &Installation, sends_test_notification: bool) -> Diagnosis {
    let check = |id: &str, result| Check { id: id.to_owned(), result };
    let mut checks: Vec<Check> = CHECKS.iter().map(|(id, examine)| check(id, examine(installation))).collect();
    let unchecked =
        installation.status.problems.iter().filter(|problem| CHECKS.iter().all(|(id, _)| *id != problem.id));
    checks.extend(unchecked.map(|problem| check(&problem.id, CheckResult::fail(&problem.detail, &problem.fix))));
    if sends_test_notification {
        checks.push(check("test-notification", notifications::send_test()));
    }

    let system = format!("{} {}", std::env::consts::OS, std::env::consts::ARCH);
    Diagnosis { version: settings::VERSION, system, checks }
}
