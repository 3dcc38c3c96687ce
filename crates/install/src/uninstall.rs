//! Undoes all that agentgem has put on the machine.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use settings::Folders;
use store::carry::CarryNotes;

use crate::service::{self, Service};
use crate::setup;

/// Undoes one thing, and says what it did if there was anything to do. It is safe to run again.
type Step = fn(&Folders) -> Result<Option<String>>;

const STEPS: &[Step] = &[setup::undo_all, remove_service, stop_daemon, clear_runtime_files];

/// Tells `say` of each step as it is done, since a later one may fail. With `purges`, our own files go too.
pub fn run(folders: &Folders, purges: bool, say: &mut dyn FnMut(&str) -> Result<()>) -> Result<()> {
    let last: Step = if purges { delete_files } else { mention_files };
    for step in STEPS.iter().chain([&last]) {
        if let Some(done) = step(folders)? {
            say(&done)?;
        }
    }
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
        let _ = CarryNotes::in_folder(runtime).delete_all();
        let _ = fs::remove_dir(runtime);
    }
    Ok(None)
}

fn own_folders(folders: &Folders) -> impl Iterator<Item = &PathBuf> {
    [&folders.cache, &folders.data].into_iter().filter(|folder| folder.exists())
}

fn mention_files(folders: &Folders) -> Result<Option<String>> {
    Ok(own_folders(folders)
        .next()
        .map(|_| "Caches and records stay; `agentgem uninstall --purge` deletes them.".into()))
}

fn delete_files(folders: &Folders) -> Result<Option<String>> {
    let mut done = Vec::new();
    for folder in own_folders(folders) {
        // On macOS the config, which the user wrote, shares a folder with our data.
        clear(folder, &folders.config_file()).with_context(|| format!("cannot delete {}", folder.display()))?;
        done.push(format!("Deleted our files in {}", folder.display()));
    }
    Ok((!done.is_empty()).then(|| done.join("\n")))
}

fn clear(folder: &Path, spared: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        match entry.path() {
            path if path == spared => {}
            path if entry.file_type()?.is_dir() => fs::remove_dir_all(path)?,
            path => fs::remove_file(path)?,
        }
    }
    // It stays if it holds the spared file, or is the user's link to another place.
    let _ = fs::remove_dir(folder);
    Ok(())
}
