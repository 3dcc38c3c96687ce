//! The only code that changes an agent's files, and only on request. The agent's adapter says which they are.

mod entries;
mod extension;
mod folder_lock;
mod guard_advice;
mod json_file;
mod json_members;
mod json_text;
mod namesakes;
mod options;
mod plugin_list;
mod settings_files;
mod survey;
mod user_file;

use std::path::{Path, PathBuf, absolute};

use anyhow::Result;
use settings::{Folders, Machine, Settings};
use store::setups::Register;
use transcript::{Agent, Extension, Integration, Readiness};

pub use self::options::SetupOptions;
pub(crate) use self::settings_files::OWN_STATUS_LINE;
use self::settings_files::{Preview, Target};
pub(crate) use self::survey::survey;
use crate::new_folders::{self, NewFolders};

/// Returns what to tell the user.
pub fn run(agent: Agent, options: SetupOptions, settings: &Settings) -> Result<String> {
    let files = files_of(agent, settings);
    let said = new_folders::noting(&settings.folders, &files, || change(agent, options, settings))?;
    if options.remove && !options.dry_run {
        NewFolders::read(&settings.folders).remove_empty(&settings.folders);
    }
    Ok(said)
}

/// The main one comes first.
pub(crate) fn files_of(agent: Agent, settings: &Settings) -> Vec<PathBuf> {
    match agent.adapter().integration(&settings.machine()) {
        Integration::Settings(files) => vec![files.settings, files.servers],
        Integration::HookFile(file) => vec![file.path],
        Integration::Extension(Extension { folder, file, package, .. }) => {
            [file].into_iter().chain(package.map(|package| package.config)).map(|file| folder.join(file)).collect()
        }
    }
}

/// The folder that the agent itself makes.
pub(crate) fn account_of(agent: Agent, settings: &Settings) -> PathBuf {
    match agent.adapter().integration(&settings.machine()) {
        Integration::Settings(files) => files.settings.with_file_name(""),
        Integration::HookFile(file) => file.path.with_file_name(""),
        Integration::Extension(extension) => extension.folder,
    }
}

pub(crate) fn preview(agent: Agent, options: SetupOptions, settings: &Settings) -> Result<Preview> {
    let (register, options) = (Register::of_changed(&settings.folders.data), SetupOptions { dry_run: true, ..options });
    let targets = match agent.adapter().integration(&settings.machine()) {
        Integration::Settings(files) => Target::settings_and_servers(agent, &files.settings, &files.servers)?,
        Integration::HookFile(file) => Target::hook_file(agent, &file)?,
        Integration::Extension(source) => {
            return Ok(Preview {
                is_change: extension::run(&source, options, &register)?.is_some(),
                has_own_status_line: false,
            });
        }
    };
    settings_files::preview(&targets, options, &register)
}

fn change(agent: Agent, options: SetupOptions, settings: &Settings) -> Result<String> {
    let (register, integration) =
        (Register::of_changed(&settings.folders.data), agent.adapter().integration(&settings.machine()));
    let (done, account) = match &integration {
        Integration::Settings(files) => {
            let targets = Target::settings_and_servers(agent, &files.settings, &files.servers)?;
            let done = settings_files::run(agent, &targets, options, &register)?;
            if !options.dry_run {
                let is_declined = !options.carry && !options.remove;
                Register::without_carry(&settings.folders.data).note(&absolute(&files.settings)?, is_declined)?;
            }
            (done, files.settings.parent())
        }
        Integration::HookFile(file) => {
            (settings_files::run(agent, &Target::hook_file(agent, file)?, options, &register)?, file.path.parent())
        }
        Integration::Extension(source) => {
            let done = extension::run(source, options, &register)?;
            (done.unwrap_or_else(|| options.unchanged(agent)), Some(&*source.folder))
        }
    };

    let mut said = vec![done];
    if !options.dry_run && !options.remove {
        said.extend(account.map(|account| carry_outcome(agent, account, options, settings)));
    }
    said.extend(guard_advice::of(agent, options));
    Ok(said.join("\n"))
}

/// Whether work will now be carried over, and else what is missing.
pub(crate) fn carry_outcome(agent: Agent, account: &Path, options: SetupOptions, settings: &Settings) -> String {
    let carry = agent.adapter().carry();
    match carry.readiness(&settings.machine(), account, None) {
        Readiness::NotSetUp if !options.carry => {
            "No work is carried over until you run setup without --no-carry.".to_owned()
        }
        _ if !settings.carry.enabled => {
            format!("No work is carried over, because of [carry] in {}", settings.folders.config_file().display())
        }
        Readiness::Blocked { cause, fix } => format!("No work is carried over so far, since {cause}. {fix}"),
        _ if carry.command() == agent.profile().compact => "Your work carries over every compaction.".to_owned(),
        _ => format!("Your work carries over every compaction, and over {} after a nudge.", carry.command()),
    }
}

/// Undoes each set-up of `agent`, also those made under another environment.
pub(crate) fn undo_all(agent: Agent, folders: &Folders) -> Result<Option<String>> {
    let (register, machine) = (Register::of_changed(&folders.data), Machine::new(folders));
    let undo = |targets: Vec<Target>| settings_files::undo_all(agent, &targets, &register, &machine);
    let done = match agent.adapter().integration(&machine) {
        Integration::Settings(files) => undo(Target::settings_and_servers(agent, &files.settings, &files.servers)?)?,
        Integration::HookFile(file) => undo(Target::hook_file(agent, &file)?)?,
        Integration::Extension(extension) => extension::undo_all(&extension, &register)?,
    };
    Ok((!done.is_empty()).then(|| done.join("\n")))
}

pub(crate) fn forget_choices(folders: &Folders) -> Result<Option<String>> {
    let without_carry = Register::without_carry(&folders.data);
    without_carry.files().iter().try_for_each(|file| without_carry.note(file, false))?;
    Ok(None)
}
