//! The set-up of a whole machine: the service and each agent that is there. A part that fails stops no other.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use settings::{Root, Settings};
use store::setups::Register;
use transcript::{Agent, Integration, Readiness};

use crate::doctor::{self, Health};
use crate::new_folders;
use crate::service::{Service, is_daemon_outdated};
use crate::setup::{self, SetupOptions};

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Service,
    Agent(Agent),
}

pub enum Need {
    /// It would do this.
    Change(String),
    Nothing,
    /// For this reason.
    Impossible(String),
}

#[derive(Default)]
pub struct Outcome {
    /// Each with the title of its part.
    pub working: Vec<(&'static str, String)>,
    pub left_to_do: Vec<(&'static str, String)>,
    /// Whether an agent that is there could not be set up.
    pub has_failed: bool,
}

pub fn is_set_up(settings: &Settings) -> bool {
    !Register::of_changed(&settings.folders.data).files().is_empty()
        || Service::find(&settings.folders).is_ok_and(|service| service.path().exists())
}

/// An agent is there once it has made a folder. A program of its name can be anything.
fn is_there(agent: Agent, settings: &Settings) -> bool {
    let has_logs = || agent.layout().roots(&settings.machine()).first().is_some_and(|root| root.is_dir());
    settings.roots.iter().any(|root| root.agent == agent) && (setup::account_of(agent, settings).is_dir() || has_logs())
}

/// Those whose logs the config names, and which are not set up.
fn other_accounts(agent: Agent, settings: &Settings) -> BTreeSet<PathBuf> {
    let (machine, carry) = (settings.machine(), agent.adapter().carry());
    let (usual, own) = (agent.layout().roots(&machine), setup::account_of(agent, settings));
    let roots =
        settings.roots.iter().filter(|root| root.agent == agent && !usual.contains(&root.path) && root.path.is_dir());
    // A root is the account's folder, or the folder of logs in it.
    let account = |root: &Root| match usual.first().and_then(|usual| usual.file_name()).map(|name| root.path.join(name))
    {
        Some(logs) if logs.is_dir() => root.path.clone(),
        _ => carry.account(&machine, &root.path.join("any/any.jsonl")),
    };
    roots.map(account).filter(|it| *it != own && carry.readiness(&machine, it, None) == Readiness::NotSetUp).collect()
}

/// It changes nothing.
pub fn plan(options: SetupOptions, settings: &Settings) -> Vec<(Part, Need)> {
    let agents = Agent::ALL.iter().copied().filter(|&agent| is_there(agent, settings)).map(Part::Agent);
    let need = |part: Part| part.need(options, settings).unwrap_or_else(|error| Need::Impossible(format!("{error:#}")));
    [Part::Service].into_iter().chain(agents).map(|part| (part, need(part))).collect()
}

/// For `work` that fills our caches, whose folder may be the first of its kind in this home.
pub fn with_caches<T>(settings: &Settings, work: impl FnOnce() -> T) -> T {
    new_folders::noting(&settings.folders, &[], work)
}

pub fn carry_out(plan: Vec<(Part, Need)>, options: SetupOptions, settings: &Settings) -> Outcome {
    let mut outcome = Outcome::default();
    // The service comes last, so that the daemon finds the agents set up.
    let (service, agents): (Vec<_>, Vec<_>) = plan.into_iter().partition(|(part, _)| *part == Part::Service);
    for (part, need) in agents.into_iter().chain(service) {
        let done = match need {
            Need::Change(_) => part.change(options, settings).map_err(|error| format!("{error:#}")),
            Need::Nothing => Ok(()),
            Need::Impossible(cause) => Err(cause),
        };
        match done {
            Ok(()) => part.report(options, settings, &mut outcome),
            Err(cause) => {
                outcome.has_failed |= part != Part::Service;
                outcome.left_to_do.push((part.title(), cause));
            }
        }
    }
    outcome
}

impl Outcome {
    pub fn send_test_notification(&mut self) {
        let sent = doctor::send_test();
        match sent.status {
            Health::Ok => {
                self.working.push(("Notifications", format!("A test was {}.", sent.detail.trim_end_matches('.'))))
            }
            _ => self.left_to_do.push(("Notifications", format!("{}. {}", sent.detail, sent.fix.unwrap_or_default()))),
        }
    }
}

impl Part {
    pub fn title(self) -> &'static str {
        match self {
            Self::Service => "Login service",
            Self::Agent(agent) => agent.profile().title,
        }
    }

    fn need(self, options: SetupOptions, settings: &Settings) -> Result<Need> {
        let Self::Agent(agent) = self else {
            let service = Service::find(&settings.folders)?;
            let state = service.state();
            let is_done = state.enabled
                && state.running
                && service.has_unit(&service.renewed_unit()?)
                && !is_daemon_outdated(&settings.folders);
            let change = || Need::Change(format!("Run the daemon now and at every login, with {}", state.path));
            return Ok(if is_done { Need::Nothing } else { change() });
        };
        let preview = setup::preview(agent, options, settings)?;
        let what = match agent.adapter().integration(&settings.machine()) {
            Integration::Settings(_) if preview.has_own_status_line => "hooks and an MCP server in".to_owned(),
            Integration::Settings(_) => "hooks, a status line and an MCP server in".to_owned(),
            Integration::HookFile(file) => {
                format!("hooks{} in", if file.has_servers { " and an MCP server" } else { "" })
            }
            Integration::Extension(extension) => format!("our {} in", extension.noun),
        };
        let files: Vec<_> = setup::files_of(agent, settings).iter().map(|file| file.display().to_string()).collect();
        let change = || Need::Change(format!("Put {what} {}", files.join(" and ")));
        Ok(if preview.is_change { change() } else { Need::Nothing })
    }

    fn change(self, options: SetupOptions, settings: &Settings) -> Result<()> {
        match self {
            Self::Agent(agent) => setup::run(agent, options, settings).map(drop),
            Self::Service => {
                let service = Service::find(&settings.folders)?;
                let before = service.state();
                let has_changed = service.install(&settings.folders, &service.renewed_unit()?)?;
                service
                    .start(&settings.folders, &before, has_changed || is_daemon_outdated(&settings.folders))
                    .map(drop)
            }
        }
    }

    fn report(self, options: SetupOptions, settings: &Settings, outcome: &mut Outcome) {
        let Self::Agent(agent) = self else {
            let advice = Service::find(&settings.folders).ok().and_then(|service| service.advice());
            outcome.left_to_do.extend(advice.map(|advice| (self.title(), advice.to_owned())));
            return outcome.working.push((self.title(), "The daemon runs, and starts at every login.".into()));
        };
        let account = setup::account_of(agent, settings);
        let is_blocked =
            matches!(agent.adapter().carry().readiness(&settings.machine(), &account, None), Readiness::Blocked { .. });
        let list = if is_blocked { &mut outcome.left_to_do } else { &mut outcome.working };
        list.push((self.title(), setup::carry_outcome(agent, &account, options, settings)));
        if setup::preview(agent, options, settings).is_ok_and(|preview| preview.has_own_status_line) {
            outcome.left_to_do.push((self.title(), setup::OWN_STATUS_LINE.to_owned()));
        }
        for other in other_accounts(agent, settings) {
            let how = format!("Run `agentgem setup {agent}` with the variables that you start it with.");
            outcome.left_to_do.push((self.title(), format!("The account in {} is not set up. {how}", other.display())));
        }
    }
}
