//! How each set-up on this machine stands, for `doctor`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf, absolute};

use serde_json::Value;
use settings::Settings;
use store::setups::Register;
use transcript::{Agent, Host, Integration, Readiness, SettingsFiles, Syntax};

use super::entries::Entry;
use super::extension::{self, Installed};

/// One account of one agent that has something of ours.
pub(crate) struct Account {
    pub(crate) detail: String,
    pub(crate) fix: Option<String>,
}

/// What `setup` left in an account's folder.
struct Found {
    folder: PathBuf,
    is_outdated: bool,
    wants_carry: bool,
    programs: Vec<String>,
}

pub(crate) fn survey(settings: &Settings) -> Vec<Account> {
    let machine = settings.machine();
    let of_agent = |&agent: &Agent| {
        let found = find(agent, settings, &machine);
        found.iter().map(|found| describe(agent, found, settings, &machine)).collect::<Vec<_>>()
    };
    Agent::ALL.iter().flat_map(of_agent).collect()
}

fn find(agent: Agent, settings: &Settings, host: &dyn Host) -> Vec<Found> {
    let register = Register::of_changed(&settings.folders.data);
    match agent.adapter().integration(host) {
        Integration::Settings(SettingsFiles { settings: usual, .. }) | Integration::HookFile(usual) => {
            let without_carry = Register::without_carry(&settings.folders.data).files();
            let mut files = register.files();
            files.retain(|file| file.file_name() == usual.file_name());
            files.extend(absolute(&usual));
            let found = |file: &PathBuf| {
                let programs = hook_programs(agent, &host.settings(file, Syntax::Json));
                let folder = file.parent().unwrap_or(Path::new("/")).to_owned();
                let lacks_hook = agent.adapter().carry().readiness(host, &folder, None) == Readiness::NotSetUp;
                let wants_carry = !(lacks_hook && without_carry.contains(file));
                Found { folder, is_outdated: lacks_hook && wants_carry, wants_carry, programs }
            };
            files.iter().map(found).filter(|found| !found.programs.is_empty()).collect()
        }
        Integration::Extension(source) => {
            let found = |folder: PathBuf| {
                let Installed { is_current, carries, program } = extension::installed(&folder, &source)?;
                Some(Found { folder, is_outdated: !is_current, wants_carry: carries, programs: vec![program] })
            };
            BTreeSet::from_iter(extension::accounts(&source, &register)).into_iter().filter_map(found).collect()
        }
    }
}

/// The program that each of our hooks runs.
fn hook_programs(agent: Agent, settings: &Value) -> Vec<String> {
    let hooks = Entry::in_settings(agent).into_iter().filter(|entry| matches!(entry, Entry::Hook { .. }));
    hooks.flat_map(|hook| hook.find(settings)).map(|found| found.program).collect()
}

fn describe(agent: Agent, found: &Found, settings: &Settings, host: &dyn Host) -> Account {
    let again = format!("Run `agentgem setup {agent}{}` again.", if found.wants_carry { "" } else { " --no-carry" });
    let gone = found
        .programs
        .iter()
        .map(|program| Readiness::of_program(host, program))
        .find(|state| *state != Readiness::Ready);
    let (state, fix) = match agent.adapter().carry().readiness(host, &found.folder, None) {
        _ if found.is_outdated => ("set up by an earlier release".to_owned(), Some(again)),
        _ if let Some(Readiness::Blocked { cause, .. }) = gone => (cause, Some(again)),
        _ if !found.wants_carry => ("set up with --no-carry".to_owned(), None),
        _ if !settings.carry.enabled => ("set up, and the config turns carrying over off".to_owned(), None),
        Readiness::Blocked { cause, fix } => (format!("no work is carried over, since {cause}"), Some(fix)),
        Readiness::Ready | Readiness::NotSetUp => ("work is carried over".to_owned(), None),
    };
    Account { detail: format!("{agent}: {state} ({})", found.folder.display()), fix }
}
