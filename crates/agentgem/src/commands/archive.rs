//! `archive`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use archive::{Archiver, Care, Family};
use clap::Subcommand;
use hygiene::counted;
use query::{Filter, Progress};
use settings::{Folders, Settings};
use store::archive::Switch;

use crate::app::{self, App};
use crate::view;

#[derive(Subcommand)]
pub(crate) enum Action {
    /// Copy every log now, and have `warm` and the daemon keep the copies up to date
    On,
    /// Copy no more; the copies stay, and are still read
    Off,
    /// Say what the archive holds, and check it for damage
    Status,
    /// Write a session's log out again, with its side files and its subagents' logs
    Restore {
        /// A session's id, the start of one, or the path that its log had
        session: String,
        /// Where to write; no file there is replaced
        #[arg(long, value_name = "FOLDER")]
        to: PathBuf,
    },
}

pub(crate) fn run(action: Action, json: bool) -> Result<()> {
    match action {
        Action::On => {
            let app = App::new(json)?;
            switch(&app.settings().folders, true)?;
            copy_all(app.settings())?;
            status(&app)
        }
        Action::Off => {
            switch(&Folders::of_user()?, false)?;
            status(&App::new(json).context("the archive is off, but its state cannot be shown")?)
        }
        Action::Status => status(&App::new(json)?),
        Action::Restore { session, to } => restore(&app::load_settings()?, &session, &to),
    }
}

pub(crate) fn switch(folders: &Folders, is_on: bool) -> Result<()> {
    Switch::update(&folders.data, |switch| switch.enabled = Some(is_on)).context("cannot store the choice")
}

fn status(app: &App) -> Result<()> {
    app.show(&archive::survey(app.settings()), |survey| view::archive::status(survey, app.settings()))
}

/// Does nothing while the archive is off.
pub(crate) fn copy_all(settings: &Settings) -> Result<()> {
    let Some(mut archiver) = Archiver::new(settings, Care::Thorough) else { return Ok(()) };
    let mut show = view::progress::bar_for("Archiving");
    let report = archiver.copy_all(&mut |done, total| show(Some(Progress { done, total })));
    show(None);
    let folder = settings.folders.archive().folder().display().to_string();
    let report = report.with_context(|| format!("cannot write to {folder}"))?;
    if report.dropped > 0 {
        let dropped = counted(report.dropped, "session");
        app::remark(&format!("note: dropped {dropped} from the archive, as [archive] in the config asks.\n"));
    }
    let Some((log, error)) = report.failures.first() else { return Ok(()) };
    let others = match report.failures.len() - 1 {
        _ if report.is_cut_short => " The logs after it were not tried.".to_owned(),
        0 => String::new(),
        count => format!(" {} failed too.", counted(count, "other log")),
    };
    bail!("cannot copy {} to {folder}: {error}.{others} The copies that were finished are safe.", log.path.display())
}

/// Tells, once, one who has not chosen that the range of `filter` reaches past what their agents keep.
pub(crate) fn offer(settings: &Settings, filter: &Filter) {
    let switch = Switch::read(&settings.folders.data);
    if switch.enabled.is_none()
        && !switch.was_offered
        && let Some(loss) =
            archive::retention(settings, filter.agent).shorter_than(filter.period.days_back()).describe()
    {
        app::remark(&view::paragraph("", &format!("note: {loss}. To keep them, run `agentgem archive on`.")));
        // At worst it is said again.
        let _ = Switch::update(&settings.folders.data, |switch| switch.was_offered = true);
    }
}

fn restore(settings: &Settings, name: &str, to: &Path) -> Result<()> {
    warn_of_damage(settings);
    let family = named(archive::families(settings), name)?;
    let restored = archive::restore(settings, &family, &std::path::absolute(to)?)?;
    app::print(&view::archive::restored(&restored))?;
    if restored.failures.is_empty() { Ok(()) } else { bail!("{}", restored.failures.join("\n")) }
}

pub(crate) fn warn_of_damage(settings: &Settings) {
    for folder in archive::copies_of_nobody(settings) {
        let folder = view::style::safe(&folder.to_string_lossy());
        app::remark(&format!(
            "note: {folder} has a damaged manifest, so it was passed over; `zstd -d` opens its files.\n"
        ));
    }
}

/// The session that a `SESSION` argument means. Unlike one in a list, it may be forgotten or damaged.
pub(crate) fn named(mut families: Vec<Family>, name: &str) -> Result<Family> {
    let path = std::path::absolute(name).context("name a session")?;
    let has_log = |family: &Family| {
        let in_folder = family.agent.layout().log_in(&path);
        family.logs.iter().any(|log| log.path == path || Some(&log.path) == in_folder.as_ref())
    };
    if families.iter().any(|family| family.id == name) {
        families.retain(|family| family.id == name);
    } else {
        families.retain(|family| has_log(family) || family.id.starts_with(name));
    }
    match &families[..] {
        [] => bail!("no session's id begins with `{name}`, and no log has that path; `agentgem sessions` lists them"),
        [_] => Ok(families.remove(0)),
        // Conversations in two accounts can have one name.
        [first, others @ ..] if others.iter().all(|other| other.id == first.id) => {
            bail!(
                "{} sessions are called `{}`; give the path of the log:{}",
                families.len(),
                first.id,
                listed(&families)
            )
        }
        _ => bail!("{} sessions begin with `{name}`; give more of the id:{}", families.len(), listed(&families)),
    }
}

fn listed(families: &[Family]) -> String {
    let line = |family: &Family| {
        let path = family.logs.first().map(|log| log.path.to_string_lossy()).unwrap_or_default();
        format!("\n  {}  {path}", family.id)
    };
    families.iter().take(5).map(line).collect()
}
