//! What the archive holds, and whether it is sound.

use std::io;
use std::path::PathBuf;

use serde::Serialize;
use settings::Settings;
use store::archive::{LogCopy, Switch};
use transcript::Agent;

use crate::family;

/// The answer of `archive status`.
#[derive(Default, Serialize)]
pub struct Survey {
    pub enabled: bool,
    pub folder: String,
    pub sessions: usize,
    /// Those of them whose agents have no log any more.
    pub archived_sessions: usize,
    /// Those of them that no command shows, since their logs lay under none of the roots.
    pub sessions_outside_roots: usize,
    pub bytes: u64,
    /// The size of what it holds, unpacked and without earlier versions.
    pub log_bytes: u64,
    /// Each file that cannot be read, with the cause.
    pub damaged: Vec<String>,
}

/// It reads all of the archive.
pub fn survey(settings: &Settings) -> Survey {
    let (archive, families) = (settings.folders.archive(), family::in_archive(settings));
    let gone = || families.iter().filter(|family| family.own_logs().next().is_none());
    let mut survey = Survey {
        enabled: Switch::read(&settings.folders.data).is_on(),
        folder: archive.folder().to_string_lossy().into_owned(),
        sessions: families.len(),
        archived_sessions: gone().count(),
        sessions_outside_roots: gone()
            .filter(|family| !family.logs.iter().any(|log| log.is_under(&settings.roots)))
            .count(),
        bytes: archive.size(),
        ..Survey::default()
    };
    for copy in Agent::ALL.iter().flat_map(|&agent| archive.copies(agent)) {
        // Another process may be halfway through a change, which a second look under the lock rules out.
        match verify(&copy).or_else(|_| archive.lock().map_or_else(|_| verify(&copy), |_lock| verify(&copy))) {
            Ok(bytes) => survey.log_bytes += bytes,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => survey.damaged.push(error.to_string()),
        }
    }
    survey.damaged.sort();
    survey
}

/// Returns its size, unpacked.
fn verify(copy: &LogCopy) -> io::Result<u64> {
    copy.manifest()?.files().map(|file| copy.verify(file).map(|()| file.size())).sum()
}

/// The folders of the copies whose manifests cannot be read, so that it is not known which sessions they belong to.
pub fn copies_of_nobody(settings: &Settings) -> Vec<PathBuf> {
    let archive = settings.folders.archive();
    let is_damaged = |copy: &LogCopy| copy.manifest().is_err_and(|error| error.kind() != io::ErrorKind::NotFound);
    let copies = Agent::ALL.iter().flat_map(|&agent| archive.copies(agent));
    copies.filter(is_damaged).map(|copy| copy.folder().to_owned()).collect()
}
