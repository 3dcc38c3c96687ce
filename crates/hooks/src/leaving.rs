//! Passes the log that a client is leaving from one call of a hook to the next.

use std::io;
use std::path::{Path, PathBuf};

use settings::Folders;
use store::carry::CarryNotes;
use transcript::Agent;

pub(crate) struct Leavings {
    agent: Agent,
    on_disk: CarryNotes,
    /// The runtime folder is in memory, so it has room when the disk has none.
    in_memory: Option<CarryNotes>,
}

impl Leavings {
    pub(crate) fn new(agent: Agent, folders: &Folders) -> Self {
        let in_memory = folders.runtime.as_deref().map(CarryNotes::in_folder);
        Self { agent, on_disk: CarryNotes::in_folder(&folders.data), in_memory }
    }

    pub(crate) fn note(&self, client: &str, log: &Path) -> io::Result<()> {
        let noted = self.on_disk.note_leaving(self.agent, client, log);
        match &self.in_memory {
            Some(notes) if noted.is_err() => notes.note_leaving(self.agent, client, log),
            _ => noted,
        }
    }

    /// `None` unless exactly one log was left. Clients in two containers can have the same process id.
    pub(crate) fn take(&self, client: &str) -> Option<PathBuf> {
        let places = self.in_memory.iter().chain([&self.on_disk]);
        let mut left: Vec<_> = places.flat_map(|notes| notes.take_left(self.agent, client)).collect();
        left.pop().filter(|_| left.is_empty())
    }
}
