//! The only code that changes an agent's files, and only on request. The agent's adapter says which they are.

mod entries;
mod extension;
mod hook_file;
mod instructions;
mod json_file;
mod options;
mod plugin_list;
mod settings_files;
mod survey;
mod user_file;

use std::path::{Path, absolute};

use anyhow::Result;
use settings::{Folders, Machine, Settings};
use store::setups::Register;
use transcript::{Agent, GuardPlace, Integration, Readiness};

pub use self::options::SetupOptions;
pub(crate) use self::survey::survey;

/// Returns what to tell the user.
pub fn run(agent: Agent, options: SetupOptions, settings: &Settings) -> Result<String> {
    let (register, integration) =
        (Register::of_changed(&settings.folders.data), agent.adapter().integration(&settings.machine()));
    let unchanged = || {
        let state = match options {
            SetupOptions { remove: true, .. } => "has nothing of ours",
            SetupOptions { carry: false, .. } => "needs no change",
            SetupOptions { .. } => "is set up already",
        };
        format!("{} {state}.", agent.profile().title)
    };
    let (done, account) = match &integration {
        Integration::Settings(files) => {
            let done = settings_files::run(agent, files, options, &register)?;
            if !options.dry_run {
                let is_declined = !options.carry && !options.remove;
                Register::without_carry(&settings.folders.data).note(&absolute(&files.settings)?, is_declined)?;
            }
            (Some(done), files.settings.parent())
        }
        Integration::HookFile(path) => (hook_file::run(agent, path, options, &register)?, path.parent()),
        Integration::Extension(source) => (extension::run(source, options, &register)?, Some(&*source.folder)),
    };

    let mut said = vec![done.unwrap_or_else(unchanged)];
    if !options.dry_run && !options.remove {
        said.extend(account.map(|account| carry_outcome(agent, account, options, settings)));
    }
    if agent.adapter().guard() == GuardPlace::Run {
        said.push(instructions::advice(agent, options));
    }
    Ok(said.join("\n"))
}

/// Whether work will now be carried over, and else what is missing.
fn carry_outcome(agent: Agent, account: &Path, options: SetupOptions, settings: &Settings) -> String {
    let carry = agent.adapter().carry();
    match carry.readiness(&settings.machine(), account, None) {
        _ if !options.carry => "No work is carried over until you run setup without --no-carry.".to_owned(),
        _ if !settings.carry.enabled => {
            format!("No work is carried over, because of [carry] in {}", settings.folders.config_file().display())
        }
        Readiness::Blocked { cause, fix } => format!("No work is carried over so far, since {cause}. {fix}"),
        _ if carry.command() == agent.profile().compact => "Your work carries over every compaction.".to_owned(),
        _ => format!("Your work carries over every compaction, and over {} after a nudge.", carry.command()),
    }
}

/// Undoes every set-up, also those made under another environment.
pub(crate) fn undo_all(folders: &Folders) -> Result<Option<String>> {
    let (register, mut done) = (Register::of_changed(&folders.data), Vec::new());
    for &agent in Agent::ALL {
        done.extend(match agent.adapter().integration(&Machine::new(folders)) {
            Integration::Settings(files) => settings_files::undo_all(agent, &files, &register)?,
            Integration::HookFile(path) => hook_file::undo_all(agent, &path, &register)?,
            Integration::Extension(extension) => extension::undo_all(&extension, &register)?,
        });
    }
    let without_carry = Register::without_carry(&folders.data);
    without_carry.files().iter().try_for_each(|file| without_carry.note(file, false))?;
    Ok((!done.is_empty()).then(|| done.join("\n")))
}
