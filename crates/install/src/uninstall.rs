//! Undoes all that agentgem has put on the machine.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use settings::Folders;
use store::{files, inventory};
use transcript::Agent;

use crate::new_folders::NewFolders;
use crate::service::{self, Service};
use crate::setup;

/// Undoes one thing, and says what it did if there was anything to do. It is safe to run again.
type Step = fn(&Folders) -> Result<Option<String>>;

const STEPS: &[Step] = &[setup::forget_choices, remove_service, stop_daemon, clear_runtime_files];

const MAX_LEFTOVERS_NAMED: usize = 10;

/// Tells `say` of each step as it is done. One that fails stops no other. With `purges`, our own files go too.
pub fn run(folders: &Folders, purges: bool, say: &mut dyn FnMut(&str) -> Result<()>) -> Result<()> {
    let last: Step = if purges { delete_files } else { mention_files };
    let agents = Agent::ALL.iter().map(|&agent| setup::undo_all(agent, folders));
    let mut failures = Vec::new();
    for outcome in agents.chain(STEPS.iter().map(|step| step(folders))) {
        match outcome {
            Ok(done) => done.map_or(Ok(()), |done| say(&done))?,
            Err(error) => failures.push(format!("{error:#}")),
        }
    }
    // Our files say what is still to be undone, so they stay.
    ensure!(
        failures.is_empty(),
        "{}\nThe rest is undone; run `agentgem uninstall` again for this.",
        failures.join("\n")
    );
    NewFolders::read(folders).remove_empty(folders);
    let around_ours = NewFolders::read(folders);
    last(folders)?.map_or(Ok(()), |done| say(&done))?;
    around_ours.remove_empty(folders);
    if folders.config_file().exists() {
        say(&format!("Your config stays in {}", folders.config_file().display()))?;
    }
    say("To remove the program itself, use what you installed it with.")
}

fn remove_service(folders: &Folders) -> Result<Option<String>> {
    let Ok(service) = Service::find(folders) else { return Ok(None) };
    Ok(service.uninstall()?.then(|| "Stopped and removed the service.".to_owned()))
}

fn stop_daemon(folders: &Folders) -> Result<Option<String>> {
    Ok(service::stop_daemon(folders)?.then(|| "Stopped the daemon.".to_owned()))
}

/// A daemon that was killed leaves its socket behind, and a client that was killed its note.
fn clear_runtime_files(folders: &Folders) -> Result<Option<String>> {
    for socket in folders.socket_candidates() {
        let _ = fs::remove_file(socket.with_extension("lock"));
        let _ = fs::remove_file(socket);
    }
    if let Some(runtime) = &folders.runtime {
        let _ = inventory::delete(runtime, inventory::RUNTIME);
    }
    Ok(None)
}

fn own_folders(folders: &Folders) -> impl Iterator<Item = &PathBuf> {
    [&folders.cache, &folders.data].into_iter().filter(|folder| folder.exists())
}

fn mention_files(folders: &Folders) -> Result<Option<String>> {
    let kept =
        if describe_archive(folders).is_some() { "Caches, records and the archive" } else { "Caches and records" };
    Ok(own_folders(folders).next().map(|_| format!("{kept} stay; `agentgem uninstall --purge` deletes them.")))
}

/// `None` if it is empty.
pub fn describe_archive(folders: &Folders) -> Option<String> {
    let archive = folders.archive();
    let has_copies = Agent::ALL.iter().any(|&agent| archive.copies(agent).next().is_some());
    has_copies.then(|| format!("the archive in {} ({})", archive.folder().display(), files::spell_size(archive.size())))
}

fn delete_files(folders: &Folders) -> Result<Option<String>> {
    let cache = (&folders.cache, inventory::cache_trees(&folders.cache));
    let data = (&folders.data, inventory::data_trees(&folders.data));
    let (mut done, mut looked_in) = (Vec::new(), BTreeSet::new());
    for (folder, trees) in [cache, data] {
        let mut deleted = 0;
        for (root, tree) in trees {
            deleted += inventory::delete(&root, tree)?;
            looked_in.extend(tree.iter().map(|(inner, _)| root.join(inner)));
        }
        if deleted > 0 {
            done.push(format!("Deleted our files in {}", folder.display()));
        }
    }

    let mut left: BTreeSet<_> = looked_in.iter().flat_map(|folder| files::list(folder)).collect();
    left.extend(own_folders(folders).filter(|folder| folder.is_symlink()).cloned());
    // A folder of ours is there only for what it holds. On macOS the config shares a folder with our data.
    left.retain(|path| *path != folders.config_file() && (path.is_symlink() || !looked_in.contains(path)));
    if !left.is_empty() {
        done.push("These stay, since they are not ours to delete:".to_owned());
        done.extend(left.iter().take(MAX_LEFTOVERS_NAMED).map(|path| format!("  {}", path.display())));
    }
    if left.len() > MAX_LEFTOVERS_NAMED {
        done.push(format!("  and {} more", left.len() - MAX_LEFTOVERS_NAMED));
    }
    Ok((!done.is_empty()).then(|| done.join("\n")))
}
