//! What the state hook last heard of each session's client.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use transcript::{Activity, Agent, Process};

use crate::inventory;
use crate::notes::{self, KEEP_FOR, Note, NoteFolder};

/// The variables that say which pane and window a program is in.
pub type TerminalVariables = BTreeMap<String, String>;

#[derive(Serialize, Deserialize)]
pub struct ClientNote {
    /// It holds until the log has something later.
    pub activity: Option<Activity>,
    pub client: Option<Process>,
    pub terminal: TerminalVariables,
}

pub struct ClientNotes(NoteFolder);

impl ClientNotes {
    pub fn in_folder(data: &Path) -> Self {
        Self(NoteFolder { path: data.join("clients"), names: inventory::CLIENTS })
    }

    /// Only the name of `log` matters, so it need not exist yet.
    pub fn write(&self, agent: Agent, log: &Path, note: &ClientNote) -> io::Result<()> {
        self.0.write(&self.file(agent, log), note)
    }

    pub fn read(&self, agent: Agent, log: &Path) -> Option<Note<ClientNote>> {
        notes::read(&self.file(agent, log), KEEP_FOR)
    }

    fn file(&self, agent: Agent, log: &Path) -> PathBuf {
        self.0.file("client", agent, &agent.layout().session_name(log))
    }
}
