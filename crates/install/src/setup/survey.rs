//! How each set-up on this machine stands, for `doctor`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf, absolute};

use rustix::fs::{Access, access};
use serde_json::Value;
use settings::Settings;
use store::setups::Register;
use transcript::{Agent, Extension, Host, Integration, Readiness};

use super::entries::{Entry, Purpose};
use super::extension::{self, Installed};
use super::json_file::outline_of;
use super::namesakes::is_of_kind;
use crate::program::search_path;

/// One account of one agent that has something of ours.
pub(crate) struct Account {
    pub(crate) detail: String,
    pub(crate) fix: Option<String>,
    /// Whether the agent meets an error because of it.
    pub(crate) is_broken: bool,
}

/// What `setup` left in an account's folder.
#[derive(Default)]
struct Found {
    folder: PathBuf,
    wants_carry: bool,
    /// What a set-up would add or bring up to date.
    lacks: Vec<String>,
    /// Each part of ours, with the program that it runs.
    parts: Vec<(String, String)>,
    unreadable: Option<String>,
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
    let (usual, usual_servers, allows_comments) = match agent.adapter().integration(host) {
        Integration::Settings(files) => (files.settings, Some(files.servers), false),
        Integration::HookFile(file) => (file.path.clone(), file.has_servers.then_some(file.path), file.allows_comments),
        Integration::Extension(source) => {
            let accounts = BTreeSet::from_iter(extension::accounts(&source, &register));
            return accounts.into_iter().filter_map(|folder| in_extension(folder, &source, &register)).collect();
        }
    };
    let (listed, without_carry) = (register.files(), Register::without_carry(&settings.folders.data).files());
    let usual = absolute(&usual).unwrap_or(usual);
    let files: BTreeSet<_> =
        listed.iter().filter(|file| is_of_kind(file, &usual, agent, host)).chain([&usual]).collect();
    let of_account = |file: &PathBuf| {
        // The servers of another account are beside its settings, or beside its folder.
        let servers = usual_servers.as_ref().and_then(|servers| {
            let name = servers.file_name()?;
            let mut places = file.ancestors().skip(1).take(2).map(|folder| folder.join(name));
            if *file == usual { Some(servers.clone()) } else { places.find(|place| place.exists()) }
        });
        let found = in_files(agent, file, servers.as_deref(), without_carry.contains(file), allows_comments);
        (!found.parts.is_empty() || listed.contains(file)).then_some(found)
    };
    files.into_iter().filter_map(of_account).collect()
}

fn in_files(
    agent: Agent,
    settings: &Path,
    servers: Option<&Path>,
    has_declined_carry: bool,
    allows_comments: bool,
) -> Found {
    let mut found = Found { folder: settings.parent().unwrap_or(settings).to_owned(), ..Found::default() };
    let files =
        [(settings, Entry::in_settings(agent))].into_iter().chain(servers.map(|file| (file, vec![Entry::Server])));
    let mut has_carry = false;
    for (file, entries) in files {
        let Ok(outline) = outline_of(file, allows_comments) else {
            found.unreadable = Some(format!("{} is no JSON object", file.display()));
            continue;
        };
        for entry in entries {
            let present = entry.find(&outline);
            let is_carry = matches!(entry, Entry::Hook { purpose: Purpose::Carry(_), .. });
            has_carry |= is_carry && !present.is_empty();
            if present.is_empty() && is_needed(entry, &outline) && !(is_carry && has_declined_carry) {
                found.lacks.push(entry.name());
            }
            found.parts.extend(present.into_iter().map(|present| (entry.name(), present.program)));
        }
    }
    Found { wants_carry: has_carry || !has_declined_carry, ..found }
}

/// The guard is for those who ask, and a status line or a server of the user's own keeps its place.
fn is_needed(entry: Entry, outline: &Value) -> bool {
    !matches!(entry, Entry::Hook { purpose: Purpose::Guard, .. }) && outline.pointer(&entry.pointer()).is_none()
}

fn in_extension(folder: PathBuf, source: &Extension, register: &Register) -> Option<Found> {
    let noun = source.noun;
    let Some(Installed { is_current, carries, program }) = extension::installed(&folder, source) else {
        let was_deleted = register.files().contains(&folder.join(source.file));
        return was_deleted.then(|| Found { folder, wants_carry: true, lacks: vec![noun.into()], ..Found::default() });
    };
    let is_whole =
        source.package.as_ref().is_none_or(|package| folder.join(package.folder).join(package.marker).exists());
    let lacks = Vec::from_iter((!is_current || !is_whole).then(|| format!("{noun} of this release")));
    Some(Found { folder, wants_carry: carries, lacks, parts: vec![(noun.into(), program)], unreadable: None })
}

fn why_it_cannot_run(program: &str, host: &dyn Host) -> Option<&'static str> {
    let path = &host.expand(&program.replacen("${HOME}", "~", 1).replacen("$HOME", "~", 1));
    if !program.contains(['/', '$']) {
        return search_path().iter().all(|folder| !folder.join(program).is_file()).then_some("is not on the PATH");
    }
    // Only the agent's shell knows what another variable stands for.
    if !path.is_absolute() {
        return None;
    }
    if !path.exists() {
        return Some("is gone");
    }
    (!path.is_file() || access(path, Access::EXEC_OK).is_err()).then_some("is no program")
}

/// Each name once, with the hooks together where there are several.
fn list<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    let (hooks, mut names): (BTreeSet<_>, BTreeSet<_>) =
        names.into_iter().map(String::as_str).partition(|name| name.ends_with(" hook"));
    names.extend(if hooks.len() > 1 { Some("hooks") } else { hooks.first().copied() });
    Vec::from_iter(names).join(", ")
}

fn describe(agent: Agent, found: &Found, settings: &Settings, host: &dyn Host) -> Account {
    let again = format!("Run `agentgem setup {agent}{}` again.", if found.wants_carry { "" } else { " --no-carry" });
    let account = |state: String, fix, is_broken| Account {
        detail: format!("{agent}: {state} ({})", found.folder.display()),
        fix,
        is_broken,
    };
    if let Some(cause) = &found.unreadable {
        return account(cause.clone(), Some("Mend that file, which the agent cannot read either.".into()), true);
    }
    if let Some((program, why)) =
        found.parts.iter().find_map(|(_, program)| Some((program, why_it_cannot_run(program, host)?)))
    {
        let parts = list(found.parts.iter().filter(|(_, its)| its == program).map(|(name, _)| name));
        // `setup` takes an entry that runs another program than our hooks for the user's own.
        let hooks: Vec<_> = found.parts.iter().filter(|(name, _)| name.ends_with(" hook")).collect();
        let is_odd_one = !program.starts_with('/') || !hooks.is_empty() && hooks.iter().all(|(_, its)| its != program);
        let fix = if is_odd_one { "Correct that path in the agent's settings.".to_owned() } else { again };
        return account(format!("{program} {why}, which breaks our {parts}"), Some(fix), true);
    }
    if !found.lacks.is_empty() {
        return account(format!("the set-up lacks our {}", list(&found.lacks)), Some(again), false);
    }

    let (adapter, parts) = (agent.adapter(), list(found.parts.iter().map(|(name, _)| name)));
    let (state, fix) = match adapter.carry().readiness(host, &found.folder, None) {
        _ if !found.wants_carry => ("set up with --no-carry".to_owned(), None),
        _ if !settings.carry.enabled => ("set up, and the config turns carrying over off".to_owned(), None),
        Readiness::Blocked { cause, fix } => (format!("no work is carried over, since {cause}"), Some(fix)),
        _ if let Readiness::Blocked { cause, fix } = adapter.signs().readiness(host, &found.folder) => {
            (format!("a wait for permission can go unseen, since {cause}"), Some(fix))
        }
        Readiness::Ready | Readiness::NotSetUp => ("work is carried over".to_owned(), None),
    };
    account(format!("{state}; it has our {parts}"), fix, false)
}
