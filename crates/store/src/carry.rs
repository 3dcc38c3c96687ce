//! What one process tells a later one about carrying work over. Notes name sessions, and quote nothing from them.
//!
//! Each note is a small file that is replaced whole, so a hook never waits for a lock.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::{fs, io};

use jiff::{SignedDuration, Timestamp};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use transcript::{Agent, hash};

use crate::{files, inventory};

const FORMAT: u32 = 1;
/// Those that were written longest ago go first.
const MAX_NOTES: usize = 256;
const KEEP_FOR: SignedDuration = SignedDuration::from_hours(7 * 24);
/// A client starts the fresh session at once. Any later, and its process id may be another's.
const KEEP_LEAVING_FOR: SignedDuration = SignedDuration::from_secs(60);

#[derive(Serialize, Deserialize)]
struct Note<T> {
    format: u32,
    at: Timestamp,
    content: T,
}

/// How far a session had come. It places a moment in an epoch whatever the clock said.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    pub turns: u32,
    pub compactions: u32,
}

pub struct CarryNotes {
    folder: PathBuf,
}

impl CarryNotes {
    pub fn in_folder(data: &Path) -> Self {
        Self { folder: data.join("carry") }
    }

    /// Notes that a brief of `session`, which is a whole id, has been asked for just now.
    pub fn note_handoff(&self, agent: Agent, session: &str, progress: Progress) -> io::Result<()> {
        self.write(&name("handoff", agent, session), progress)
    }

    /// How far `session` had come when a brief of it was last asked for.
    pub fn last_handoff(&self, agent: Agent, session: &str) -> Option<Progress> {
        read(&self.folder.join(name("handoff", agent, session)), KEEP_FOR)
    }

    /// When that was.
    pub fn last_handoff_time(&self, agent: Agent, session: &str) -> Option<Timestamp> {
        let file = files::open_regular(&self.folder.join(name("handoff", agent, session))).ok()?;
        serde_json::from_reader(io::BufReader::new(file)).ok().map(|note: Note<Progress>| note.at)
    }

    /// Notes that the session of the log `fresh` began where a client left that of `previous`.
    pub fn note_previous(&self, agent: Agent, fresh: &Path, previous: &Path) -> io::Result<()> {
        self.write(&name("previous", agent, &agent.layout().session_name(fresh)), previous)
    }

    /// The log of the session that the one of the log `fresh` follows, whether or not it got a brief of it.
    /// Only the name of `fresh` matters, so it need not exist yet.
    pub fn previous(&self, agent: Agent, fresh: &Path) -> Option<PathBuf> {
        read(&self.folder.join(name("previous", agent, &agent.layout().session_name(fresh))), KEEP_FOR)
    }

    /// Notes that `client` is leaving the session of `log` for a fresh one.
    pub fn note_leaving(&self, agent: Agent, client: &str, log: &Path) -> io::Result<()> {
        let name = format!("{}-{:016x}", name("leaving", agent, client), hash(log.as_os_str().as_encoded_bytes()));
        self.write(&name, log)
    }

    /// The logs that a client of this name has just left. Each is handed out once.
    pub fn take_left(&self, agent: Agent, client: &str) -> Vec<PathBuf> {
        let prefix = self.folder.join(name("leaving", agent, client));
        let is_its =
            |path: &PathBuf| path.as_os_str().as_encoded_bytes().starts_with(prefix.as_os_str().as_encoded_bytes());
        let take = |path: PathBuf| {
            let log = read(&path, KEEP_LEAVING_FOR);
            fs::remove_file(path).ok()?;
            log
        };
        self.list().into_iter().filter(is_its).filter_map(take).collect()
    }

    fn write(&self, name: &str, content: impl Serialize) -> io::Result<()> {
        let note = Note { format: FORMAT, at: Timestamp::now(), content };
        files::replace_unsynced(&self.folder.join(name), &serde_json::to_vec(&note)?)?;
        self.prune();
        Ok(())
    }

    fn prune(&self) {
        let dated = |path: PathBuf| Some((Timestamp::try_from(path.metadata().ok()?.modified().ok()?).ok()?, path));
        let mut notes: Vec<_> = self.list().into_iter().filter_map(dated).collect();
        notes.sort_by_key(|&(written, _)| Reverse(written));
        let now = Timestamp::now();
        for (rank, (written, path)) in notes.into_iter().enumerate() {
            if rank >= MAX_NOTES || now.duration_since(written) > KEEP_FOR {
                // Another process may have been quicker.
                let _ = fs::remove_file(path);
            }
        }
    }

    fn list(&self) -> Vec<PathBuf> {
        inventory::files_in(&self.folder, inventory::CARRY)
    }
}

/// A session's name can be any text, so the file is named by its hash.
fn name(kind: &str, agent: Agent, key: &str) -> String {
    format!("{kind}-{agent}-{:016x}", hash(key))
}

/// `None` for a note that is missing, damaged, of another format or older than `max_age`.
fn read<T: DeserializeOwned>(path: &Path, max_age: SignedDuration) -> Option<T> {
    let note: Note<T> = serde_json::from_reader(io::BufReader::new(files::open_regular(path).ok()?)).ok()?;
    (note.format == FORMAT && Timestamp::now().duration_since(note.at).abs() <= max_age).then_some(note.content)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_notes_stay_bounded() {
        let folder = tempfile::tempdir().unwrap();
        let notes = CarryNotes::in_folder(folder.path());
        for session in 0..MAX_NOTES + 20 {
            notes.note_handoff(Agent::Pi, &session.to_string(), Progress::default()).unwrap();
        }
        assert_eq!(notes.list().len(), MAX_NOTES);
        assert!(notes.last_handoff(Agent::Pi, &(MAX_NOTES + 19).to_string()).is_some());
    }

    #[test]
    fn a_fresh_session_is_found_by_its_name_wherever_its_log_lies() {
        let folder = tempfile::tempdir().unwrap();
        let notes = CarryNotes::in_folder(folder.path());
        notes.note_previous(Agent::Claude, Path::new("/a/new.jsonl"), Path::new("/a/old.jsonl")).unwrap();
        assert_eq!(notes.previous(Agent::Claude, Path::new("/link/new.jsonl")), Some("/a/old.jsonl".into()));
        assert_eq!(notes.previous(Agent::Pi, Path::new("/a/new.jsonl")), None);
    }
}
