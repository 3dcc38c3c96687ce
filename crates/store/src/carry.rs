//! What one process tells a later one about carrying work over. Notes name sessions, and quote nothing from them.

use std::path::{Path, PathBuf};
use std::{fs, io};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use transcript::{Agent, hash};

use crate::inventory;
use crate::notes::{KEEP_FOR, Note, NoteFolder, read};

/// A client starts the fresh session at once. Any later, and its process id may be another's.
const KEEP_LEAVING_FOR: SignedDuration = SignedDuration::from_secs(60);

/// How far a session had come. It places a moment in an epoch whatever the clock said.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    pub turns: u32,
    pub compactions: u32,
}

pub struct CarryNotes(NoteFolder);

impl CarryNotes {
    pub fn in_folder(data: &Path) -> Self {
        Self(NoteFolder { path: data.join("carry"), names: inventory::CARRY })
    }

    /// Notes that a brief of `session`, which is a whole id, has been asked for just now.
    pub fn note_handoff(&self, agent: Agent, session: &str, progress: Progress) -> io::Result<()> {
        self.0.write(&self.0.file("handoff", agent, session), progress)
    }

    /// How far `session` had come when a brief of it was last asked for.
    pub fn last_handoff(&self, agent: Agent, session: &str) -> Option<Progress> {
        Some(self.handoff(agent, session)?.content)
    }

    /// When that was.
    pub fn last_handoff_time(&self, agent: Agent, session: &str) -> Option<Timestamp> {
        Some(self.handoff(agent, session)?.at)
    }

    fn handoff(&self, agent: Agent, session: &str) -> Option<Note<Progress>> {
        read(&self.0.file("handoff", agent, session), KEEP_FOR)
    }

    /// Notes that the session of the log `fresh` began where a client left that of `previous`.
    pub fn note_previous(&self, agent: Agent, fresh: &Path, previous: &Path) -> io::Result<()> {
        self.0.write(&self.0.file("previous", agent, &agent.layout().session_name(fresh)), previous)
    }

    /// The log of the session that the one of the log `fresh` follows, whether or not it got a brief of it.
    /// Only the name of `fresh` matters, so it need not exist yet.
    pub fn previous(&self, agent: Agent, fresh: &Path) -> Option<PathBuf> {
        Some(read(&self.0.file("previous", agent, &agent.layout().session_name(fresh)), KEEP_FOR)?.content)
    }

    /// Whether this is the first to deliver a brief at this point of `session`. The hooks of parallel calls all run before
    /// the log shows what any of them gave.
    pub fn claim_delivery(&self, agent: Agent, session: &str, Progress { turns, compactions }: Progress) -> bool {
        self.0.claim(&self.0.file("delivery", agent, &format!("{session} {compactions} {turns}")))
    }

    /// Notes that `client` is leaving the session of `log` for a fresh one.
    pub fn note_leaving(&self, agent: Agent, client: &str, log: &Path) -> io::Result<()> {
        let mut file = self.0.file("leaving", agent, client).into_os_string();
        file.push(format!("-{:016x}", hash(log.as_os_str().as_encoded_bytes())));
        self.0.write(Path::new(&file), log)
    }

    /// The logs that a client of this name has just left. Each is handed out once.
    pub fn take_left(&self, agent: Agent, client: &str) -> Vec<PathBuf> {
        let prefix = self.0.file("leaving", agent, client);
        let is_its =
            |path: &PathBuf| path.as_os_str().as_encoded_bytes().starts_with(prefix.as_os_str().as_encoded_bytes());
        let take = |path: PathBuf| {
            let note = read(&path, KEEP_LEAVING_FOR);
            fs::remove_file(path).ok()?;
            Some(note?.content)
        };
        self.0.list().into_iter().filter(is_its).filter_map(take).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notes::MAX_NOTES;

    #[test]
    fn the_notes_stay_bounded() {
        let folder = tempfile::tempdir().unwrap();
        let notes = CarryNotes::in_folder(folder.path());
        for session in 0..MAX_NOTES + 20 {
            notes.note_handoff(Agent::Pi, &session.to_string(), Progress::default()).unwrap();
        }
        assert_eq!(notes.0.list().len(), MAX_NOTES);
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
