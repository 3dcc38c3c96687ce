//! `service`, and the flags of `warm` that mean the same.

use anyhow::Result;
use clap::{Args, Subcommand};
use install::service::Service;
use settings::Folders;

use crate::app;
use crate::view::style::{self, ACCENT, Paint};

#[derive(Subcommand)]
pub(crate) enum Action {
    /// Write the unit for systemd or launchd, with this shell's log folders
    Install(Install),
    /// Stop the service and delete its unit
    Uninstall,
    /// Show whether the service is installed, enabled and running
    Status,
    /// Restart the service, as after an upgrade
    Restart,
}

#[derive(Args, Clone, Copy)]
pub(crate) struct Install {
    /// Also enable and start the service
    #[arg(long)]
    now: bool,
    /// Print the unit and change nothing
    #[arg(long, conflicts_with = "now")]
    dry_run: bool,
    /// Have the service keep the caches warm without notifying
    #[arg(long)]
    no_nudge: bool,
}

#[derive(Args)]
#[command(mut_group("Install", |group| group.requires("install_service").conflicts_with_all(["watch", "uninstall_service"])))]
pub(crate) struct WarmFlags {
    /// The same as `service install`; it takes the next three options
    #[arg(long, conflicts_with_all = ["watch", "uninstall_service", "json"])]
    install_service: bool,
    #[command(flatten)]
    install: Install,
    /// The same as `service uninstall`
    #[arg(long, conflicts_with_all = ["watch", "json"])]
    uninstall_service: bool,
}

impl WarmFlags {
    pub(crate) fn action(&self) -> Option<Action> {
        let install = self.install_service.then_some(Action::Install(self.install));
        install.or(self.uninstall_service.then_some(Action::Uninstall))
    }
}

pub(crate) fn run(action: Action, json: bool) -> Result<()> {
    let folders = Folders::of_user()?;
    let service = Service::find(&folders)?;
    match action {
        Action::Install(options) => install(&service, &folders, options),
        Action::Uninstall if service.uninstall()? => app::print("Stopped and removed the service.\n"),
        Action::Uninstall => app::print("The service is not installed.\n"),
        Action::Status if json => app::print_json(&service.state(), true),
        Action::Status => {
            let state = service.state();
            let next = service.next_step(&state).map(|step| style::safe(&step) + "\n").unwrap_or_default();
            app::print(&format!("The service is {}.\n{next}", style::safe(&state.describe())))
        }
        Action::Restart => service.restart().and_then(|()| app::print("Restarted the service.\n")),
    }
}

fn install(service: &Service, folders: &Folders, Install { now, dry_run, no_nudge }: Install) -> Result<()> {
    let unit = service.unit(!no_nudge)?;
    if dry_run {
        return app::print(&unit);
    }
    let before = service.state();
    let has_changed = service.install(folders, &unit)?;
    let path = style::safe(&before.path);
    app::print(&if has_changed { format!("Wrote {path}\n") } else { format!("{path} is up to date.\n") })?;

    let ask = |lead: &str, command: &str| format!("{lead}\n\n  {}\n", style::safe(command).paint(ACCENT));
    let next = if now {
        if service.start(folders, &before, has_changed)? {
            app::print("Stopped the daemon that was started by hand.\n")?;
        }
        "Started the service; it also starts at every login. `agentgem doctor` checks it.\n".to_owned()
    } else if !(before.enabled && before.running) {
        ask("Start it now and at every login with:", &service.enable_command())
    } else if has_changed {
        ask("The service still runs with the old unit. Restart it with:", "agentgem service restart")
    } else {
        "The service is running.\n".to_owned()
    };
    app::print(&(next + &service.advice().map(|advice| format!("\n{advice}\n")).unwrap_or_default()))
}
