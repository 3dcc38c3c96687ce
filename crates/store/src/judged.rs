//! The turns that a channel is done with, so that none is taken for new a second time.
//!
//! The daemon and the hook each have a file of their own, and only one process at a time may open either.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use hygiene::{TurnId, Verdict};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::files;
use crate::nudges::Channel;

pub const FOLDER: &str = "judged";
/// Past this many, only the newest turns stay, and the last of each recent session.
const MAX_TURNS: usize = 2048;
const NEWEST_KEPT: usize = 256;
const LARGEST_FILE: u64 = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct JudgedTurn {
    pub channel: Channel,
    /// A hash of the agent's name and the session's id.
    pub session: u64,
    /// The key of the session's first turn, which its copies share.
    pub origin: u64,
    pub turn: u32,
    #[serde(flatten)]
    pub id: TurnId,
    pub turn_at: Option<Timestamp>,
    pub judged_at: Timestamp,
    /// The heaviest verdict that the channel had told of by then.
    pub told: Verdict,
}

#[derive(Clone, Copy, Debug)]
pub enum Judge {
    Daemon,
    Hook,
}

impl Judge {
    fn name(self) -> &'static str {
        match self {
            Self::Daemon => "daemon",
            Self::Hook => "hook",
        }
    }
}

pub struct JudgedTurns {
    judge: Judge,
    path: PathBuf,
    /// Where a note may go, best first.
    note_folders: Vec<PathBuf>,
    /// Oldest first.
    turns: Vec<JudgedTurn>,
    unwritten: usize,
    /// Whether the file holds turns that have been dropped since.
    is_trimmed: bool,
    notes: Vec<PathBuf>,
}

impl JudgedTurns {
    /// What cannot be read counts as never judged. The record of nudges still stops repeats then.
    pub fn open(judge: Judge, data_folder: &Path, runtime_folder: Option<&Path>) -> Self {
        let path = data_folder.join(FOLDER).join(judge.name()).with_extension("jsonl");
        let mut content = Vec::new();
        let _ = files::open_regular(&path).and_then(|file| file.take(LARGEST_FILE).read_to_end(&mut content));
        let mut turns: Vec<JudgedTurn> =
            content.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect();

        let note_folders: Vec<_> =
            [Some(data_folder), runtime_folder].into_iter().flatten().map(|folder| folder.join(FOLDER)).collect();
        let listed = note_folders.iter().flat_map(|folder| files::list(folder));
        let (notes, noted): (Vec<_>, Vec<_>) =
            listed.filter_map(|note| read_note(judge, &note).map(|turn| (note, turn))).unzip();
        turns.extend(noted);
        Self { judge, path, note_folders, turns, unwritten: notes.len(), is_trimmed: false, notes }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Newest first.
    pub fn of(&self, channel: Channel) -> impl Iterator<Item = &JudgedTurn> {
        self.turns.iter().rev().filter(move |turn| turn.channel == channel)
    }

    /// They count at once, and last once [`Self::save`] has worked.
    pub fn add(&mut self, turns: &[JudgedTurn]) {
        self.turns.extend(turns);
        self.unwritten += turns.len();
        if self.turns.len() > MAX_TURNS {
            self.trim();
        }
    }

    fn trim(&mut self) {
        let mut sessions = HashSet::new();
        let newest_first = self.turns.iter().rev().enumerate();
        let kept =
            newest_first.filter(|(age, turn)| sessions.insert((turn.session, turn.channel)) || *age < NEWEST_KEPT);
        self.turns = kept.map(|(_, &turn)| turn).take(MAX_TURNS * 3 / 4).collect();
        self.turns.reverse();
        (self.unwritten, self.is_trimmed) = (self.turns.len(), true);
    }

    pub fn save(&mut self) -> io::Result<()> {
        if self.unwritten == 0 {
            return Ok(());
        }
        let lines = self.turns[self.turns.len() - self.unwritten..].iter().map(serde_json::to_string);
        let lines = lines.collect::<Result<Vec<_>, _>>()?.join("\n");
        if self.is_trimmed {
            files::replace(&self.path, (lines + "\n").as_bytes())?;
        } else {
            files::append_line(&self.path, &lines)?;
        }
        (self.unwritten, self.is_trimmed) = (0, false);
        for note in self.notes.drain(..) {
            let _ = fs::remove_file(note);
        }
        Ok(())
    }

    /// For a `turn` that must not be forgotten when saving fails. Returns whether any folder took the note.
    ///
    /// A note is an empty file that says all in its name, since a full disk mostly has room for that.
    pub fn leave_note(&mut self, turn: &JudgedTurn) -> bool {
        // A name has at most 255 bytes.
        let Ok(turn) = serde_json::to_string(&JudgedTurn { turn_at: None, ..*turn }) else { return false };
        let mut places = self.note_folders.iter().map(|folder| folder.join(format!("{}{turn}", self.judge.name())));
        let Some(note) = places.find(|note| files::open_to_append(note).is_ok()) else { return false };
        self.notes.push(note);
        true
    }
}

fn read_note(judge: Judge, note: &Path) -> Option<JudgedTurn> {
    serde_json::from_str(note.file_name()?.to_str()?.strip_prefix(judge.name())?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn turn(session: u64, turn: u32) -> JudgedTurn {
        let (id, judged_at) = (TurnId { key: u64::MAX - u64::from(turn), parts: u32::MAX }, Timestamp::MAX);
        let (turn_at, told) = (Some(judged_at), Verdict::Bloated);
        JudgedTurn { channel: Channel::Desktop, session, origin: u64::MAX, turn, id, turn_at, judged_at, told }
    }

    #[test]
    fn a_busy_session_does_not_push_out_one_that_waits() {
        let folder = tempfile::tempdir().unwrap();
        let open = || JudgedTurns::open(Judge::Daemon, folder.path(), None);
        let mut judged = open();
        judged.add(&[turn(1, 7)]);
        for number in 0..3 * MAX_TURNS as u32 {
            judged.add(&[turn(2, number)]);
            judged.save().unwrap();
        }
        let kept = open().turns;
        assert_eq!(kept, judged.turns);
        assert!(kept.len() <= MAX_TURNS && kept[0] == turn(1, 7));
    }

    #[test]
    fn a_note_counts_until_the_file_has_taken_its_turn() {
        let folder = tempfile::tempdir().unwrap();
        let open = || JudgedTurns::open(Judge::Daemon, folder.path(), None);
        assert!(open().leave_note(&turn(u64::MAX, u32::MAX)));
        open().save().unwrap();
        assert_eq!(open().turns, [JudgedTurn { turn_at: None, ..turn(u64::MAX, u32::MAX) }]);
        assert_eq!(fs::read_dir(folder.path().join(FOLDER)).unwrap().count(), 1);
    }
}
