//! The set-up of an agent that takes only the carry hook, from a JSON file of hooks.

use std::path::{Path, absolute};

use anyhow::{Context, Result};
use store::setups::Register;
use transcript::Agent;

use super::entries;
use super::json_file::JsonFile;
use super::options::SetupOptions;

/// Returns what it did, if there was anything to do.
pub(super) fn run(agent: Agent, path: &Path, options: SetupOptions, register: &Register) -> Result<Option<String>> {
    let file = JsonFile::read(absolute(path)?)?;
    let (without_ours, shown) = (entries::without_ours(&file, agent), file.path.display());
    // The agent's trust in a hook hangs on its position, so ours is not taken out and added again.
    let new = if options.carry { entries::with_carry(file.value().clone(), agent) } else { Ok(without_ours.clone()) };
    let new = new.with_context(|| format!("nothing was changed, because of {shown}"))?;
    if !options.dry_run {
        register.note(&file.path, options.carry)?;
        file.write(&new, &without_ours)?;
    }
    Ok((new != *file.value()).then(|| match options {
        SetupOptions { dry_run: true, .. } => file.diff(&new),
        SetupOptions { carry: true, .. } if without_ours != *file.value() => {
            format!("Updated our hook in {shown}\nThis takes effect in new sessions.")
        }
        SetupOptions { carry: true, .. } => format!("Added our hook to {shown}\nThis takes effect in new sessions."),
        SetupOptions { .. } => format!("Removed our hook from {shown}"),
    }))
}

pub(super) fn undo_all(agent: Agent, usual: &Path, register: &Register) -> Result<Vec<String>> {
    let mut paths: Vec<_> = register.files().into_iter().filter(|path| path.file_name() == usual.file_name()).collect();
    // A broken file that we never changed is none of our business.
    paths.extend(JsonFile::read(usual.to_owned()).map(|file| file.path));
    paths.iter().filter_map(|path| run(agent, path, SetupOptions::REMOVAL, register).transpose()).collect()
}
