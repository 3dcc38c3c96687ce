//! A folder of small files in which one process tells a later one something. Each is replaced whole, so a hook never
//! waits for a lock.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::{fs, io};

use jiff::{SignedDuration, Timestamp};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use transcript::{Agent, hash};

use crate::files;
use crate::inventory::{self, Names};

const FORMAT: u32 = 1;
/// Those that were written longest ago go first.
pub(crate) const MAX_NOTES: usize = 256;
pub(crate) const KEEP_FOR: SignedDuration = SignedDuration::from_hours(7 * 24);

#[derive(Serialize, Deserialize)]
pub struct Note<T> {
    format: u32,
    pub at: Timestamp,
    pub content: T,
}

pub(crate) struct NoteFolder {
    pub(crate) path: PathBuf,
    pub(crate) names: Names,
}

impl NoteFolder {
    /// A session's name can be any text, so the file is named by its hash.
    pub(crate) fn file(&self, kind: &str, agent: Agent, key: &str) -> PathBuf {
        self.path.join(format!("{kind}-{agent}-{:016x}", hash(key)))
    }

    pub(crate) fn write(&self, file: &Path, content: impl Serialize) -> io::Result<()> {
        let note = Note { format: FORMAT, at: Timestamp::now(), content };
        files::replace_unsynced(file, &serde_json::to_vec(&note)?)?;
        self.prune();
        Ok(())
    }

    /// Makes an empty note. Returns `false` only if it was there already.
    pub(crate) fn claim(&self, file: &Path) -> bool {
        let made = files::create_folder(&self.path).and_then(|()| fs::File::create_new(file));
        self.prune();
        !made.is_err_and(|error| error.kind() == io::ErrorKind::AlreadyExists)
    }

    pub(crate) fn list(&self) -> Vec<PathBuf> {
        inventory::files_in(&self.path, self.names)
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
}

/// `None` for a note that is missing, damaged, of another format or older than `max_age`.
pub(crate) fn read<T: DeserializeOwned>(path: &Path, max_age: SignedDuration) -> Option<Note<T>> {
    let note: Note<T> = serde_json::from_reader(io::BufReader::new(files::open_regular(path).ok()?)).ok()?;
    (note.format == FORMAT && Timestamp::now().duration_since(note.at).abs() <= max_age).then_some(note)
}
