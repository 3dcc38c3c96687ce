//! Takes sessions out of all our files. Each step can be done again, so a `forget` that was killed is just repeated.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Context, Result};
use logs::{Details, Forgotten, Log, Overview};
use settings::Settings;
use store::archive::LogCopy;
use store::guard_ledger::GuardLedger;
use store::nudges::NudgeLog;
use store::outputs::{OutputId, Outputs};
use transcript::Agent;

use crate::Family;

/// The first step. From now on no process reads or copies their logs, once it has loaded its settings again.
pub fn stop_reading(settings: &Settings, families: &[Family]) -> Result<()> {
    let logs = families.iter().flat_map(|family| &family.logs);
    let sessions = families.iter().flat_map(|family| family.ids.iter().map(|id| (family.agent, id.as_str())));
    Forgotten::add(&settings.folders, logs, sessions).context("cannot note which sessions are forgotten")
}

/// The second step. The copies go last, since they say which outputs were the sessions'.
pub fn erase(settings: &Settings, families: &[Family]) -> Result<()> {
    let ids: HashSet<&str> = families.iter().flat_map(|family| &family.ids).map(String::as_str).collect();
    erase_outputs(settings, families, &ids).context("cannot remove their saved outputs")?;
    NudgeLog::new(&settings.folders.data).forget(&ids).context("cannot remove their nudges")?;
    store::catalogs::erase_all(&settings.folders.cache).context("cannot delete the caches")?;
    erase_copies(settings, families).context("cannot remove them from the archive")
}

/// The ledger names the session only where its agent told us. Otherwise the log names the output.
fn erase_outputs(settings: &Settings, families: &[Family], ids: &HashSet<&str>) -> Result<()> {
    let outputs = Outputs::in_folder(&settings.folders.data);
    if !outputs.folder().exists() {
        return Ok(());
    }
    let mut named = outputs_named_by(families.iter().flat_map(|family| &family.logs), settings);
    if !named.is_empty() {
        // A fork names the outputs of the session that it came from.
        let (forgotten, all) = (Forgotten::read(&settings.folders), crate::families(settings));
        let neighbours = all.iter().filter(|other| families.iter().any(|family| family.project == other.project));
        let staying = neighbours.flat_map(|family| &family.logs).filter(|log| !forgotten.contains(log));
        named = &named - &outputs_named_by(staying, settings);
    }
    named.iter().for_each(|&id| outputs.remove(id));
    Ok(GuardLedger::in_folder(&settings.folders.data).forget(|entry| {
        let is_theirs = named.contains(&entry.id) || entry.session.as_deref().is_some_and(|id| ids.contains(id));
        if is_theirs {
            outputs.remove(entry.id);
        }
        is_theirs
    })?)
}

fn outputs_named_by<'l>(logs: impl Iterator<Item = &'l Log>, settings: &Settings) -> BTreeSet<OutputId> {
    let savings = logs.filter_map(|log| Details::default().with_overview(log, settings, Overview::savings).ok());
    savings.flat_map(|logged| logged.notes.into_keys()).filter_map(|id| OutputId::parse(&id)).collect()
}

fn erase_copies(settings: &Settings, families: &[Family]) -> Result<()> {
    let archive = settings.folders.archive();
    if !archive.folder().exists() {
        return Ok(());
    }
    let mut lock = archive.lock()?;
    // One may have been made since the sessions were chosen, and one with a damaged manifest is known only by its name.
    let logs = families.iter().flat_map(|family| &family.logs);
    let by_path: Vec<LogCopy> = logs.map(|log| archive.copy_of(log.agent, &log.path)).collect();
    let names: HashSet<&str> = by_path.iter().map(LogCopy::name).collect();
    let all = Agent::ALL.iter().flat_map(|&agent| archive.copies(agent));
    let damaged: Vec<_> = all.filter(|copy| names.contains(copy.name()) && copy.manifest().is_err()).collect();
    families.iter().flat_map(|family| &family.copies).chain(&by_path).chain(&damaged).try_for_each(LogCopy::delete)?;
    lock.announce_removal();
    Ok(())
}
